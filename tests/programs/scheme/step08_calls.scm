; Calls: recursive, with more arguments than registers, and evaluated left to right.

(define (show value) (write value) (newline))

(define (triangle n) (if (= n 0) 0 (+ n (triangle (- n 1)))))
(show (triangle 100))                                           ; prints: 5050
(define (reverse-arguments a b c d e f g h i) (list i h g f e d c b a))
(show (reverse-arguments 1 2 3 4 5 6 7 8 9))                    ; prints: (9 8 7 6 5 4 3 2 1)
(define (trace-value n) (display n) n)
(show (cons (trace-value 1) (trace-value 2)))                   ; prints: 12(1 . 2)
