; The inner lambda becomes a top-level procedure, with its free variable `n` in a closure.

(lambda (n) (lambda (m) n))

; expected:
; - (letrec () (begin (%print-result (lambda (n) (lambda (m) n)))))
; + (code lambda-code (n) (closure lambda.2-code n))
; + (code lambda.2-code (m lambda.2) (free n) n)
; + (begin (%print-result (closure lambda-code)))
