; Pairs, vectors and strings, which are all mutable.

(define (show value) (write value) (newline))

(define cell (cons 1 2))
(set-car! cell 'head)
(set-cdr! cell (cons 3 '()))
(show (list cell (pair? cell) (car cell) (cdr cell)))           ; prints: ((head 3) #t head (3))
(define row (make-vector 3 #f))
(vector-set! row 1 cell)
(show (list row (vector? row) (vector-length row) (vector-ref row 0))) ; prints: (#(#f (head 3) #f) #t 3 #f)
(define word (make-string 3 #\o))
(string-set! word 0 #\z)
(show (list word (string? word) (string-length word) (string-ref word 2))) ; prints: ("zoo" #t 3 #\o)
(vector-ref row 3) ; fails: `vector-ref` was given index 3, which is out of range
