; Sorts one list.
; size: 100000

(define (random-list count)
  (do ((i 0 (+ i 1)) (items '(1) (cons (modulo (* (car items) 48271) 2147483647) items))) ((= i count) items)))

(display (car (last-pair (sort < (random-list (read))))))
