;;; A stable merge sort, for lists and vectors.

;; MIT Scheme takes the sequence first and Chez Scheme the predicate. Both orders are accepted.
(define (sort first second)
  (if (procedure? first) (%sort-sequence first second) (%sort-sequence second first)))

(define (%sort-sequence less? sequence)
  (%expect 'sort procedure? less?)
  (cond ((vector? sequence) (%sort-vector! less? (vector-copy sequence)))
        ((list? sequence) (vector->list (%sort-vector! less? (list->vector sequence))))
        (else (%wrong-type 'sort sequence 'list-or-vector))))

(define (%sort-vector! less? items)
  (%merge-sort! less? (vector-copy items) items 0 (vector-length items))
  items)

;; On entry both vectors hold the same elements from `start` to `end`, and on return `target` holds them sorted.
;; The vectors swap roles at each level of recursion, so only the merges copy elements.
(define (%merge-sort! less? source target start end)
  (when (%fx> (%fx- end start) 1)
    (let ((middle (%fx>> (%fx+ start end) 1)))
      (%merge-sort! less? target source start middle)
      (%merge-sort! less? target source middle end)
      (%merge-runs! less? source target start middle end))))

;; An element of the right run is taken first only if it is strictly less, which makes the sort stable.
(define (%merge-runs! less? source target start middle end)
  (let loop ((left start) (right middle) (target-index start))
    (cond ((eq? left middle) (%copy-elements! target target-index source right end))
          ((eq? right end) (%copy-elements! target target-index source left middle))
          ((less? (%vector-ref source right) (%vector-ref source left))
           (%vector-set! target target-index (%vector-ref source right))
           (loop left (%fx+ right 1) (%fx+ target-index 1)))
          (else
           (%vector-set! target target-index (%vector-ref source left))
           (loop (%fx+ left 1) right (%fx+ target-index 1))))))
