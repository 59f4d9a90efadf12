; `write` prints a representation that `read` parses, and `display` a human-readable one.

(define (show value) (write value) (newline))

(define sample (list "say \"hi\"\n" #\a 'b 1.5 (vector) (cons 1 2)))
(show sample)
; prints: ("say \"hi\"\n" #\a b 1.5 #() (1 . 2))
(display (cons "text" (cdr sample))) (newline) ; prints: (text a b 1.5 #() (1 . 2))
(show (map integer->char '(0 7 9 10 127 160)))
; prints: (#\null #\alarm #\tab #\newline #\delete #\xa0)
(show (map string->symbol '("two words" "" "12" "+" "." "a|b"))) ; prints: (|two words| || |12| + |.| |a\|b|)
(show (string #\\ (integer->char 1)))                           ; prints: "\\\x1;"
(show (list (eof-object) (current-output-port) (delay 1)))      ; prints: (#<eof> #<output-port> #<promise>)
(define-record-type <point> (make-point x y) point? (x point-x) (y point-y))
(show (make-point 1 '("a")))                                    ; prints: #<point x: 1 y: ("a")>
(write "the end")
(newline) ; prints: "the end"
(exit)
(display "never")
