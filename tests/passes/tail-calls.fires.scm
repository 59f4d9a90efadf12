; The call of `g` is in tail position.

(lambda (g) (g 1))

; expected:
; - (code lambda-code (g) (g 1))
; + (code lambda-code (g) (tail (g 1)))
;   (begin (%print-result (closure lambda-code)))
