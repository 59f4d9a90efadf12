;;; The run-time support for `define-record-type`.
;;;
;;; A record holds a type descriptor and its fields. A type descriptor is itself a record, whose type is #f.

(define (%make-record-type name field-names)
  (%record #f name field-names))

(define (%record-type-name type) (%record-ref type 0))
(define (%record-type-fields type) (%record-ref type 1))

;; Compiled code allocates records inline. This procedure is for `eval` and `apply`.
(define (%record type . fields)
  (let ((record (%c-call "cutaway_make_record" type (length fields) #f)))
    (let loop ((index 0) (rest fields))
      (cond ((null? rest) record)
            (else (%record-set! record index (%car rest))
                  (loop (%fx+ index 1) (%cdr rest)))))))

(define (%record->list record)
  (let loop ((index (%record-length record)) (fields '()))
    (if (eq? index 0)
        fields
        (loop (%fx- index 1) (cons (%record-ref record (%fx- index 1)) fields)))))
