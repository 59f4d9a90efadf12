; Vectors and bytevectors.

(define (show value) (write value) (newline))

(define digits (list->vector (iota 5)))
(show (list (vector->list digits 3) (vector-copy digits 1 3)))  ; prints: ((3 4) #(1 2))
(show (vector-append digits (vector) (vector 'x)))              ; prints: #(0 1 2 3 4 x)
(show (list (vector-map - digits) (vector-map * digits #(5 5)))) ; prints: (#(0 -1 -2 -3 -4) #(0 5))
(vector-for-each display digits)
(vector-for-each (lambda (a b) (display (+ a b))) digits #(5 5))
(newline) ; prints: 0123456
(vector-copy! digits 1 digits 0 3)
(show digits)                                                   ; prints: #(0 0 1 2 4)
(vector-copy! digits 0 digits 2)
(vector-fill! digits 'z 4)
(show digits)                                                   ; prints: #(1 2 4 2 z)

(define bytes (make-bytevector 3 7))
(bytevector-u8-set! bytes 0 255)
(show (list (bytevector? bytes) (bytevector-length bytes) (bytevector-u8-ref bytes 0))) ; prints: (#t 3 255)
(bytevector-copy! bytes 1 (bytevector 1 2 3) 1)
(show (bytevector-append bytes (bytevector-copy bytes 2)))      ; prints: #u8(255 2 3 3)
(show (list (string->utf8 "aλ😀" 1) (utf8->string #u8(97 206 187))))
; prints: (#u8(206 187 240 159 152 128) "aλ")
