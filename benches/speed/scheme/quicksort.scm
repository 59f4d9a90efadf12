; Vectors: quicksort in place, given its order as a procedure.
; size: 1500000

(define (swap! v i j)
  (let ((old (vector-ref v i)))
    (vector-set! v i (vector-ref v j))
    (vector-set! v j old)))

(define (quicksort! v low high less?)
  (when (< low high)
    (let ((pivot (vector-ref v (quotient (+ low high) 2))))
      (let loop ((i low) (j high))
        (cond ((> i j) (quicksort! v low j less?) (quicksort! v i high less?))
              ((less? (vector-ref v i) pivot) (loop (+ i 1) j))
              ((less? pivot (vector-ref v j)) (loop i (- j 1)))
              (else (swap! v i j) (loop (+ i 1) (- j 1))))))))

(define n (read))
(define numbers (make-vector n 0))
(do ((i 0 (+ i 1)) (seed 1 (modulo (* seed 48271) 2147483647))) ((= i n))
  (vector-set! numbers i seed))
(quicksort! numbers 0 (- n 1) <)
(display (vector-ref numbers (quotient n 2)))
