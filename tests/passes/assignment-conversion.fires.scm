; `n` is assigned, so it is put in a box.

(lambda (n) (lambda (m) (set! n m)))

; expected:
;   (letrec ()
; -   (begin (%print-result (lambda (n) (lambda (m) (set! n m))))))
; +   (begin
; +     (%print-result
; +       (lambda (n)
; +         (let ((n.2 (%box n))) (lambda (m) (%set-box! n.2 m)))))))
