; Closures share an assigned variable, and each call makes a new one.

(define (show value) (write value) (newline))

(define (make-account balance)
  (cons (lambda (amount) (set! balance (+ balance amount))) (lambda () balance)))
(define mine (make-account 10))
(define yours (make-account 0))
((car mine) 5)
(show (list ((cdr mine)) ((cdr yours))))                        ; prints: (15 0)
(show (let ((x 1)) (list x (begin (set! x 2) x) x)))            ; prints: (1 2 2)
