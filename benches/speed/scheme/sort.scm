; Sorting: the library's sort, on numbers and on pairs.
; size: 100

(define (random-list count seed)
  (if (= count 0) '() (cons seed (random-list (- count 1) (modulo (* seed 48271) 2147483647)))))

(define (medians seed)
  (let* ((numbers (random-list 10000 seed))
         (pairs (map (lambda (n) (cons (modulo n 1000) n)) numbers)))
    (+ (list-ref (sort < numbers) 5000)
       (cdr (list-ref (sort (lambda (a b) (> (car a) (car b))) pairs) 5000)))))

(display (do ((n (read) (- n 1)) (sum 0 (+ sum (medians n)))) ((= n 0) sum)))
