; Dynamic programming: the edit distance of two strings, a row at a time.
; size: 3000

(define (random-text length seed)
  (let ((text (make-string length #\a)))
    (do ((i 0 (+ i 1)) (seed seed (modulo (+ (* seed 1103) 12345) 65521))) ((= i length) text)
      (string-set! text i (string-ref "acgt" (modulo seed 4))))))

(define (next-row row letter text)
  (let ((next (make-vector (vector-length row) (+ (vector-ref row 0) 1))))
    (do ((j 1 (+ j 1))) ((= j (vector-length row)) next)
      (vector-set! next j
                   (min (+ (vector-ref row j) 1)
                        (+ (vector-ref next (- j 1)) 1)
                        (+ (vector-ref row (- j 1)) (if (char=? letter (string-ref text (- j 1))) 0 1)))))))

(define (distance a b)
  (vector-ref (fold-left (lambda (row letter) (next-row row letter b))
                         (list->vector (iota (+ (string-length b) 1)))
                         (string->list a))
              (string-length b)))

(define n (read))
(display (distance (random-text n 1) (random-text n 2)))
