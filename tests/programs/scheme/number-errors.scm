;; The errors of arithmetic procedures.
(define-syntax show-error
  (syntax-rules ()
    ((_ expression) (guard (e (#t (display (error-object-message e)) (newline))) expression))))

(show-error (+ 1 'a))          ; prints: `+` needs a number, but was given a
(show-error (< 2 1 "x"))       ; prints: `<` needs a number, but was given "x"
(show-error (/ 1/2 0))         ; prints: division by zero in `/`
(show-error (modulo 5.0 0))    ; prints: division by zero in `modulo`
(show-error (expt 0 -1))       ; prints: division by zero in `expt`
(show-error (even? 1.5))       ; prints: `even?` needs an integer, but was given 1.5
(show-error (max 1 #t))        ; prints: `max` needs a number, but was given #t
(show-error (exact +inf.0))    ; prints: `exact` needs a finite number, but was given +inf.0
(show-error (sqrt -4))         ; prints: `sqrt` needs a non-negative number, but was given -4
(show-error (expt -8 1/3))     ; prints: `expt` has no real result for -8 to the power 1/3
(show-error (random 0))        ; prints: `random` needs a positive integer or float, but was given 0
(expt 10 (expt 10 10))         ; fails: `expt` would give too large a result
