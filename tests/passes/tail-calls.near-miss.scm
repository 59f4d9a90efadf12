; The result of `g` is an operand of `car`, so the call is not in tail position.

(lambda (g) (car (g 1)))

; expected:
; no change
