; Arithmetic that -O2 inlines agrees with the library's. `map` hides the arguments from the optimiser.

(define (show value) (write value) (newline))

; No step overflows, although the sum of the two constants would.
(define (sign-after-adding x)
  (if (< (+ (+ x 576460752303423488) 576460752303423488) 0) 'negative 'positive))
(define (sign-after-subtracting x)
  (if (< (- (- x 576460752303423489) 576460752303423489) 0) 'negative 'positive))
(show (map sign-after-adding '(-5 1)))                          ; prints: (positive positive)
(show (map sign-after-subtracting '(5 1)))                      ; prints: (negative negative)

; Subtracting from an exact zero negates, and subtracting from an inexact one does not.
(define (minus-zero x) (- x 0.0))
(define (from-zero x) (- 0 (* x 1.5)))
(show (map minus-zero '(0 0.0 3 -3)))                           ; prints: (-0.0 0.0 3.0 -3.0)
(show (map from-zero '(0.0 -0.0 2.0)))                          ; prints: (-0.0 0.0 -3.0)
