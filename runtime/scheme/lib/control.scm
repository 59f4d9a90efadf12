;;; `apply`, multiple values, continuations, `dynamic-wind` and parameters.

(define apply
  (case-lambda
    ((procedure arguments)
     (%expect 'apply procedure? procedure)
     (%get-list-length 'apply arguments)
     (%asm-call "cutaway_apply_procedure" procedure arguments))
    ((procedure first . more)
     (let ((reversed (%reverse-onto more (list first))))
       (%get-list-length 'apply (%car reversed))
       (apply procedure (%reverse-onto (%cdr reversed) (%car reversed)))))))

;;; Zero or several values are represented as a record whose type is the symbol `values`.

(define-inlinable values
  (case-lambda
    ((only) only)
    ((first second) (%record 'values first second))
    ((first second third) (%record 'values first second third))
    (all (%list->values all))))

(define (%list->values all) (apply %record 'values all))

;; The compiler calls this to check the number of values when the consumer is a known `lambda`.
(define-inlinable (%exactly-values result count name)
  (if (and (%record-of? result 'values) (eq? (%record-length result) count))
      result
      (%wrong-count name (if (%record-of? result 'values) (%record-length result) 1) count count)))

(define-inlinable (call-with-values producer consumer)
  (%expect 'call-with-values procedure? producer)
  (%expect 'call-with-values procedure? consumer)
  (let ((result (producer)))
    (cond ((not (%record-of? result 'values)) (consumer result))
          ((eq? (%record-length result) 2) (consumer (%record-ref result 0) (%record-ref result 1)))
          ((eq? (%record-length result) 3)
           (consumer (%record-ref result 0) (%record-ref result 1) (%record-ref result 2)))
          (else (apply consumer (%record->list result))))))

;;; The runtime captures and restores the stack. This code restores the dynamic state: the exception handlers,
;;; and the active `dynamic-wind` frames, which form a tree.

(define-record-type %wind
  (%make-wind before after handlers parent depth)
  %wind?
  (before %wind-before)
  (after %wind-after)
  (handlers %wind-handlers)
  (parent %wind-parent)
  (depth %wind-depth))

(define %innermost-wind #f)
(define %handlers '())

(define (%get-wind-depth wind) (if wind (%wind-depth wind) 0))

(define (call-with-current-continuation receiver)
  (%expect 'call-with-current-continuation procedure? receiver)
  (call/cc receiver))

(define (call/cc receiver)
  (%expect 'call/cc procedure? receiver)
  (%asm-call "cutaway_capture_continuation"
             (lambda (segments)
               (let ((wind %innermost-wind)
                     (handlers %handlers))
                 (receiver (case-lambda
                             ((value) (%resume-continuation segments wind handlers value))
                             (all (%resume-continuation segments wind handlers (%list->values all)))))))))

(define (%resume-continuation segments wind handlers value)
  (unless (eq? wind %innermost-wind) (%rewind! %innermost-wind wind))
  (set! %handlers handlers)
  (%asm-call "cutaway_resume_continuation" segments value))

;; Unwinds from `source` to the common ancestor, running `after` thunks, and then rewinds to `target`, running
;; `before` thunks.
(define (%rewind! source target)
  (cond ((eq? source target))
        ((%fx> (%get-wind-depth source) (%get-wind-depth target))
         (%run-wind-thunk source (%wind-after source))
         (%rewind! (%wind-parent source) target))
        (else
         (%rewind! source (%wind-parent target))
         (%run-wind-thunk target (%wind-before target))
         (set! %innermost-wind target))))

(define (%run-wind-thunk wind thunk)
  (set! %innermost-wind (%wind-parent wind))
  (set! %handlers (%wind-handlers wind))
  (thunk))

(define (dynamic-wind before thunk after)
  (%expect 'dynamic-wind procedure? before)
  (%expect 'dynamic-wind procedure? thunk)
  (%expect 'dynamic-wind procedure? after)
  (before)
  (let ((outer %innermost-wind))
    (set! %innermost-wind (%make-wind before after %handlers outer (%fx+ (%get-wind-depth outer) 1)))
    (let ((result (thunk)))
      (set! %innermost-wind outer)
      (after)
      result)))

;;; A parameter is a closure over a cell. It returns the cell only if it is called with the private
;;; `%parameter`.

(define-record-type %parameter
  (%make-cell value convert)
  %cell?
  (value %cell-value %set-cell-value!)
  (convert %cell-convert))

(define make-parameter
  (case-lambda
    ((value) (make-parameter value values))
    ((value convert)
     (%expect 'make-parameter procedure? convert)
     (let ((cell (%make-cell (convert value) convert)))
       (case-lambda
         (() (%cell-value cell))
         ((key) (if (eq? key %parameter) cell (%wrong-count #f 1 0 0))))))))

(define (%get-parameter-cell parameter)
  (let ((cell (and (procedure? parameter) (parameter %parameter))))
    (if (%cell? cell) cell (%wrong-type 'parameterize parameter 'parameter))))

;; Each time control enters or leaves `body`, the cells swap their values with the saved ones. On exit the order
;; is reversed, since a parameter may occur twice.
(define (%parameterize parameters new-values body)
  (let ((saved (%convert-parameter-values parameters new-values)))
    (dynamic-wind (lambda () (for-each %swap-with-cell! saved))
                  body
                  (lambda () (for-each %swap-with-cell! (reverse saved))))))

;; A list of (cell . value).
(define (%convert-parameter-values parameters new-values)
  (if (null? parameters)
      '()
      (let ((cell (%get-parameter-cell (%car parameters))))
        (cons (cons cell ((%cell-convert cell) (%car new-values)))
              (%convert-parameter-values (%cdr parameters) (%cdr new-values))))))

(define (%swap-with-cell! entry)
  (let ((current (%cell-value (%car entry))))
    (%set-cell-value! (%car entry) (%cdr entry))
    (set-cdr! entry current)))
