; `n` is captured by a closure but never assigned, so it needs no box.

(lambda (n) (lambda (m) n))

; expected:
; no change
