; Forms that are defined in terms of others.

(define (show value) (write value) (newline))

(show (let* ((a 2) (b (* a a))) (list a b)))                    ; prints: (2 4)
(show (letrec ((down (lambda (n) (if (= n 0) '() (cons n (down (- n 1))))))) (down 3))) ; prints: (3 2 1)
(show (letrec* ((a 1) (b (+ a 1))) b))                          ; prints: 2
(show (cond ((assv 2 '((1 . a) (2 . b))) => cdr) (else 'none))) ; prints: b
(show (case (* 2 3) ((2 3 5 7) 'prime) ((4 6 8 9) 'composite) (else 'large))) ; prints: composite
(show (list (and) (and 1 2) (or) (or #f 3) (when 1 2) (unless #f 4))) ; prints: (#t 2 #f 3 2 4)
(show (do ((i 0 (+ i 1)) (seen '() (cons i seen))) ((= i 3) seen))) ; prints: (2 1 0)
(show (let loop ((n 5) (product 1)) (if (= n 0) product (loop (- n 1) (* n product))))) ; prints: 120
(show (let () (define (double n) (* n two)) (define two 2) (double 4))) ; prints: 8
(show `(1 ,(+ 1 1) ,@(list 3 4) #(,(+ 2 3))))                   ; prints: (1 2 3 4 #(5))
(show (let ((if list)) (if 1 2 3)))                             ; prints: (1 2 3)
