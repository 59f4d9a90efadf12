(import (scheme base) (only (scheme write) write))
(define (show value) (write value) (newline))

(show (let* ([a 1] [a (+ a 1)]) a))                                       ; prints: 2
(show (let ((f 'outer)) (let f ((x f)) x)))                               ; prints: outer
(show (do ((i 0 (+ i 1)) (all '() (cons i all)) (n 3)) ((= i n) all)))    ; prints: (2 1 0)
(show (cond ((assv 2 '((2 . two))) => cdr) (else 'none)))                 ; prints: two
(show (case (* 2 3) ((1) 'one) (else => -)))                              ; prints: -6
(show (list (and) (or) (when 1 2 3) (unless #f 4)))                       ; prints: (#t #f 3 4)
(show (let ((x 5)) `(a ,x #(,x ,@'(6)) ,@'() . ,x)))                      ; prints: (a 5 #(5 6) . 5)
(show (equal? `(a `(b ,(c ,(+ 1 2)))) '(a `(b ,(c 3)))))                  ; prints: #t
(show (let ((a 1))
        (let-values (((a . b) (values 2 3)) ((c) (values a)))
          (list a b c))))                                                 ; prints: (2 (3) 1)
(define-values (whole left-over . none) (floor/ 7 2))
(show (let ()
        (define-values (x y) (values whole left-over))
        (list x y none)))                                                 ; prints: (3 1 ())
(show (force (cdr (cons-stream 1 (+ 1 1)))))                              ; prints: 2
(define depth (make-parameter 0))
(show (list (parameterize ((depth 1)) (depth)) (depth)))                  ; prints: (1 0)
(show (guard (e ((symbol? e) e))
        (guard (e ((string? e) 0)) (raise 'up))))                         ; prints: up

(define-record-type node (make-node right node) node? (node content) (mark mark set-mark!) (right right))
(define n (make-node 1 2))
(set-mark! n 3)
(show (list (node? n) (node? 1) (content n) (right n) (mark n)))          ; prints: (#t #f 2 1 3)

#| A comment #| inside |# a comment. |#
(show '(#x-1F #b101 6/4 #e1.25 #i1/2 .5 #;(skipped) ... #true))           ; prints: (-31 5 3/2 5/4 0.5 0.5 ... #t)
(show (list #\x41 #\( (string-length "a\x42;\n") #u8(1 2)))               ; prints: (#\A #\( 3 #u8(1 2))
(show (map symbol->string '(|a b| 1+ -)))                                 ; prints: ("a b" "1+" "-")
