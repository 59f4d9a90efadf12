(define (print-line value) (do (print value) (newline)))
(define (sub1 n) (- n 100))
(define (twice n) (* n 2))
(define (gather first others ...) others)

; These names are bound in Scheme, but not in lisp.
(define (car p) (right p))
(define (begin a b) a)

(do
  (print-line (sub1 1))                              ; prints: -99
  (print-line (let ((twice 5)) (twice twice)))       ; prints: 10
  (print-line (let ((x 1)) (let ((x 2) (y x)) y)))   ; prints: 1
  (print-line (let ((x 1) (x 2)) x))                 ; prints: 2
  (print-line (begin (left (car (pair 1 (pair 2 3)))) 0)) ; prints: 2
  (print-line (apply gather (pair 1 (pair 2 ()))))   ; prints: (pair 2 ())
  (print-line ((let ((n 3)) (lambda (m) (+ n m))) 4))) ; prints: 7
