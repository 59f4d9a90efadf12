; A function named like one of Scheme's gets the prefix `lisp:`, which must not collide with another function.
(define (car x) 1)
(define (lisp:car x) 2)
(pair (car 0) (lisp:car 0))    ; prints: (pair 1 2)
