;;; Roots, powers, logarithms and trigonometry.
;;;
;;; An inexact argument makes the result inexact. Exact arguments give an exact result for a rational square
;;; root, an integer power, and cases such as (exp 0). There are no complex numbers, so an argument that
;;; would need one is an error.

(define-inlinable (sqrt x)
  (cond ((not (%flonum? x)) (%exact-sqrt x))
        ((%fl< x 0.0) (%wrong-type 'sqrt x 'non-negative-number))
        (else (%flsqrt x))))

;; Below 2^52 the floating-point root is accurate enough to detect a perfect square.
(define (%exact-sqrt x)
  (cond ((< (%check-number x 'sqrt) 0) (%wrong-type 'sqrt x 'non-negative-number))
        ((and (fixnum? x) (%fx< x 4503599627370496))
         (let* ((root (%flsqrt (%fixnum->flonum x))) (whole (%flonum->fixnum root)))
           (if (eq? (%fx* whole whole) x) whole root)))
        (else
         ;; sqrt(n/d) = sqrt(n*d) / d. If that is irrational, compute 128 guard bits and a sticky bit, so that
         ;; the result is rounded only once.
         (let* ((d (%get-denominator x)) (product (* (%get-numerator x) d)) (root (%compute-integer-sqrt product)))
           (if (= (* root root) product)
               (/ root d)
               (%round-to-flonum (+ (* 2 (%compute-integer-sqrt (%shift-integer product 256))) 1)
                                 (%shift-integer d 129)))))))

(define (expt base exponent)
  (%check-number base 'expt)
  (cond ((not (and (%exact? base) (exact-integer? exponent)))
         (%compute-inexact-power base (%check-number exponent 'expt)))
        ((and (>= exponent 0) (exact-integer? base)) (%compute-integer-power base exponent))
        ((>= exponent 0)
         (%make-coprime-ratio (%compute-integer-power (%get-numerator base) exponent)
                              (%compute-integer-power (%get-denominator base) exponent)))
        ((eq? base 0) (%division-by-zero 'expt))
        (else (expt (/ 1 base) (- exponent)))))

(define (%compute-inexact-power base exponent)
  (cond ((and (< base 0) (finite? exponent) (not (integer? exponent)))
         (%raise-error 'expt "has no real result for " (%format-briefly base) " to the power "
                       (%format-briefly exponent)))
        ;; As a flonum, a large exponent would lose its parity.
        ((and (< base 0) (exact-integer? exponent) (odd? exponent)) (- (%compute-inexact-power (- base) exponent)))
        ((and (memq base '(0 1)) (%ratio? exponent)) (expt base (%get-numerator exponent)))
        ((eqv? exponent 1/2) (sqrt base))
        ((%outside-flonum-range? base) (exp (* exponent (log base))))
        (else (%c-float "pow" (inexact base) (inexact exponent)))))

;; Whether `x` is a positive exact number whose conversion to a flonum may overflow, underflow or be subnormal.
(define (%outside-flonum-range? x)
  (and (or (%bignum? x) (%ratio? x)) (> x 0) (not (< 1e-300 x 1e300))))

(define-inlinable (exp x)
  (if (eq? x 0) 1 (%c-float "exp" (%to-flonum x 'exp))))

(define-inlinable log
  (case-lambda
    ((x) (if (and (%flonum? x) (%fl<= 0.0 x)) (%c-float "log" x) (%natural-log x)))
    ((x base) (%log-in-base x base))))

(define (%natural-log x)
  (cond ((eq? x 1) 0)
        ((< (%check-number x 'log) 0) (%wrong-type 'log x 'non-negative-number))
        ((%outside-flonum-range? x)
         (let ((bits (- (%count-bits (%get-numerator x)) (%count-bits (%get-denominator x)))))
           (+ (log (inexact (/ x (%compute-power-of-two bits)))) (* bits (log 2.0)))))
        (else (%c-float "log" (inexact x)))))

;; Bases 10 and 2 use their own C functions, since a quotient of logarithms makes (log 1000 10) less than 3.
(define (%log-in-base x base)
  (let ((natural (log x)))
    (cond ((eq? base 1) (%division-by-zero 'log))
          ((or (eq? x 1) (%outside-flonum-range? x)) (/ natural (log base)))
          ((memv base '(10 10.0)) (%c-float "log10" (inexact x)))
          ((memv base '(2 2.0)) (%c-float "log2" (inexact x)))
          (else (/ natural (log base))))))

(define (%compute-power-of-two exponent)
  (if (< exponent 0) (%ratio 1 (%shift-integer 1 (- exponent))) (%shift-integer 1 exponent)))

(define-inlinable (sin x)
  (if (eq? x 0) 0 (%c-float "sin" (%to-flonum x 'sin))))

(define-inlinable (cos x)
  (if (eq? x 0) 1 (%c-float "cos" (%to-flonum x 'cos))))

(define-inlinable (tan x)
  (if (eq? x 0) 0 (%c-float "tan" (%to-flonum x 'tan))))

(define (asin x)
  (if (eq? x 0) 0 (%c-float "asin" (%check-sine-range x 'asin))))

(define (acos x)
  (if (eq? x 1) 0 (%c-float "acos" (%check-sine-range x 'acos))))

(define (%check-sine-range x who)
  (if (> (abs (%check-number x who)) 1)
      (%wrong-type who x 'number-between-minus-one-and-one)
      (inexact x)))

(define-inlinable atan
  (case-lambda
    ((x) (if (eq? x 0) 0 (%c-float "atan" (%to-flonum x 'atan))))
    ((y x) (if (and (%flonum? y) (%flonum? x)) (%c-float "atan2" y x) (%angle y x)))))

(define (%angle y x)
  (cond ((and (eq? y 0) (eq? x 0)) (%raise-error 'atan "has no result for the point (0, 0)"))
        ((and (eq? y 0) (%exact? x) (> x 0)) 0)
        (else (%c-float "atan2" (%to-flonum y 'atan) (%to-flonum x 'atan)))))
