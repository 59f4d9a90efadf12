; Reading the console and files.

(define (show value) (write value) (newline))

(show (read-line))                                              ; prints: "über"
(show (let* ((next (peek-char)) (taken (read-char))) (list next taken (char-ready?)))) ; prints: (#\x #\x #t)
(show (read-string 10))                                         ; prints: "yz\n"
(show (eof-object? (read-char (current-input-port))))           ; prints: #t
; reads: über
; reads: xyz

; A byte order mark, each kind of line ending, and no final newline.
(call-with-port (open-binary-output-file "saved.txt")
  (lambda (port) (write-bytevector (bytevector #xef #xbb #xbf 97 13 10 98 13 99 10 100) port)))
(define port (open-input-file "saved.txt"))
(show (map (lambda (n) (read-line port)) (iota 5)))             ; prints: ("a" "b" "c" "d" #<eof>)
(close-input-port port)
(show (list (input-port? port) (input-port-open? port)))        ; prints: (#t #f)
(open-input-file "missing.txt") ; fails: `open-input-file` cannot read "missing.txt": No such file
