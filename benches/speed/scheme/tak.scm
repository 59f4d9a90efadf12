; Calls: Takeuchi's function.
; size: 10

(define (tak x y z)
  (if (not (< y x))
      z
      (tak (tak (- x 1) y z) (tak (- y 1) z x) (tak (- z 1) x y))))

(define n (read))
(display (tak (* 3 n) (* 2 n) n))
