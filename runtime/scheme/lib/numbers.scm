;;; The standard numeric procedures that preserve exactness.
;;;
;;; An inlinable procedure handles fixnums and flonums inline, and calls a slow path for other numbers.

;;; Type predicates

(define-inlinable (number? x)
  (or (fixnum? x) (%flonum? x) (%bignum? x) (%ratio? x)))

(define-inlinable (complex? x) (number? x))
(define-inlinable (real? x) (number? x))

(define (rational? x)
  (if (%flonum? x) (%finite-flonum? x) (%exact? x)))

(define-inlinable (integer? x)
  (or (fixnum? x) (%other-integer? x)))

(define (%other-integer? x)
  (if (%flonum? x)
      (and (%finite-flonum? x) (%fl= x (%c-float "floor" x)))
      (%bignum? x)))

(define-inlinable (exact? x) (not (%flonum? (%check-number x 'exact?))))
(define-inlinable (inexact? x) (%flonum? (%check-number x 'inexact?)))

(define (nan? x)
  (and (%flonum? (%check-number x 'nan?)) (not (%fl= x x))))

(define (finite? x)
  (rational? (%check-number x 'finite?)))

(define (infinite? x)
  (not (or (rational? (%check-number x 'infinite?)) (nan? x))))

(define-inlinable (inexact x) (%to-flonum x 'inexact))
(define-inlinable (exact->inexact x) (%to-flonum x 'exact->inexact))
(define-inlinable (exact x) (%exact-quickly x 'exact))
(define-inlinable (inexact->exact x) (%exact-quickly x 'inexact->exact))

(define-inlinable (%exact-quickly x who)
  (cond ((fixnum? x) x)
        ((and (%flonum? x) (%fl< -1e18 x) (%fl< x 1e18) (%fl= x (%fixnum->flonum (%flonum->fixnum x))))
         (%flonum->fixnum x))
        (else (%to-exact x who))))

;;; Sign and parity

(define-inlinable (positive? x)
  (cond ((fixnum? x) (%fx> x 0))
        ((%flonum? x) (%fl< 0.0 x))
        (else (%fx> (%compare x 0 'positive?) 0))))

(define-inlinable (negative? x)
  (cond ((fixnum? x) (%fx< x 0))
        ((%flonum? x) (%fl< x 0.0))
        (else (%fx< (%compare x 0 'negative?) 0))))

(define-inlinable (even? n)
  (if (fixnum? n) (eq? (%fxand n 1) 0) (eq? (%parity n 'even?) 0)))

(define-inlinable (odd? n)
  (if (fixnum? n) (eq? (%fxand n 1) 1) (eq? (%parity n 'odd?) 1)))

(define (%parity n who)
  (%c-call "cutaway_get_integer_parity" (%convert-to-exact-integer n who)))

(define-inlinable (abs x)
  (cond ((fixnum? x) (if (%fx< x 0) (- 0 x) x))
        ((%flonum? x) (if (%fl<= x 0.0) (%fl- 0.0 x) x))
        (else (%exact-abs x))))

(define (%exact-abs x)
  (if (%fx< (%compare x 0 'abs) 0) (- x) x))

(define-inlinable (square x)
  (if (number? x) (* x x) (%wrong-type 'square x 'number)))

(define-inlinable max
  (case-lambda
    ((a b) (if (and (fixnum? a) (fixnum? b)) (if (%fx< a b) b a) (%extreme a b -1 'max)))
    ((a . rest) (%combine max (%check-number a 'max) rest))))

(define-inlinable min
  (case-lambda
    ((a b) (if (and (fixnum? a) (fixnum? b)) (if (%fx< b a) b a) (%extreme a b 1 'min)))
    ((a . rest) (%combine min (%check-number a 'min) rest))))

;; Returns `b` if `%compare` gives `replace-sign`, and otherwise `a`. Inexactness and NaN propagate to the
;; result.
(define (%extreme a b replace-sign who)
  (if (or (%flonum? a) (%flonum? b))
      (let ((a (%to-flonum a who)) (b (%to-flonum b who)))
        (cond ((%fl< a b) (if (eq? replace-sign -1) b a))
              ((%fl<= b a) (if (eq? replace-sign -1) a b))
              (else +nan.0)))
      (if (eq? (%compare a b who) replace-sign) b a)))

;;; Integer division

(define-inlinable (truncate-quotient a b)
  (if (%plain-division? a b) (quotient a b) (%quotient a b 'truncate-quotient)))

(define-inlinable (truncate-remainder a b)
  (if (%plain-division? a b) (remainder a b) (%remainder a b 'truncate-remainder)))

(define-inlinable (floor-remainder a b)
  (if (%plain-division? a b) (modulo a b) (%modulo a b 'floor-remainder)))

(define-inlinable (%plain-division? a b)
  (and (fixnum? a) (fixnum? b) (not (eq? b 0))))

(define (%compute-floor-quotient a b)
  (quotient (- a (modulo a b)) b))

(define (floor-quotient a b)
  (%apply-integer-division %compute-floor-quotient a b 'floor-quotient))

(define (floor/ a b)
  (values (%apply-integer-division %compute-floor-quotient a b 'floor/) (modulo a b)))

(define (truncate/ a b)
  (values (%apply-integer-division quotient a b 'truncate/) (remainder a b)))

(define gcd
  (case-lambda
    ((a b) (%apply-to-integers %compute-gcd a b 'gcd))
    (integers (%combine gcd 0 integers))))

(define lcm
  (case-lambda
    ((a b) (%apply-to-integers %compute-lcm a b 'lcm))
    (integers (%combine lcm 1 integers))))

(define (%compute-lcm a b)
  (if (eq? a 0) 0 (abs (* a (quotient b (%compute-gcd a b))))))

;;; Fractions and rounding

(define (numerator x)
  (%match-exactness x (%get-numerator (%to-exact x 'numerator))))

(define (denominator x)
  (%match-exactness x (%get-denominator (%to-exact x 'denominator))))

(define (%match-exactness reference x)
  (if (%flonum? reference) (inexact x) x))

(define-inlinable (floor x)
  (if (%flonum? x) (%c-float "floor" x) (%round-exact x 'floor)))

(define-inlinable (ceiling x)
  (if (%flonum? x) (%c-float "ceil" x) (%round-exact x 'ceiling)))

(define-inlinable (truncate x)
  (if (%flonum? x) (%c-float "trunc" x) (%round-exact x 'truncate)))

(define-inlinable (round x)
  (if (%flonum? x) (%c-float "rint" x) (%round-exact x 'round)))

(define (%round-exact x who)
  (if (%ratio? x)
      (let* ((n (%ratio-numerator x)) (d (%ratio-denominator x)) (below (%compute-floor-quotient n d)))
        (if (case who
              ((floor) #f)
              ((ceiling) #t)
              ((truncate) (< n 0))
              (else (if (eq? d 2) (odd? below) (> (* 2 (modulo n d)) d))))
            (+ below 1)
            below))
      (%check-number x who)))

(define (rationalize x tolerance)
  (%check-number x 'rationalize)
  (%check-number tolerance 'rationalize)
  (cond ((and (finite? x) (finite? tolerance))
         (let ((middle (exact x)) (margin (abs (exact tolerance))))
           (%match-exactness (+ x tolerance) (%find-simplest-rational (- middle margin) (+ middle margin)))))
        ((finite? tolerance) x)
        ((and (finite? x) (infinite? tolerance)) 0.0)
        (else +nan.0)))

;; Expands `low` and `high` as continued fractions, up to the first term in which they differ.
(define (%find-simplest-rational low high)
  (cond ((<= low 0 high) 0)
        ((< high 0) (- (%find-simplest-rational (- high) (- low))))
        ((<= (ceiling low) high) (ceiling low))
        (else
         (let ((whole (floor low)))
           (+ whole (/ 1 (%find-simplest-rational (/ 1 (- high whole)) (/ 1 (- low whole)))))))))

;;; Random numbers. Every run produces the same sequence, so that a lesson is reproducible.

(define (random limit)
  (cond ((and (exact-integer? limit) (> limit 0))
         ;; Rejection sampling keeps the distribution uniform, which a remainder would not.
         (let ((bits (%count-bits (- limit 1))))
           (let loop ()
             (let ((candidate (%generate-random-bits bits)))
               (if (< candidate limit) candidate (loop))))))
        ((and (%flonum? limit) (< 0.0 limit +inf.0))
         (%fl* limit (%fl/ (%fixnum->flonum (%generate-random-bits 53)) 9007199254740992.0)))
        (else (%wrong-type 'random limit 'positive-integer-or-float))))

(define (%generate-random-bits count)
  (if (<= count 60)
      (%c-call "cutaway_generate_random_bits" count)
      (let ((half (quotient count 2)))
        (+ (%shift-integer (%generate-random-bits (- count half)) half) (%generate-random-bits half)))))
