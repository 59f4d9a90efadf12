;;; Vectors.

(define (vector . items) (list->vector items))

(define make-vector
  (case-lambda
    ((size) (make-vector size 0))
    ((size fill)
     (%expect 'make-vector %non-negative-integer? size)
     (%c-call "cutaway_make_vector" size fill))))

(define (list->vector items)
  (let ((result (make-vector (%get-list-length 'list->vector items))))
    (do ((index 0 (%fx+ index 1))
         (rest items (%cdr rest)))
        ((null? rest) result)
      (%vector-set! result index (%car rest)))))

(define (%reversed-list->vector items size)
  (let ((result (make-vector size)))
    (do ((index (%fx- size 1) (%fx- index 1))
         (rest items (%cdr rest)))
        ((null? rest) result)
      (%vector-set! result index (%car rest)))))

(define vector->list
  (%lambda-with-range (vector->list source) (start end) (vector? vector-length source)
    (do ((index (%fx- end 1) (%fx- index 1))
         (items '() (cons (%vector-ref source index) items)))
        ((%fx< index start) items))))

(define vector-fill!
  (%lambda-with-range (vector-fill! target fill) (start end) (vector? vector-length target)
    (%for (index start end) (%vector-set! target index fill))))

(define vector-copy
  (%lambda-with-range (vector-copy source) (start end) (vector? vector-length source)
    (let ((result (make-vector (%fx- end start))))
      (%copy-elements! result 0 source start end)
      result)))

(define vector-copy!
  (%lambda-with-range (vector-copy! target target-start source) (start end) (vector? vector-length source)
    (%expect 'vector-copy! vector? target)
    (%check-capacity 'vector-copy! target (vector-length target) target-start (%fx- end start))
    (%copy-elements! target target-start source start end)))

;; The ranges may overlap, so a copy to higher indices iterates backwards.
(define (%copy-elements! target target-start source start end)
  (let ((offset (%fx- target-start start)))
    (if (%fx<= offset 0)
        (%for (index start end)
          (%vector-set! target (%fx+ index offset) (%vector-ref source index)))
        (do ((index (%fx- end 1) (%fx- index 1)))
            ((%fx< index start))
          (%vector-set! target (%fx+ index offset) (%vector-ref source index))))))

(define (vector-append . parts)
  (define (add-length total part)
    (%expect 'vector-append vector? part)
    (%fx+ total (vector-length part)))
  (let ((result (make-vector (fold-left add-length 0 parts))))
    (fold-left (lambda (target-start part)
                 (%copy-elements! result target-start part 0 (vector-length part))
                 (%fx+ target-start (vector-length part)))
               0 parts)
    result))

;; The results are accumulated in a list, so that re-entering a continuation cannot mutate a vector that was
;; already returned.
(define-inlinable vector-map
  (case-lambda
    ((procedure source)
     (%expect 'vector-map procedure? procedure)
     (%expect 'vector-map vector? source)
     (let loop ((index 0) (results '()))
       (if (%fx< index (vector-length source))
           (loop (%fx+ index 1) (cons (procedure (%vector-ref source index)) results))
           (%reversed-list->vector results index))))
    ((procedure source . more)
     (list->vector (%map-rows 'vector-map procedure (%vectors->lists 'vector-map (cons source more)))))))

(define-inlinable vector-for-each
  (case-lambda
    ((procedure source)
     (%expect 'vector-for-each procedure? procedure)
     (%expect 'vector-for-each vector? source)
     (%for (index 0 (vector-length source)) (procedure (%vector-ref source index))))
    ((procedure source . more)
     (%for-each-row 'vector-for-each procedure (%vectors->lists 'vector-for-each (cons source more))))))

(define (%vectors->lists who vectors)
  (%convert-to-lists who vector? 'vector vector->list vectors))
