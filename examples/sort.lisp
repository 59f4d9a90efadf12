; Merge sort, on lists made of pairs.

(define (list items ...) items)

(define (every-other items)
  (if (empty? items)
      ()
      (pair (left items)
            (if (empty? (right items)) () (every-other (right (right items)))))))

(define (merge before? as bs)
  (if (empty? as) bs
      (if (empty? bs) as
          (if (before? (left bs) (left as))
              (pair (left bs) (merge before? as (right bs)))
              (pair (left as) (merge before? (right as) bs))))))

(define (sort before? items)
  (if (or (empty? items) (empty? (right items)))
      items
      (merge before?
             (sort before? (every-other items))
             (sort before? (every-other (right items))))))

(sort (lambda (a b) (< a b)) (list 3 1 4 2))   ; prints: (pair 1 (pair 2 (pair 3 (pair 4 ()))))
