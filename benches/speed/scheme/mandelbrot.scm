; Floats: counts the steps taken by the points of a grid.
; size: 400

(define (steps cx cy)
  (let loop ((x 0.0) (y 0.0) (n 0))
    (if (or (= n 200) (> (+ (* x x) (* y y)) 4.0))
        n
        (loop (+ (- (* x x) (* y y)) cx) (+ (* 2.0 x y) cy) (+ n 1)))))

(define (total size)
  (do ((row 0 (+ row 1))
       (sum 0 (do ((column 0 (+ column 1))
                   (sum sum (+ sum (steps (- (/ (* 3.0 column) size) 2.0) (- (/ (* 3.0 row) size) 1.5)))))
                  ((= column size) sum))))
      ((= row size) sum)))

(display (total (read)))
