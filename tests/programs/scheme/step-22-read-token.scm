;; Step 22: a tokenizer, written in Scheme.
(define (tokens text)
  (let ((port (open-input-string text)))
    (let loop ((token (read-token port)))
      (if (eof-object? token)
          (newline)
          (begin (write token) (loop (read-token port)))))))

(tokens "(+ 1.5[x])")            ; prints: (open . #\()(datum . +)(datum . 1.5)(open . #\[)(datum . x)(close . #\])(close . #\))
(tokens "'`,,@ . ...")           ; prints: (prefix . quote)(prefix . quasiquote)(prefix . unquote)(prefix . unquote-splicing)(dot . #\.)(datum . ...)
(tokens "#( #u8( #; #1= #1#")    ; prints: (vector . #\()(bytevector . #\()(comment . #\;)(label . 1)(reference . 1)
(tokens "#t #| a #| b |# |# #false ; c\n\"s\"")  ; prints: (datum . #t)(datum . #f)(datum . "s")
(tokens "#\\a #\\space #\\x41 #\\(#\\x")  ; prints: (datum . #\a)(datum . #\space)(datum . #\A)(datum . #\()(datum . #\x)
(read-token)                     ; reads: -7/2
                                 ; prints: (datum . -7/2)
