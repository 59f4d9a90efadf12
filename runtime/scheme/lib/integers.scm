;;; Arbitrary-precision integers, built on the kernels in bignum.c.
;;;
;;; An integer that fits a fixnum is always a fixnum, so a bignum is never zero.

(define-inlinable (exact-integer? x)
  (or (fixnum? x) (%bignum? x)))

;; The bit length of the magnitude of `n`.
(define (%count-bits n)
  (%c-call "cutaway_count_integer_bits" n))

;; The limit is about five million decimal digits. Beyond it, a single multiplication takes seconds.
(define (%check-integer-size who bits)
  (if (> bits 16777216)
      (%raise-error who "would give too large a result: an exact number has at most 16777216 bits")))

;; n * 2^count, truncated towards zero.
(define (%shift-integer n count)
  (%c-call "cutaway_shift_integer" n count))

(define (%multiply-integers a b who)
  (unless (and (fixnum? a) (fixnum? b))
    (%check-integer-size who (%fx- (%fx+ (%count-bits a) (%count-bits b)) 1)))
  (%c-call "cutaway_multiply_integers" a b))

;;; Division

;; Schoolbook division is quadratic, so it is used only if the divisor or the quotient is short.
(define (%short-division? a b)
  (or (fixnum? b)
      (let ((divisor-bits (%count-bits b)))
        (or (%fx< divisor-bits 16384) (%fx< (%fx- (%count-bits a) divisor-bits) 16384)))))

(define (%compute-quotient a b)
  (if (%short-division? a b)
      (%c-call "cutaway_compute_quotient" a b)
      (let ((magnitude (%divide-recursively (abs a) (abs b))))
        (if (eq? (< a 0) (< b 0)) magnitude (- magnitude)))))

(define (%compute-remainder a b)
  (if (%short-division? a b)
      (%c-call "cutaway_compute_remainder" a b)
      (- a (* b (%compute-quotient a b)))))

;; Divide-and-conquer division of positive integers, so that Karatsuba multiplication does most of the work.
(define (%divide-recursively a b)
  (let* ((quotient-bits (- (%count-bits a) (%count-bits b)))
         (excess-bits (- (%count-bits b) quotient-bits 64)))
    (if (> excess-bits 0)
        ;; The low bits of the divisor change the quotient by one at most.
        (let ((estimate (quotient (%shift-integer a (- excess-bits)) (%shift-integer b (- excess-bits)))))
          (if (> (* estimate b) a) (- estimate 1) estimate))
        (let* ((half (quotient quotient-bits 2))
               (high (quotient (%shift-integer a (- half)) b)))
          (+ (%shift-integer high half)
             (quotient (- a (%shift-integer (* high b) half)) b))))))

(define (%compute-gcd a b)
  (cond ((and (fixnum? a) (fixnum? b))
         (let loop ((a a) (b b))
           (cond ((eq? b 0) (abs a))
                 ((eq? b 1) 1)
                 (else (loop b (%fxremainder a b))))))
        ((eq? b 0) (abs a))
        ((and (%bignum? a) (%bignum? b)) (%run-lehmer-step (abs a) (abs b)))
        (else (%compute-gcd b (remainder a b)))))

;; Lehmer's algorithm: runs Euclid's algorithm on the leading bits while the low bits cannot change a quotient,
;; and then applies the accumulated matrix (p q r s) to `a` and `b`.
(define (%run-lehmer-step a b)
  (let ((shift-count (- 58 (max (%count-bits a) (%count-bits b)))))
    (let loop ((x (%shift-integer a shift-count)) (y (%shift-integer b shift-count)) (p 1) (q 0) (r 0) (s 1))
      (let ((k (and (> (+ y r) 0) (> (+ y s) 0) (quotient (+ x p) (+ y r)))))
        (cond ((and k (= k (quotient (+ x q) (+ y s))))
               (loop y (- x (* k y)) r s (- p (* k r)) (- q (* k s))))
              ((eq? q 0) (%compute-gcd b (remainder a b)))
              (else (%compute-gcd (+ (* p a) (* q b)) (+ (* r a) (* s b)))))))))

;;; Powers and roots

(define (%compute-integer-power base exponent)
  (cond ((eq? exponent 0) 1)
        ((<= -1 base 1) (if (odd? exponent) base (abs base)))
        (else
         (if (or (%bignum? base) (> exponent 64))
             (%check-integer-size 'expt (* exponent (log (abs base) 2))))
         (let compute-power ((exponent exponent))
           (if (eq? exponent 1)
               base
               (let ((root (compute-power (%fx>> exponent 1))))
                 (if (odd? exponent) (* root root base) (* root root))))))))

;; Returns the floor of the square root of `n`. Below 2^52 the floating-point root is accurate enough. Above it,
;; Newton's method starts from an overestimate whose upper half is correct.
(define (%compute-integer-sqrt n)
  (if (< n 4503599627370496)
      (%flonum->fixnum (%flsqrt (%fixnum->flonum n)))
      (let ((quarter (quotient (%count-bits n) 4)))
        (let loop ((estimate (%shift-integer (+ (%compute-integer-sqrt (%shift-integer n (* -2 quarter))) 1)
                                             quarter)))
          (if (<= (* estimate estimate) n)
              estimate
              (loop (%shift-integer (+ estimate (quotient n estimate)) -1)))))))

(define (exact-integer-sqrt n)
  (if (not (and (exact-integer? n) (>= n 0)))
      (%wrong-type 'exact-integer-sqrt n 'non-negative-exact-integer))
  (let ((root (%compute-integer-sqrt n)))
    (values root (- n (* root root)))))
