;;; Promises and streams.

;; The state is a pair: (done . value), (delayed . thunk), or (chained . thunk) where the thunk returns another
;; promise. The promises in a `delay-force` chain share one state, so forcing the chain takes constant space.
(define-record-type %promise
  (%make-promise-record state)
  %promise?
  (state %promise-state %set-promise-state!))

(define (%make-promise stage value-or-thunk)
  (%make-promise-record (cons stage value-or-thunk)))

(define (promise? value) (%promise? value))

(define (make-promise value)
  (if (%promise? value) value (%make-promise 'done value)))

(define (force promise)
  (if (%promise? promise)
      (let* ((state (%promise-state promise)) (stage (%car state)))
        (if (eq? stage 'done)
            (%cdr state)
            (%resolve-promise promise stage ((%cdr state)))))
      promise))

;; The thunk may have forced `promise` recursively, in which case the first result is kept.
(define (%resolve-promise promise stage result)
  (let ((state (%promise-state promise)))
    (when (eq? stage 'chained) (%expect 'delay-force %promise? result))
    (cond ((eq? (%car state) 'done) (%cdr state))
          ((eq? stage 'delayed)
           (set-car! state 'done)
           (set-cdr! state result)
           result)
          (else
           (set-car! state (%car (%promise-state result)))
           (set-cdr! state (%cdr (%promise-state result)))
           (%set-promise-state! result state)
           (force promise)))))

;;; A stream is `()`, or a pair whose cdr is the promise of a stream.

(define the-empty-stream '())
(define stream-nil '())

(define (stream-null? value) (null? value))
(define (empty-stream? value) (null? value))
(define (stream-pair? value) (and (pair? value) (%promise? (%cdr value))))

(define (stream-car stream)
  (%expect 'stream-car stream-pair? stream)
  (%car stream))

(define (stream-cdr stream)
  (%expect 'stream-cdr stream-pair? stream)
  (force (%cdr stream)))
