; Equality, length and printing all terminate on cyclic data.

(define (show value) (write value) (newline))

(show (list (eqv? 2.0 2.0) (eqv? 2 2.0) (eqv? "" 'a) (equal? 1/2 1/2))) ; prints: (#t #f #f #t)
(show (equal? '(1 #("two" #u8(3))) (list 1 (vector (string #\t #\w #\o) (bytevector 3))))) ; prints: #t
(show (list (equal? '(1 2) '(1 2 3)) (equal? #(1) #(2)) (equal? "a" "b"))) ; prints: (#f #f #f)
(define (circular-list-of . items) (set-cdr! (last-pair items) items) items)
(show (list (equal? (circular-list-of 1 2) (circular-list-of 1 2 1 2)) (equal? (circular-list-of 1 2) (circular-list-of 1 2 1)))) ; prints: (#t #f)
(show (list (list? (circular-list-of 1)) (list? (circular-list-of 1 2)) (list? (cons 0 (circular-list-of 1 2 3))))) ; prints: (#f #f #f)
(show (cons 0 (circular-list-of 1 2)))                          ; prints: (0 . #0=(1 2 . #0#))
(show (map + '(1 2 3) (circular-list-of 10 20)))                ; prints: (11 22 13)
(define (make-cycle) (let ((self (vector 1 2))) (vector-set! self 1 (list self self)) self))
(show (list (make-cycle) (equal? (make-cycle) (make-cycle))))   ; prints: (#0=#(1 (#0# #0#)) #t)
(define-record-type node (make-node next) node? (next node-next set-node-next!))
(show (let ((only (make-node #f))) (set-node-next! only only) only)) ; prints: #0=#<node next: #0#>

; Shared but acyclic structure gets a datum label only from `write-shared`.
(define twice (let ((part (list 'x))) (list part part)))
(write-simple twice) (write-shared twice) (newline) ; prints: ((x) (x))(#0=(x) #0#)
(length (circular-list-of 1 2)) ; fails: `length` needs a proper list, but was given #0=(1 2 . #0#)
