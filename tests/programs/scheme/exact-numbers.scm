;; Bignums and ratios.
(define (show . items)
  (write (car items))
  (for-each (lambda (item) (display " ") (write item)) (cdr items))
  (newline))
(define (both thunk) (call-with-values thunk list))
(define (fact n) (if (= n 0) 1 (* n (fact (- n 1)))))

(show (fact 30))                                  ; prints: 265252859812191058636308480000000
(show (/ (fact 30) (fact 28)) (- (fact 25) (fact 25)))  ; prints: 870 0

;; The boundaries of the fixnum range.
(define most (- (expt 2 60) 1))
(define least (- (expt 2 60)))
(show (+ most 1) (- least 1))                     ; prints: 1152921504606846976 -1152921504606846977
(show (map fixnum? (list most least (+ most 1) (- (+ most 1) 1) (- least))))  ; prints: (#t #t #f #t #f)
(show (quotient least -1) (abs least))            ; prints: 1152921504606846976 1152921504606846976
(show (/ least -1) (gcd least 0))                 ; prints: 1152921504606846976 1152921504606846976
(show (eqv? (expt 10 30) (expt 10 30)) (eqv? 1/2 2/4) (eqv? 1/2 0.5))  ; prints: #t #t #f

(show (+) (*) (+ 1) (- 3) (/ 4) (- 10 1 2) (/ 60 2 3))  ; prints: 0 1 1 -3 1/4 7 10
(show (map (lambda (f) (f 12 2 3)) (list + - * / min max)))  ; prints: (17 7 72 2 2 12)
(show (map (lambda (f) (f 1 2 2)) (list = < > <= >=)))  ; prints: (#f #f #f #t #f)
(show (+ 1/2 1/3) (- 1/2 1/2) (* 2/3 3/2) (/ 6 -4) (/ 1/2 -1/3))  ; prints: 5/6 0 1 -3/2 -3/2
(show (numerator 6/4) (denominator 6/4) (denominator 5) (denominator 0.5))  ; prints: 3 2 1 2.0

(define big (expt 10 20))
(show (quotient (- big) 7) (remainder (- big) 7) (modulo (- big) 7))  ; prints: -14285714285714285714 -2 5
(show (modulo -1 big) (remainder 5 big))          ; prints: 99999999999999999999 5
(show (both (lambda () (floor/ -7 2))) (both (lambda () (truncate/ -7 2))))  ; prints: (-4 1) (-3 -1)
(show (floor-quotient 7 -2) (floor-remainder 7 -2))        ; prints: -4 -1
(show (truncate-quotient 7 -2) (truncate-remainder 7 -2))  ; prints: -3 1
(show (gcd) (gcd 32 -36) (gcd 12 18 8) (lcm) (lcm 32 -36) (lcm 0 5) (lcm 4.0 6))  ; prints: 0 4 2 1 288 0 12.0
(show (gcd (fact 40) (expt 6 50)))                ; prints: 106493333123540975616

(show (map floor '(7/2 -7/2 3)) (map ceiling '(7/2 -7/2)))      ; prints: (3 -4 3) (4 -3)
(show (map truncate '(7/2 -7/2)) (map round '(7/2 5/2 -5/2 8/3)))  ; prints: (3 -3) (4 2 -2 3)
(show (rationalize 3/10 1/10) (rationalize .3 1/10))  ; prints: 1/3 0.3333333333333333
(show (expt 2 -2) (expt -2/3 3) (expt 0 0) (expt -1 big) (square 1/3))  ; prints: 1/4 -8/27 1 1 1/9
(show (sqrt 16) (sqrt 9/4) (sqrt (* big big)))    ; prints: 4 3/2 100000000000000000000
(show (both (lambda () (exact-integer-sqrt (- big 1)))))  ; prints: (9999999999 19999999998)

(define samples (list 1 big 1/2 2.0 2.5 +inf.0 'x))
(show (map number? samples) (map complex? '(1 x)) (map real? '(1.5 "")))  ; prints: (#t #t #t #t #t #t #f) (#t #f) (#t #f)
(show (map rational? samples))                    ; prints: (#t #t #t #t #t #f #f)
(show (map integer? samples))                     ; prints: (#t #t #f #t #f #f #f)
(show (map exact-integer? samples))               ; prints: (#t #t #f #f #f #f #f)
(show (exact? 1/2) (inexact? 1/2) (even? big) (odd? (+ big 1)) (odd? -3) (even? 4.0))  ; prints: #t #f #t #t #t #t
(show (positive? big) (negative? -1/2) (positive? 0) (zero? big) (abs -1/2))  ; prints: #t #t #f #f 1/2

(show (let loop ((i 0)) (or (= i 200) (and (< -1 (random 3) 3) (< -1 (random big) big) (loop (+ i 1))))))  ; prints: #t
(show (random 1) (<= 0.0 (random 2.0) 2.0) (= (random big) (random big)))  ; prints: 0 #t #f
