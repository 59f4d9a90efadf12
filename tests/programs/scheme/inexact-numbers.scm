;; Flonums, and numbers as text.
(define (show . items)
  (write (car items))
  (for-each (lambda (item) (display " ") (write item)) (cdr items))
  (newline))

(show (+ 0.1 0.2) 100.0 1e21 1e20 1.5e-7 0.001)   ; prints: 0.30000000000000004 100.0 1e21 100000000000000000000.0 1.5e-7 0.001
(show 5e-324 1.7976931348623157e308 (expt 2.0 -44))  ; prints: 5e-324 1.7976931348623157e308 5.684341886080802e-14
(show (/ 1.0 0.0) (/ -1 0.0) (/ 0.0 0.0) (- 0.0) (abs -0.0))  ; prints: +inf.0 -inf.0 +nan.0 -0.0 0.0
(show #i-0 #i0 #i-1/2 (string->number "#i-0"))    ; prints: -0.0 0.0 -0.5 -0.0
(show (+ 1/2 0.5) (* 0 1.5) (max 1 2.0 3) (min 1 2.0) (quotient 7.0 2))  ; prints: 1.0 0.0 3.0 1.0 3.0
(show (map (lambda (f) (f +nan.0 1)) (list = < > <= >=)) (eqv? 0.0 -0.0))  ; prints: (#f #f #f #f #f) #f
(show (nan? +nan.0) (finite? 1/2) (infinite? -inf.0) (infinite? +nan.0))  ; prints: #t #t #t #f

;; A comparison does not round.
(show (= 9007199254740993 9007199254740992.0) (< (expt 10 400) +inf.0) (< 1/3 0.3333333333333333))  ; prints: #f #t #f

(show (exact 0.1) (inexact->exact 1e19) (exact -2.0))  ; prints: 3602879701896397/36028797018963968 10000000000000000000 -2
(show (inexact 1/3) (exact->inexact (expt 10 400)))    ; prints: 0.3333333333333333 +inf.0
(show (inexact (/ (+ (expt 10 400) 1) (expt 10 399)))) ; prints: 10.0
;; Halfway between two flonums, and just above that.
(show (exact (inexact (+ (expt 2 70) (expt 2 17)))) (exact (inexact (+ (expt 2 70) (expt 2 17) 1))))  ; prints: 1180591620717411303424 1180591620717411565568

(show (floor -3.5) (ceiling -3.5) (truncate -3.5) (round 2.5) (round 3.5))  ; prints: -4.0 -3.0 -3.0 2.0 4.0
(show (sqrt 2) (sqrt 2.25) (sqrt 1/2) (expt 2 0.5) (expt 2.0 3))  ; prints: 1.4142135623730951 1.5 0.7071067811865476 1.4142135623730951 8.0
(show (expt -1.0 (+ (expt 10 30) 1)) (expt -2.0 -3) (expt 4 1/2))  ; prints: -1.0 -0.125 2
(show (exp 0) (exp 1) (log 1) (log 1000 10) (log 8 2) (round (log (expt 10 400))))  ; prints: 1 2.718281828459045 0 3.0 3.0 921.0
(show (sin 0) (sin 0.0) (cos 0.0) (round (* 1000 (tan 1))))  ; prints: 0 0.0 1.0 1557.0
(show (asin 1) (acos -1) (atan 1) (atan 1 -1))    ; prints: 1.5707963267948966 3.141592653589793 0.7853981633974483 2.356194490192345

(show (number->string 255 16) (number->string -5/3 2) (number->string (expt 2 64) 16))  ; prints: "ff" "-101/11" "10000000000000000"
(show (string->number (number->string 0.1 2) 2) (string->number "FF" 16))  ; prints: 0.1 255
(show (map string->number '("-12" "+.5" "1." "6/4" "1E3" "#xff" "#e1.25" "#i1/4" "#e#b101" "-0.0")))  ; prints: (-12 0.5 1.0 3/2 1000.0 255 5/4 0.25 5 -0.0)
(show (map string->number '("1e999999999999" "1e-999999999999" "-inf.0" "2.4703282292062328e-324")))  ; prints: (+inf.0 0.0 -inf.0 5e-324)
(show (filter string->number '("" "-" "." "1/0" "1/" "e5" "1e" "1.2.3" "#x1.5" "#e+inf.0" "12a" "#x#x1")))  ; prints: ()

;; Every printed number round-trips through the reader.
(show (let loop ((i 0))
        (or (= i 30)
            (let ((x (* (random 1.0) (expt 10.0 (- (random 620) 315)))))
              (if (eqv? x (string->number (number->string x))) (loop (+ i 1)) x)))))  ; prints: #t
