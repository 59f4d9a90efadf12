; call/cc: Takeuchi's function, returning through continuations.
; size: 9

(define (tak k x y z)
  (if (not (< y x))
      (k z)
      (tak k
           (call/cc (lambda (k) (tak k (- x 1) y z)))
           (call/cc (lambda (k) (tak k (- y 1) z x)))
           (call/cc (lambda (k) (tak k (- z 1) x y))))))

(define n (read))
(display (call/cc (lambda (k) (tak k (* 3 n) (* 2 n) n))))
