;;; Number formatting and parsing. `string->number` reads the output of `number->string` back exactly.
;;;
;;; Long integers are converted by divide and conquer, since digit-by-digit conversion takes quadratic time.

(define (%check-radix radix who)
  (if (and (fixnum? radix) (<= 2 radix 36)) radix (%wrong-type who radix 'radix-from-2-to-36)))

(define number->string
  (case-lambda
    ((x) (number->string x 10))
    ((x radix)
     (%check-radix radix 'number->string)
     (cond ((exact-integer? x) (%integer->string x radix))
           ((%ratio? x)
            (string-append (%integer->string (%ratio-numerator x) radix)
                           "/"
                           (%integer->string (%ratio-denominator x) radix)))
           ((not (%flonum? x)) (%wrong-type 'number->string x 'number))
           ((or (eq? radix 10) (not (finite? x))) (%c-call "cutaway_format_flonum" x))
           ;; Only radix 10 has a decimal point, so other radixes use a fraction with the #i prefix.
           ((eqv? x -0.0) (string-copy "#i-0"))
           (else (string-append "#i" (number->string (exact x) radix)))))))

(define (%integer->string n radix)
  (cond ((< n 0) (string-append "-" (%integer->string (- n) radix)))
        ((fixnum? n)
         (let count-digits ((width 1) (rest n))
           (if (%fx< rest radix)
               (let ((text (make-string width #\0)))
                 (%put-digits! text width n radix '())
                 text)
               (count-digits (%fx+ width 1) (%fxquotient rest radix)))))
        (else
         (let* ((width (+ 2 (exact (floor (/ (%count-bits n) (log radix 2))))))
                (text (make-string width #\0)))
           (%put-digits! text width n radix (%compute-radix-powers radix width))
           (let skip-zeros ((start 0))
             (if (eq? (string-ref text start) #\0) (skip-zeros (+ start 1)) (substring text start width)))))))

;; Pairs of k and radix^k for k = ... 32, 16, 8, where k is below the width.
(define (%compute-radix-powers radix width)
  (let loop ((powers (list (cons 8 (expt radix 8)))))
    (if (< (* 2 (caar powers)) width)
        (loop (cons (cons (* 2 (caar powers)) (square (cdar powers))) powers))
        powers)))

;; Writes the digits of `n` into `text`, right-aligned at `end`. `text` is initially filled with zeros.
(define (%put-digits! text end n radix powers)
  (cond ((eq? n 0))
        ((fixnum? n)
         (let ((rest (%fxquotient n radix)))
           (string-set! text (%fx- end 1)
                        (%string-ref "0123456789abcdefghijklmnopqrstuvwxyz" (%fx- n (%fx* rest radix))))
           (%put-digits! text (%fx- end 1) rest radix powers)))
        (else
         (let ((high (quotient n (cdar powers))))
           (%put-digits! text end (- n (* high (cdar powers))) radix (cdr powers))
           (%put-digits! text (- end (caar powers)) high radix (cdr powers))))))

(define string->number
  (case-lambda
    ((text) (string->number text 10))
    ((text radix)
     (%expect 'string->number string? text)
     (%parse-prefixes text 0 (%check-radix radix 'string->number) #f #f))))

;; The character at an index with ASCII letters in lower case, or #f past the end.
(define (%get-numeral-char text index)
  (and (%fx< index (string-length text))
       (let ((char (%string-ref text index)))
         (if (%between? #\A char #\Z) (char-downcase char) char))))

;; number = { "#" ("b" | "o" | "d" | "x" | "e" | "i") } real
(define (%parse-prefixes text start default-radix radix exactness)
  (if (eq? (%get-numeral-char text start) #\#)
      (let* ((letter (%get-numeral-char text (+ start 1)))
             (radix-entry (assq letter '((#\b . 2) (#\o . 8) (#\d . 10) (#\x . 16)))))
        (cond ((and radix-entry (not radix))
               (%parse-prefixes text (+ start 2) default-radix (cdr radix-entry) exactness))
              ((and (memq letter '(#\e #\i)) (not exactness))
               (%parse-prefixes text (+ start 2) default-radix radix letter))
              (else #f)))
      (%parse-real text start (or radix default-radix) exactness)))

;; real = [ sign ] unsigned | sign "inf.0" | sign "nan.0"
(define (%parse-real text start radix exactness)
  (let ((sign (%get-numeral-char text start)))
    (if (memq sign '(#\+ #\-))
        (let ((magnitude (or (%parse-unsigned text (+ start 1) radix exactness)
                             (and (not (eq? exactness #\e)) (%parse-non-finite text (+ start 1))))))
          (and magnitude (if (eq? sign #\-) (- magnitude) magnitude)))
        (%parse-unsigned text start radix exactness))))

(define (%parse-non-finite text start)
  (let ((word (substring text start (string-length text))))
    (cond ((string-ci=? word "inf.0") +inf.0)
          ((string-ci=? word "nan.0") +nan.0)
          (else #f))))

;; unsigned = digits [ "/" digits ] | decimal
(define (%parse-unsigned text start radix exactness)
  (let* ((end (string-length text))
         (digits-end (%skip-digits text start radix))
         (apply-exactness (lambda (x) (if (eq? exactness #\i) (inexact x) x))))
    (cond ((= digits-end end)
           (and (< start digits-end) (apply-exactness (%digits->integer text start digits-end radix))))
          ((eq? (string-ref text digits-end) #\/)
           (and (< start digits-end)
                (= (%skip-digits text (+ digits-end 1) radix) end)
                (let ((divisor (%digits->integer text (+ digits-end 1) end radix)))
                  (and (> divisor 0) (apply-exactness (/ (%digits->integer text start digits-end radix) divisor))))))
          (else (and (eq? radix 10) (%parse-decimal text start digits-end exactness))))))

;; The same limit as in the compiler's reader. Without it, a dozen characters could denote a number that fills
;; the heap.
(define %max-exact-exponent 100000)

;; decimal = [ digits ] [ "." [ digits ] ] [ "e" [ sign ] digits ], with a digit before any "e"
(define (%parse-decimal text start point exactness)
  (let* ((fraction-start (if (eq? (string-ref text point) #\.) (+ point 1) point))
         (digits-end (%skip-digits text fraction-start 10))
         (fraction-length (- digits-end fraction-start))
         (exponent (and (or (< start point) (> fraction-length 0)) (%parse-exponent text digits-end))))
    (and exponent
         (let ((digits (+ (* (%digits->integer text start point 10) (expt 10 fraction-length))
                          (%digits->integer text fraction-start digits-end 10))))
           (if (eq? exactness #\e)
               (and (<= (abs exponent) %max-exact-exponent) (* digits (expt 10 (- exponent fraction-length))))
               (%decimal->flonum digits (- exponent fraction-length)))))))

(define (%parse-exponent text start)
  (let* ((end (string-length text))
         (sign (%get-numeral-char text (+ start 1)))
         (digits (+ start (if (memq sign '(#\+ #\-)) 2 1))))
    (cond ((= start end) 0)
          ((and (eq? (%get-numeral-char text start) #\e) (< digits end) (= (%skip-digits text digits 10) end))
           (* (if (eq? sign #\-) -1 1) (%digits->integer text digits end 10)))
          (else #f))))

;; Returns digits * 10^exponent. An `exponent` far out of range gives zero or infinity without computing the
;; power.
(define (%decimal->flonum digits exponent)
  (cond ((or (eq? digits 0) (< (+ exponent (%count-bits digits)) -400)) 0.0)
        ((> exponent 400) +inf.0)
        ((< exponent 0) (%round-to-flonum digits (expt 10 (- exponent))))
        (else (inexact (* digits (expt 10 exponent))))))

;; Returns 36, which is invalid in every radix, for a character that is not a digit.
(define (%get-digit-value text index)
  (let ((char (%get-numeral-char text index)))
    (cond ((not char) 36)
          ((%between? #\0 char #\9) (%fx- (char->integer char) (char->integer #\0)))
          ((%between? #\a char #\z) (%fx+ 10 (%fx- (char->integer char) (char->integer #\a))))
          (else 36))))

(define (%skip-digits text index radix)
  (if (%fx< (%get-digit-value text index) radix) (%skip-digits text (%fx+ index 1) radix) index))

(define (%digits->integer text start end radix)
  (if (< (- end start) 40)
      (do ((index start (+ index 1))
           (n 0 (+ (* n radix) (%get-digit-value text index))))
          ((>= index end) n))
      (let ((middle (quotient (+ start end) 2)))
        (+ (* (%digits->integer text start middle radix) (expt radix (- end middle)))
           (%digits->integer text middle end radix)))))
