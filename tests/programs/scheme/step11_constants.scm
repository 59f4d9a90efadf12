; A quoted constant is built once.

(define (show value) (write value) (newline))

(define (constant) '(1 #(2 "three") . #\4))
(show (constant))                                               ; prints: (1 #(2 "three") . #\4)
(show (eq? (constant) (constant)))                              ; prints: #t
(show (eq? (list 1) (list 1)))                                  ; prints: #f
