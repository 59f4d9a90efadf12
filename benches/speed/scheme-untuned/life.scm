; Conway's game of life on a torus, as a vector of vectors.
; size: 300

(define side 64)

(define (tabulate f)
  (let ((v (make-vector side #f)))
    (do ((i 0 (+ i 1))) ((= i side) v)
      (vector-set! v i (f i)))))

(define (make-grid f) (tabulate (lambda (row) (tabulate (lambda (column) (f row column))))))
(define (cell grid row column) (vector-ref (vector-ref grid (modulo row side)) (modulo column side)))
(define directions '((-1 . -1) (-1 . 0) (-1 . 1) (0 . -1) (0 . 1) (1 . -1) (1 . 0) (1 . 1)))

(define (neighbours grid row column)
  (apply + (map (lambda (step) (cell grid (+ row (car step)) (+ column (cdr step)))) directions)))

(define (step grid)
  (make-grid (lambda (row column)
               (case (neighbours grid row column)
                 ((2) (cell grid row column))
                 ((3) 1)
                 (else 0)))))

(define (population grid)
  (apply + (map (lambda (row) (apply + (vector->list row))) (vector->list grid))))

(display (do ((n (read) (- n 1))
              (grid (make-grid (lambda (row column) (if (< (modulo (* (+ row 3) (+ column row) 37) 101) 35) 1 0)))
                    (step grid)))
             ((= n 0) (population grid))))
