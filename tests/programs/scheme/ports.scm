; Ports in memory, binary ports, and redirection.

(define (show value) (write value) (newline))

(define sink (open-output-string))
(for-each (lambda (n) (write n sink)) (iota 25))
(show (get-output-string sink))
; prints: "0123456789101112131415161718192021222324"
(show (with-output-to-string (lambda () (display 'a) (newline)))) ; prints: "a\n"
(show (call-with-output-string (lambda (port) (write "q" port)))) ; prints: "\"q\""
(show (let ((port (open-input-string "one\ntwo"))) (list (read-line port) (read-string 2 port))))
; prints: ("one" "tw")
(show (list (port? sink) (textual-port? sink) (binary-port? sink) (output-port? (current-error-port))))
; prints: (#t #t #f #t)

(define bytes (open-output-bytevector))
(write-u8 9 bytes)
(write-bytevector #u8(1 2 3 4 5 6) bytes 1)
(define source (open-input-bytevector (get-output-bytevector bytes)))
(show (list (u8-ready? source) (peek-u8 source) (read-u8 source) (read-bytevector 2 source)))
; prints: (#t 9 9 #u8(2 3))
(define space (make-bytevector 5 0))
(show (list (read-bytevector! space source 1) space (read-u8 source))) ; prints: (3 #u8(0 4 5 6 0) #<eof>)
(close-port source)

(with-output-to-file "long.txt" (lambda () (display (make-string 5000 #\λ))))
(show (string-length (with-input-from-file "long.txt" read-line))) ; prints: 5000
(call-with-output-file "long.txt" (lambda (port) (display "é" port)))
(show (read-bytevector 9 (open-binary-input-file "long.txt")))  ; prints: #u8(195 169)
(show (list (file-exists? "long.txt") (begin (delete-file "long.txt") (file-exists? "long.txt"))))
; prints: (#t #f)
