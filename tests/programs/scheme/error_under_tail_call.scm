; A tail call leaves no frame, so the error points at the call before it, whether or not that was inlined.
(define (pass-on f x) (f x))
(display (pass-on length '(a b)))                        ; prints: 2
(newline)
(for-each (lambda (x) (+ 1 (pass-on length x))) '(() 7)) ; fails: `length` needs a proper list
