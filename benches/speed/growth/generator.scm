; A generator that yields from the bottom of an ever deeper recursion.
; size: 100000

(define (generator n)
  (define return #f)
  (define (walk i)
    (if (= i n) 0 (begin (call/cc (lambda (k) (set! resume k) (return i))) (+ 1 (walk (+ i 1))))))
  (define resume (lambda (ignored) (walk 0) (return #f)))
  (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))

(define next (generator (read)))
(display (do ((item (next) (next)) (sum 0 (+ sum item))) ((not item) sum)))
