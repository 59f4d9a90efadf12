;; The errors of `eval`. Its run-time errors have the same messages as those of compiled code.
(define (show-error form . environment)
  (guard (e (#t (display (error-object-message e)) (newline)))
    (apply eval form environment)))

(show-error '(car 5))                       ; prints: `car` needs a pair, but was given 5
(show-error '(let ((f (lambda (x) x))) (f))) ; prints: `f` takes 1 argument, but was given 0
(show-error '(1 2 3 4 5 6))                 ; prints: cannot call 1, which is not a procedure
(show-error '(set! nowhere 1))              ; prints: unbound variable `nowhere`
(show-error 'car (null-environment 5))      ; prints: unbound variable `car`
(show-error '(letrec* ((a b) (b 1)) a))     ; prints: `b` is used before it has a value
(show-error '(if))                          ; prints: expected (if test consequent [alternative]), but found
(show-error '(lambda (x x) x))              ; prints: this name is bound twice:
(show-error '(list if))                     ; prints: a keyword cannot be used as a variable:
(show-error '(define x 1) (scheme-report-environment 5)) ; prints: this environment cannot be changed:
(show-error '(let-syntax ((m (syntax-rules () ((_) 1)))) (m 2))) ; prints: no rule of the macro matches
