; Raising and handling.

(define (show value) (write value) (newline))

(show (guard (e ((symbol? e) (list 'caught e))) (+ 1 (raise 'oops)))) ; prints: (caught oops)
(show (guard (outer (#t (list 'outer outer))) (guard (inner ((string? inner) 'inner)) (raise 1))))
; prints: (outer 1)
(show (with-exception-handler (lambda (n) (* n 2)) (lambda () (+ (raise-continuable 1) (raise-continuable 2)))))
; prints: 6
(define (parts thunk)
  (guard (e ((error-object? e) (cons (error-object-message e) (error-object-irritants e)))) (thunk)))
(show (list (parts (lambda () (error "bad:" 1 2))) (parts (lambda () (error 'who "bad")))))
; prints: (("bad:" 1 2) ("bad"))
(show (parts (lambda () (with-exception-handler list (lambda () (raise 'x))))))
; prints: ("a handler returned from an exception that cannot be continued: x")
(show (guard (e (#t (list (file-error? e) (read-error? e)))) (delete-file "missing"))) ; prints: (#t #f)
(show (guard (e (#t (list (file-error? e) (read-error? e)))) (read (open-input-string "(1"))))
; prints: (#f #t)
(show (guard (e (#t 'handled)) (dynamic-wind list (lambda () (car 0)) (lambda () (display "after ")))))
; prints: after handled
(show (guard (e ((error-object? e) 'refused)) (assert (= 1 1)) (assert (= 1 2)))) ; prints: refused
(guard (e ((string? e) 'unsuitable)) (raise '(no "taker"))) ; fails: uncaught exception: (no "taker")
