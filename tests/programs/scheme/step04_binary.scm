; Primitives of two arguments. Fixnum arithmetic never wraps.

(define (show value) (write value) (newline))

(show (list (fx+ 30 12) (fx- 3 10) (fx* -6 7)))                 ; prints: (42 -7 -42)
(show (list (fxquotient -17 5) (fxremainder -17 5) (fxmodulo -17 5))) ; prints: (-3 -2 3)
(show (list (fxlogand 12 10) (fxlogor 12 10)))                  ; prints: (8 14)
(show (list (fx= 2 2) (fx< 2 2) (fx<= 2 2) (fx> 3 -3) (fx>= -3 3))) ; prints: (#t #f #t #t #f)
(show (list (char= #\a #\a) (eq? 'a 'b)))                       ; prints: (#t #f)
(fx* 1152921504606846975 2) ; fails: `fx*` overflowed
