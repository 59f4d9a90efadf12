; `unless` is a derived form, which expands into `if`.

(lambda (n) (unless n (display n)))

; expected:
; + (%print-result (lambda (n) (if n #<unspecified> (display n))))
