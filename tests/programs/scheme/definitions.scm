(define (show value) (write value) (newline))
(define (catch-message thunk) (guard (e (#t (error-object-message e))) (thunk)))

;; The producer of `define-values` sees the old values of the names.
(define a 1)
(define b 2)
(define results 'mine)
(define-values (a b . more) (values b a 3))
(define-values all (values a b))
(define-values () (values))
(show (list a b more all results))                   ; prints: (2 1 (3) (2 1) mine)

;; A procedure can call one that is defined later, although the library has a macro of that name.
(define (check) (assert #f))
(assert (procedure? check))
(define (assert truth) (list 'mine truth))
(show (check))                                       ; prints: (mine #f)

;; A variable is checked where it is read, even if its value is only passed on.
(show (catch-message (lambda () (letrec* ((get (let ((copy late)) (lambda () copy))) (late 2)) (get)))))
; prints: "`late` is used before it has a value"

(define nothing (case-lambda))
(show (procedure? nothing))                          ; prints: #t
(show (catch-message nothing))                       ; prints: "cannot call a `case-lambda` that has no clauses"

(define level (make-parameter 1))
(show (list (parameterize ((level 2) (level 3)) (level)) (level)))  ; prints: (3 1)
