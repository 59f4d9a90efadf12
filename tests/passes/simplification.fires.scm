; `f` is bound to the primitive `car` and never assigned, so the call becomes that primitive.

(lambda (y) ((lambda (x) (let ((f car)) (f x))) y))

; expected:
; - (%print-result (lambda (y) ((lambda (x) (let ((f car)) (f x))) y)))
; + (letrec ()
; +   (begin
; +     (%print-result
; +       (lambda (y)
; +         (letrec ((lambda (lambda (x) (car x)))) (lambda y))))))
