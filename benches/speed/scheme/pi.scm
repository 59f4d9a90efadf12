; Bignums: the digits of pi, by Gibbons's spigot.
; size: 2000

(define (digit-sum count)
  (let loop ((q 1) (r 0) (t 1) (k 1) (digit 3) (l 3) (count count) (sum 0))
    (cond ((= count 0) sum)
          ((< (+ (* 4 q) (- r t)) (* digit t))
           (loop (* 10 q) (* 10 (- r (* digit t))) t k
                 (- (quotient (* 10 (+ (* 3 q) r)) t) (* 10 digit)) l (- count 1) (+ sum digit)))
          (else
           (loop (* q k) (* (+ (* 2 q) r) l) (* t l) (+ k 1)
                 (quotient (+ (* q (+ (* 7 k) 2)) (* r l)) (* t l)) (+ l 2) count sum)))))

(display (digit-sum (read)))
