; Calls to the C library.

(define (show value) (write value) (newline))

(show (foreign-call "labs" -12))                                ; prints: 12
(show (foreign-call "strlen" "naïve"))                          ; prints: 6
(foreign-call "no_such_function" 1) ; fails: found no C function named "no_such_function"
