; Primitives, calls and argument counts are checked, and the errors can be caught.

(define (show value) (write value) (newline))

(define (catch-message thunk) (guard (condition (#t (error-object-message condition))) (thunk)))
(show (catch-message (lambda () (car 5))))
; prints: "`car` needs a pair, but was given 5"
(show (catch-message (lambda () ("text" 1))))
; prints: "cannot call \"text\", which is not a procedure"
(show (catch-message (lambda () (catch-message))))
; prints: "`catch-message` takes 1 argument, but was given 0"
(error 'withdraw "not enough money:" 12 "euros") ; fails: withdraw: not enough money: 12 "euros"
