; `apply`, and mapping over several lists.

(define (show value) (write value) (newline))

(show (list (apply + '()) (apply + 1 2 '(3 4)) (apply apply list '(1 (2))))) ; prints: (0 10 (1 2))
(show (apply + (iota 1000)))                                    ; prints: 499500
(show (apply map list '((1 2 3) (4 5 6))))                      ; prints: ((1 4) (2 5) (3 6))
(for-each (lambda (name n) (display name) (show n)) '(a b) '(1 2 3))
; prints: a1
; prints: b2
(apply + 1 2) ; fails: `apply` needs a proper list, but was given 2
