;;; Generic arithmetic over fixnums, bignums, ratios and flonums.
;;;
;;; Compiled code handles the common cases inline, and calls the slow paths, such as `%add`, for an overflow,
;;; mixed operands or a wrong type. `who` is the operator's name in the program.

;;; Ratios are in lowest terms, with a denominator above one.

(define-inlinable (%exact? x)
  (or (fixnum? x) (%bignum? x) (%ratio? x)))

(define-inlinable (%get-numerator x)
  (if (%ratio? x) (%ratio-numerator x) x))

(define-inlinable (%get-denominator x)
  (if (%ratio? x) (%ratio-denominator x) 1))

;; Returns n / d, where `n` and `d` are coprime.
(define (%make-coprime-ratio n d)
  (cond ((eq? d 1) n)
        ((< d 0) (%make-coprime-ratio (- n) (- d)))
        (else (%ratio n d))))

;; `factor` is usually 1, and a division is expensive.
(define-inlinable (%cancel-factor n factor)
  (if (eq? factor 1) n (quotient n factor)))

;; These two cancel before they multiply, which keeps the operands of the gcd small (Knuth, 4.5.1).
(define (%add-ratios n1 d1 n2 d2)
  (let* ((denominator-gcd (%compute-gcd d1 d2))
         (n (+ (* n1 (%cancel-factor d2 denominator-gcd)) (* n2 (%cancel-factor d1 denominator-gcd))))
         (result-gcd (%compute-gcd n denominator-gcd)))
    (%make-coprime-ratio (%cancel-factor n result-gcd)
                         (* (%cancel-factor d1 denominator-gcd) (%cancel-factor d2 result-gcd)))))

(define (%multiply-ratios n1 d1 n2 d2)
  (let ((gcd1 (%compute-gcd n1 d2)) (gcd2 (%compute-gcd n2 d1)))
    (%make-coprime-ratio (* (%cancel-factor n1 gcd1) (%cancel-factor n2 gcd2))
                         (* (%cancel-factor d1 gcd2) (%cancel-factor d2 gcd1)))))

;;; Conversion between exact and inexact. A flonum represents every integer up to 2^53 = 9007199254740992.

(define-inlinable (%to-flonum x who)
  (cond ((%flonum? x) x)
        ((fixnum? x) (%fixnum->flonum x))
        (else (%large->flonum x who))))

