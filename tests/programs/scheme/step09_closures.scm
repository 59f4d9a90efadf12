; A closure captures the free variables of its lexical environment.

(define (show value) (write value) (newline))

(define (adder amount) (lambda (n) (+ n amount)))
(define (compose outer inner) (lambda (x) (outer (inner x))))
(show ((compose (adder 1) (adder 10)) 100))                     ; prints: 111
(show ((((lambda (a) (lambda (b) (lambda (c) (list a b c)))) 1) 2) 3)) ; prints: (1 2 3)
(show (list (procedure? adder) (procedure? 'adder) adder))      ; prints: (#t #f #<procedure>)
