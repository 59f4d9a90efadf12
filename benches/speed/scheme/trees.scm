; A large live heap: short-lived trees, built while a large one stays.
; size: 20

(define (make-tree depth)
  (if (= depth 0) (vector #f #f 1) (vector (make-tree (- depth 1)) (make-tree (- depth 1)) depth)))

(define (weight tree)
  (if tree (+ (vector-ref tree 2) (weight (vector-ref tree 0)) (weight (vector-ref tree 1))) 0))

(define (churn depth times)
  (do ((i 0 (+ i 1)) (sum 0 (+ sum (weight (make-tree depth))))) ((= i times) sum)))

(define height (read))
(define lasting (make-tree height))
(do ((depth 4 (+ depth 4))) ((>= depth height))
  (display (churn depth (expt 2 (- height depth))))
  (newline))
(display (weight lasting))
