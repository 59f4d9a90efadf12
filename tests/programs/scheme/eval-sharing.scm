(define (show value) (write value) (newline))

;; A program that wraps `eval` still shares its globals with it.
(set! eval (let ((original eval)) (lambda (form) (original form))))
(eval '(show 'shared))                               ; prints: shared

;; `eval` expands a macro that another macro defined, and distinguishes its `x` from the user's.
(define-syntax define-pairing
  (syntax-rules ()
    ((_ name second) (define-syntax name (syntax-rules () ((_ x (... ...)) '#((x second) (... ...))))))))
(define-pairing with-x x)
(show (list (with-x 1 2) (eval '(with-x 1 2))))      ; prints: (#((1 x) (2 x)) #((1 x) (2 x)))

;; Its record types and those of compiled code are distinct.
(define-record-type one make-one one?)
(eval '(define-record-type two make-two two?))
(show (eval '(list (one? (make-one)) (one? (make-two)) (two? (make-two)))))  ; prints: (#t #f #t)

;; A type's name is printed in errors, so it must be an identifier.
(show (guard (e (#t (error-object-message e))) (eval '(define-record-type (three one) make-three three?))))
; prints: "expected a name, but found"
