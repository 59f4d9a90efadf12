(define (print-line value) (do (print value) (newline)))

(do
  (print-line (/ -7 2))                               ; prints: -3
  (print-line (* 4294967296 4294967296))              ; prints: 18446744073709551616
  (print-line (pair (zero? ()) (pair (num? #\7) ()))) ; prints: (pair false (pair false ()))
  (print-line (pair (pair 1 2) (list? (pair 1 ()))))  ; prints: (pair (pair 1 2) true)
  (print-line (vector-set (vector 3 ()) 1 #\space))   ; prints: [() #\space ()]
  (print-line (num->char (sub1 (char->num #\z))))     ; prints: #\y
  (print-line print-line)                             ; prints: <function>
  (print-line (let ((v (vector 2 0))) (vector-set v 1 v))) ; prints: [0 [...]]
  (print-line (if () (not 0) 9))                      ; prints: false
  (print-line (or false (and 1 2)))                   ; prints: 2
  (print-line (case 3 (3 30) (3 31) (4 40)))          ; prints: 30
  (print-line (case 7 (1 10) (2 20)))                 ; prints: 20
  ; reads:   12 -5
  ; reads: 100
  (print-line (+ (- (read-num) (read-num)) (read-num)))) ; prints: 117
