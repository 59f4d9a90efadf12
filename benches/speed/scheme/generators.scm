; call/cc: the leaves of two trees, compared by coroutines.
; size: 2000

(define (leaf-generator tree)
  (define return #f)
  (define (walk tree)
    (cond ((pair? tree) (walk (car tree)) (walk (cdr tree)))
          ((not (null? tree))
           (call/cc (lambda (k) (set! resume k) (return tree))))))
  (define resume (lambda (ignored) (walk tree) (return 'done)))
  (lambda () (call/cc (lambda (k) (set! return k) (resume #f)))))

(define (common-leaves a b)
  (let ((next-a (leaf-generator a)) (next-b (leaf-generator b)))
    (let loop ((count 0))
      (let* ((x (next-a)) (y (next-b)))
        (if (and (eqv? x y) (not (eq? x 'done))) (loop (+ count 1)) count)))))

(define (split low high parts)
  (if (= (+ low 1) high)
      low
      (let ((middle (+ low (max 1 (quotient (- high low) parts)))))
        (list (split low middle parts) (split middle high parts)))))

(define halves (split 0 1000 2))
(define thirds (split 0 1000 3))
(display (do ((n (read) (- n 1)) (sum 0 (+ sum (common-leaves halves thirds)))) ((= n 0) sum)))
