; Closures: map, filter and folds over short lists.
; size: 10000

(define (compose f g) (lambda (x) (f (g x))))
(define (adder n) (lambda (x) (+ x n)))
(define (double x) (* 2 x))

(define (score items n)
  (let* ((shifted (map (compose (adder n) double) items))
         (products (map * shifted items))
         (total 0))
    (for-each (lambda (x) (set! total (+ total x))) (filter (lambda (x) (> x n)) products))
    (+ total (fold-left max 0 (reverse shifted)) (length (fold-right cons '() (filter even? products))))))

(define items (iota 1000))
(display (do ((n (read) (- n 1)) (sum 0 (+ sum (score items n)))) ((= n 0) sum)))
