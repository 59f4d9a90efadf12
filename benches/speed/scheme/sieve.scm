; Vectors: the sieve of Eratosthenes.
; size: 400

(define (count-primes limit)
  (let ((prime? (make-vector (+ limit 1) #t)))
    (let loop ((i 2) (count 0))
      (cond ((> i limit) count)
            ((vector-ref prime? i)
             (do ((j (* i i) (+ j i))) ((> j limit))
               (vector-set! prime? j #f))
             (loop (+ i 1) (+ count 1)))
            (else (loop (+ i 1) count))))))

(display (do ((n (read) (- n 1)) (sum 0 (+ sum (count-primes (+ 100000 n))))) ((= n 0) sum)))
