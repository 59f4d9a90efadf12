; Writing files. Opening one replaces what it held.

(define (show value) (write value) (newline))

(define port (open-output-file "note.txt"))
(display "a first draft" port)
(close-output-port port)
(define again (open-output-file "note.txt" 'replace))
(write-char #\é again)
(write-string "-tude-" again 1 5)
(flush-output-port again)
(show (call-with-input-file "note.txt" read-line))              ; prints: "étude"
(show (list (output-port? port) (output-port-open? port) (output-port-open? again))) ; prints: (#t #f #t)
(write-char #\x port) ; fails: `write-char` was given a port that is closed
