;; Step 23: `read`, written in Scheme.
(define (parse text) (read (open-input-string text)))
(define (show text) (write (parse text)) (newline))

(show "(a [b . c] #(1 #u8(2)) . (d))")      ; prints: (a (b . c) #(1 #u8(2)) d)
(show "(1 #;(2 3) #;#;4 5 6 . #;7 8 #;9)")  ; prints: (1 6 . 8)
(show "(\"a\\n\\x3bb;\\  \r\n  b\" |two words| #xff -1e2 + - ->x)")  ; prints: ("a\nλb" |two words| 255 -100.0 + - ->x)
(show "(Up #!fold-case Up #!no-fold-case Up)")  ; prints: (Up up Up)
(show "#0=(a #1=(b) #1# . #0#)")            ; prints: #0=(a (b) (b) . #0#)
(write (list (equal? (parse "`(a ,b ,@'c)") '`(a ,b ,@'c)) (eof-object? (parse " ; nothing"))))
(newline)                                   ; prints: (#t #t)

(define (rejected? text) (guard (e ((read-error? e) #t)) (parse text) #f))
(write (filter (lambda (text) (not (rejected? text)))
               '("(a" ")" "(a]" "(. a)" "(a . b c)" "(a .)" "#(a . b)" "'" "\"abc" "\"\\q\"" "#| a" "#\\nonsense"
                 "#\\xd800" "#u8(256)" "#3#" "#0=#0#" "#what" "#;")))
(newline)                                   ; prints: ()

;; A datum may span lines, and leaves the rest of its line.
(list (read) (read))                        ; reads: (1
                                            ; reads: 2) three
                                            ; prints: ((1 2) three)
