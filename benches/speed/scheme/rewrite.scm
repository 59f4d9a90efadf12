; Symbols: simplifies terms by matching rules, with association lists.
; size: 1400

(define rules
  '(((plus zero (? y)) (? y))
    ((plus (next (? x)) (? y)) (next (plus (? x) (? y))))
    ((times zero (? y)) zero)
    ((times (next (? x)) (? y)) (plus (? y) (times (? x) (? y))))
    ((factorial zero) (next zero))
    ((factorial (next (? x))) (times (next (? x)) (factorial (? x))))))

(define (variable? pattern) (and (pair? pattern) (eq? (car pattern) '?)))

(define (match pattern term bindings)
  (cond ((not bindings) #f)
        ((variable? pattern)
         (let ((bound (assq (cadr pattern) bindings)))
           (if bound (and (equal? (cdr bound) term) bindings) (cons (cons (cadr pattern) term) bindings))))
        ((pair? pattern)
         (and (pair? term) (match (cdr pattern) (cdr term) (match (car pattern) (car term) bindings))))
        (else (and (eq? pattern term) bindings))))

(define (instantiate template bindings)
  (cond ((variable? template) (cdr (assq (cadr template) bindings)))
        ((pair? template) (reduce-term (map (lambda (part) (instantiate part bindings)) template)))
        (else template)))

(define (reduce-term term)
  (let try ((rules rules))
    (cond ((null? rules) term)
          ((match (caar rules) term '()) => (lambda (bindings) (instantiate (cadar rules) bindings)))
          (else (try (cdr rules))))))

(define (numeral n) (if (= n 0) 'zero (list 'next (numeral (- n 1)))))
(define (value term) (if (eq? term 'zero) 0 (+ 1 (value (cadr term)))))

(display (do ((n (read) (- n 1)) (sum 0 (+ sum (value (instantiate (list 'factorial (numeral 6)) '())))))
             ((= n 0) sum)))
