; Multiple values, continuations, `dynamic-wind`, parameters and promises.

(define (show value) (write value) (newline))

(define (received . all) (call-with-values (lambda () (apply values all)) list))
(show (list (received) (received 1) (received 1 2) (received 1 2 3) (received 1 2 3 4)))
; prints: (() (1) (1 2) (1 2 3) (1 2 3 4))
(show (let-values (((a . b) (call/cc (lambda (k) (k 1 2 3))))) (list a b))) ; prints: (1 (2 3))
(show (+ 1 (call-with-current-continuation (lambda (leave) (* 10 (leave 2)))))) ; prints: 3

; Re-entering a continuation inside a mapping does not mutate the earlier results.
(define (three-returns mapper items)
  (let ((again #f) (results '()))
    (let ((result (mapper (lambda (n) (call/cc (lambda (k) (when (= n 2) (set! again k)) n))) items)))
      (set! results (cons result results))
      (if (< (length results) 3) (again (* 10 (length results))) results))))
(show (three-returns map '(1 2 3)))                             ; prints: ((1 20 3) (1 10 3) (1 2 3))
(show (three-returns vector-map #(1 2 3)))                      ; prints: (#(1 20 3) #(1 10 3) #(1 2 3))

(define (within name thunk)
  (dynamic-wind (lambda () (display "<") (display name)) thunk (lambda () (display name) (display ">"))))
(let ((inside #f))
  (within 'a (lambda ()
               (when (within 'b (lambda () (call/cc (lambda (k) (set! inside k) #t))))
                 (within 'c (lambda () (inside #f))))))
  (newline)) ; prints: <a<bb><cc><bb>a>

(define width (make-parameter 5 (lambda (n) (* n 2))))
(show (list (width) (parameterize ((width 1)) (width)) (width))) ; prints: (10 2 10)
(show (list (call/cc (lambda (leave) (parameterize ((width 3)) (leave (width))))) (width))) ; prints: (6 10)

(define once (delay (begin (display "working ") 7)))
(show (list (force once) (force once) (promise? once) (force (make-promise 1)))) ; prints: working (7 7 #t 1)
(define (chain n) (if (= n 0) (delay 'end) (delay-force (chain (- n 1)))))
(show (force (chain 1000)))                                     ; prints: end
(define (from n) (cons-stream n (from (+ n 1))))
(show (list (stream-car (stream-cdr (from 1))) (stream-pair? (from 1)) (stream-pair? '(1))))
; prints: (2 #t #f)
(show (list (stream-null? stream-nil) (empty-stream? the-empty-stream))) ; prints: (#t #t)

(show (let ((start (current-jiffy))) (list (<= start (current-jiffy)) (jiffies-per-second))))
; prints: (#t 1000000)
(show (list (> (current-second) 1e9) (car (features))))         ; prints: (#t r7rs)
(dynamic-wind list exit (lambda () (display "left\n"))) ; prints: left
