; Assignment: reverses, splits and joins lists in place.
; size: 2000

(define (reverse-in-place! items)
  (let loop ((items items) (done '()))
    (if (null? items)
        done
        (let ((rest (cdr items)))
          (set-cdr! items done)
          (loop rest items)))))

(define (final-pair items) (if (null? (cdr items)) items (final-pair (cdr items))))

(define (rotate! items count)
  (let* ((cut (list-tail items (- count 1))) (rest (cdr cut)))
    (set-cdr! cut '())
    (set-cdr! (final-pair rest) items)
    rest))

(define (blend! items)
  (do ((pair items (cdr pair))) ((null? (cdr pair)))
    (set-car! pair (let ((sum (+ (car pair) (cadr pair)))) (if (>= sum 9973) (- sum 9973) sum)))))

(define items (iota 9000))
(do ((n (read) (- n 1))) ((= n 0))
  (set! items (rotate! (reverse-in-place! items) (+ 1 (remainder n 8000))))
  (blend! items))
(display (apply + items))
