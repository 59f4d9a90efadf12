; Prints a factorial in full.
; size: 5000

(define (fact n) (if (= n 0) 1 (* n (fact (- n 1)))))
(display (fact (read)))
