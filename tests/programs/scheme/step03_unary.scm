; Primitives of one argument.

(define (show value) (write value) (newline))

(show (list (add1 41) (sub1 0) (fxadd1 -1) (fxsub1 8) ($fxadd1 2) ($fxsub1 2))) ; prints: (42 -1 0 7 3 1)
(show (list (fxlognot 5) ($fxlognot -1) (fxzero? 0) ($fxzero? 3))) ; prints: (-6 0 #t #f)
(show (list (char->fixnum #\B) ($char->fixnum #\0)))            ; prints: (66 48)
(show (list (fixnum->char 122) ($fixnum->char 33)))             ; prints: (#\z #\!)
(show (list (fixnum? 3) (fixnum? #\3) (boolean? '()) (char? #\3))) ; prints: (#t #f #f #t)
(show (list (null? '()) (null? #f) (not 0) (not #f)))           ; prints: (#t #f #f #t)
