; Records: a priority queue, as a leftist heap.
; size: 700000

(define-record-type heap (make-heap rank key left right) heap?
  (rank heap-rank) (key heap-key) (left heap-left) (right heap-right))

(define (rank h) (if (heap? h) (heap-rank h) 0))

(define (node key a b)
  (if (< (rank a) (rank b)) (make-heap (+ (rank a) 1) key b a) (make-heap (+ (rank b) 1) key a b)))

(define (meld a b)
  (cond ((not a) b)
        ((not b) a)
        ((< (heap-key a) (heap-key b)) (node (heap-key a) (heap-left a) (meld (heap-right a) b)))
        (else (node (heap-key b) (heap-left b) (meld a (heap-right b))))))

(define (insert h key) (meld h (make-heap 1 key #f #f)))
(define (without-least h) (meld (heap-left h) (heap-right h)))

(display (do ((n (read) (- n 1))
              (queue (fold-left insert #f (iota 2000))
                     (insert (without-least queue) (+ (heap-key queue) (modulo (* n 7919) 10007)))))
             ((= n 0) (heap-key queue))))
