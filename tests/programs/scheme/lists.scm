; The list procedures.

(define (show value) (write value) (newline))

(show (list (length '()) (length '(a b c)) (list? '(1 . 2)) (list? '(1 2)))) ; prints: (0 3 #f #t)
(show (list (append) (append '(1)) (append '(1) 2) (append '(1) '() '(2 3) '(4))))
; prints: (() (1) (1 . 2) (1 2 3 4))
(show (equal? (append (iota 1500) '(1500)) (iota 1501)))        ; prints: #t
(show (list (reverse '(1 (2 3) 4)) (last-pair '(1 2 . 3))))     ; prints: ((4 (2 3) 1) (2 . 3))
(show (list (make-list 2 'x) (iota 3) (iota 3 1) (iota 3 0 -2))) ; prints: ((x x) (0 1 2) (1 2 3) (0 -2 -4))
(define original (list 'a 'b 'c))
(define copy (list-copy original))
(list-set! copy 1 'changed)
(show (list copy (list-ref original 1) (list-tail original 3))) ; prints: ((a changed c) b ())
(show (list (memq 'c original) (memv 2.5 '(1 2.5)) (member '(1) '(0 (1))))) ; prints: ((c) (2.5) ((1)))
(show (list (memq 'z original) (member 2.0 '(1 2 3) =)))        ; prints: (#f (2 3))
(show (list (assq 'b '((a 1) (b 2))) (assv 3 '((1 . 2))) (assoc "k" '(("k" . v)))))
; prints: ((b 2) #f ("k" . v))
(show (assoc 2.0 '((1 one) (2 two)) =))                         ; prints: (2 two)

(show (list (map - '(1 2)) (map + '(1 2 3) '(10 20)) (filter odd? (iota 6))))
; prints: ((-1 -2) (11 22) (1 3 5))
(show (map (lambda (n) (display n) n) '(1 2 3)))                ; prints: 123(1 2 3)
(show (list (fold-left list 0 '(1 2)) (fold-right list 0 '(1 2)))) ; prints: (((0 1) 2) (1 (2 0)))
(show (fold-left list 0 '(1 2) '(a b)))                         ; prints: ((0 1 a) 2 b)
(show (fold-right list 0 '(1 2) '(a b)))                        ; prints: (1 a (2 b 0))
(show (list (reduce + 0 '()) (reduce max 0 '(3 9 2)) (reduce list 0 '(1 2 3)))) ; prints: (0 9 (3 (2 1)))

(show (list (sort '(3 1 2) <) (sort > '(3 1 2)) (sort (vector 2 1) <) (sort '() <)))
; prints: ((1 2 3) (3 2 1) #(1 2) ())
(show (sort '((2 . a) (1 . b) (2 . c) (1 . d)) (lambda (x y) (< (car x) (car y)))))
; prints: ((1 . b) (1 . d) (2 . a) (2 . c))
(show (equal? (sort (map (lambda (n) (modulo (* n 37) 101)) (iota 101)) <) (iota 101))) ; prints: #t

(define (tree depth n) (if (= depth 0) n (cons (tree (- depth 1) (* n 2)) (tree (- depth 1) (+ (* n 2) 1)))))
(define (leaves depth . selectors) (map (lambda (select) (select (tree depth 0))) selectors))
(show (leaves 2 caar cdar cadr cddr))                           ; prints: (0 1 2 3)
(show (leaves 3 caaar cdaar cadar cddar caadr cdadr caddr cdddr)) ; prints: (0 1 2 3 4 5 6 7)
(show (leaves 4 caaaar cdaaar cadaar cddaar caadar cdadar caddar cdddar)) ; prints: (0 1 2 3 4 5 6 7)
(show (leaves 4 caaadr cdaadr cadadr cddadr caaddr cdaddr cadddr cddddr)) ; prints: (8 9 10 11 12 13 14 15)
