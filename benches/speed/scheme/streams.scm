; Closures: the sieve of Eratosthenes on lazy streams.
; size: 2500

(define (head stream) (car stream))
(define (tail stream) (force (cdr stream)))
(define (from n) (cons n (delay (from (+ n 1)))))

(define (keep wanted? stream)
  (if (wanted? (head stream))
      (cons (head stream) (delay (keep wanted? (tail stream))))
      (keep wanted? (tail stream))))

(define (sieve stream)
  (let ((prime (head stream)))
    (cons prime (delay (sieve (keep (lambda (n) (not (zero? (remainder n prime)))) (tail stream)))))))

(define (nth stream n) (if (= n 0) (head stream) (nth (tail stream) (- n 1))))

(display (nth (sieve (from 2)) (read)))
