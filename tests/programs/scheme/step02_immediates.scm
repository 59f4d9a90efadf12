; Booleans, characters and the empty list.

(define (show value) (write value) (newline))

(show #t)                                                       ; prints: #t
(show #false)                                                   ; prints: #f
(show #\q)                                                      ; prints: #\q
(show #\space)                                                  ; prints: #\space
(show #\x3bb)                                                   ; prints: #\λ
(show ())                                                       ; prints: ()