(define (%large->flonum x who)
  (if (%exact? x)
      (%round-to-flonum (%get-numerator x) (%get-denominator x))
      (%wrong-type who x 'number)))

;; Returns the flonum nearest to n / d, for a positive `d`, with a single rounding.
(define (%round-to-flonum n d)
  (if (and (< -9007199254740992 n 9007199254740992) (< d 9007199254740992))
      (%fl/ (%fixnum->flonum n) (%fixnum->flonum d))
      ;; Compute five guard bits beyond a flonum's precision. The last is a sticky bit, set if the remainder is
      ;; nonzero.
      (let* ((scale (- 58 (- (%count-bits n) (%count-bits d))))
             (dividend (%shift-integer (abs n) (max scale 0)))
             (divisor (%shift-integer d (max (- scale) 0)))
             (truncated (quotient dividend divisor))
             (mantissa (if (= (* truncated divisor) dividend) truncated (%fxor truncated 1))))
        (%c-call "cutaway_scale_flonum" (if (< n 0) (- mantissa) mantissa) (- scale)))))

(define-inlinable (%finite-flonum? x)
  (%fl= (%fl- x x) 0.0))

(define (%to-exact x who)
  (cond ((%exact? x) x)
        ((not (%flonum? x)) (%wrong-type who x 'number))
        ((not (%finite-flonum? x)) (%wrong-type who x 'finite-number))
        (else
         (let ((mantissa (%c-call "cutaway_get_flonum_mantissa" x))
               (exponent (%c-call "cutaway_get_flonum_exponent" x)))
           (if (< exponent 0)
               (/ mantissa (%shift-integer 1 (- exponent)))
               (%shift-integer mantissa exponent))))))

;;; The slow paths

(define (%add a b who)
  (cond ((and (%flonum? a) (%flonum? b)) (%fl+ a b))
        ((and (exact-integer? a) (exact-integer? b)) (%c-call "cutaway_add_integers" a b))
        ((and (%exact? a) (%exact? b))
         (%add-ratios (%get-numerator a) (%get-denominator a) (%get-numerator b) (%get-denominator b)))
        (else (%fl+ (%to-flonum a who) (%to-flonum b who)))))

(define (%subtract a b who)
  (cond ((and (%flonum? a) (%flonum? b)) (%fl- a b))
        ((and (exact-integer? a) (exact-integer? b)) (%c-call "cutaway_subtract_integers" a b))
        ((and (%exact? a) (%exact? b))
         (%add-ratios (%get-numerator a) (%get-denominator a) (- (%get-numerator b)) (%get-denominator b)))
        ;; This is negation, and the negation of 0.0 is -0.0.
        ((and (eq? a 0) (%flonum? b)) (%fl* b -1.0))
        (else (%fl- (%to-flonum a who) (%to-flonum b who)))))

(define (%multiply a b who)
  (cond ((and (%flonum? a) (%flonum? b)) (%fl* a b))
        ((and (exact-integer? a) (exact-integer? b)) (%multiply-integers a b who))
        ((and (%exact? a) (%exact? b))
         (%multiply-ratios (%get-numerator a) (%get-denominator a) (%get-numerator b) (%get-denominator b)))
        (else (%fl* (%to-flonum a who) (%to-flonum b who)))))

(define (%divide a b who)
  (cond ((and (%flonum? a) (%flonum? b)) (%fl/ a b))
        ((not (and (%exact? a) (%exact? b))) (%fl/ (%to-flonum a who) (%to-flonum b who)))
        ((eq? b 0) (%division-by-zero who))
        ((and (fixnum? a) (fixnum? b) (eq? (%fxremainder a b) 0)) (quotient a b))
        (else (%multiply-ratios (%get-numerator a) (%get-denominator a) (%get-denominator b) (%get-numerator b)))))

(define (%convert-to-exact-integer x who)
  (if (integer? x) (exact x) (%wrong-type who x 'integer)))

;; Applies an operation on exact integers to integers of either exactness.
(define (%apply-to-integers operation a b who)
  (if (and (exact-integer? a) (exact-integer? b))
      (operation a b)
      (inexact (operation (%convert-to-exact-integer a who) (%convert-to-exact-integer b who)))))

(define (%apply-integer-division operation a b who)
  (if (and (number? b) (zero? b) (integer? a))
      (%division-by-zero who)
      (%apply-to-integers operation a b who)))

;; Converts the remainder `rest` to the modulo, which has the sign of `divisor`.
(define-inlinable (%remainder->modulo divisor rest)
  (if (or (eq? rest 0) (eq? (< rest 0) (< divisor 0))) rest (+ rest divisor)))

(define (%compute-modulo a b)
  (%remainder->modulo b (%compute-remainder a b)))

;; Whether a machine division suffices. The minimum fixnum divided by -1 is a bignum.
(define-inlinable (%fixnum-division? a b)
  (and (fixnum? a) (fixnum? b) (not (eq? b 0)) (not (eq? b -1))))

(define (%quotient a b who)
  (if (%fixnum-division? a b) (%fxquotient a b) (%apply-integer-division %compute-quotient a b who)))

(define (%remainder a b who)
  (if (%fixnum-division? a b) (%fxremainder a b) (%apply-integer-division %compute-remainder a b who)))

(define (%modulo a b who)
  (if (%fixnum-division? a b)
      (%remainder->modulo b (%fxremainder a b))
      (%apply-integer-division %compute-modulo a b who)))

;; Returns the sign of a - b: -1, 0 or 1. For a NaN it returns a sign that makes the comparison `who` false.
(define (%compare a b who)
  (cond ((and (%flonum? a) (%flonum? b)) (%compare-flonums a b who))
        ((and (exact-integer? a) (exact-integer? b)) (%c-call "cutaway_compare_integers" a b))
        ((not (number? a)) (%wrong-type who a 'number))
        ((not (number? b)) (%wrong-type who b 'number))
        ((%flonum? a)
         (if (%comparable-as-flonum? b a)
             (%compare-flonums a (if (fixnum? b) (%fixnum->flonum b) 0.0) who)
             (%compare (%to-exact a who) b who)))
        ((%flonum? b)
         (if (%comparable-as-flonum? a b)
             (%compare-flonums (if (fixnum? a) (%fixnum->flonum a) 0.0) b who)
             (%compare a (%to-exact b who) who)))
        (else (%compare (* (%get-numerator a) (%get-denominator b)) (* (%get-numerator b) (%get-denominator a))
                        who))))

;; Rounding `exact` would make `=` intransitive, unless the conversion is lossless or `flonum` is not finite.
(define-inlinable (%comparable-as-flonum? exact flonum)
  (or (and (fixnum? exact) (%fx< -9007199254740992 exact) (%fx< exact 9007199254740992))
      (not (%finite-flonum? flonum))))

(define-inlinable (%compare-flonums a b who)
  (cond ((%fl< a b) -1)
        ((%fl< b a) 1)
        ((%fl= a b) 0)
        ((or (eq? who '>) (eq? who '>=)) -1)
        (else 1)))

;; For two objects that are not `eq?`.
(define (%eqv a b)
  (cond ((%flonum? a)
         (and (%flonum? b)
              (if (%fl= a b)
                  (or (not (%fl= a 0.0)) (%fl= (%fl/ 1.0 a) (%fl/ 1.0 b)))
                  (and (nan? a) (nan? b)))))
        ((%bignum? a) (and (%bignum? b) (= a b)))
        ((%ratio? a)
         (and (%ratio? b)
              (= (%ratio-numerator a) (%ratio-numerator b))
              (= (%ratio-denominator a) (%ratio-denominator b))))
        (else #f)))

;;; The operators as first-class procedures. Inside their bodies, each name refers to the primitive.

(define-inlinable (%check-number x who)
  (if (number? x) x (%wrong-type who x 'number)))

(define (%combine operation result operands)
  (if (null? operands)
      result
      (%combine operation (operation result (car operands)) (cdr operands))))

(define +
  (case-lambda
    ((a b) (+ a b))
    (() 0)
    ((a . rest) (%combine + (%check-number a '+) rest))))

(define *
  (case-lambda
    ((a b) (* a b))
    (() 1)
    ((a . rest) (%combine * (%check-number a '*) rest))))

(define -
  (case-lambda
    ((a b) (- a b))
    ((a) (- a))
    ((a . rest) (%combine - a rest))))

(define /
  (case-lambda
    ((a b) (/ a b))
    ((a) (/ 1 a))
    ((a . rest) (%combine / a rest))))

;; Does not short-circuit, so that every operand's type is checked.
(define (%in-order? before? first rest who)
  (let loop ((previous (%check-number first who)) (rest rest) (ordered? #t))
    (if (null? rest)
        ordered?
        (loop (car rest) (cdr rest) (and (before? previous (car rest)) ordered?)))))

(define = (case-lambda ((a b) (= a b)) ((a . rest) (%in-order? = a rest '=))))
(define < (case-lambda ((a b) (< a b)) ((a . rest) (%in-order? < a rest '<))))
(define > (case-lambda ((a b) (> a b)) ((a . rest) (%in-order? > a rest '>))))
(define <= (case-lambda ((a b) (<= a b)) ((a . rest) (%in-order? <= a rest '<=))))
(define >= (case-lambda ((a b) (>= a b)) ((a . rest) (%in-order? >= a rest '>=))))
