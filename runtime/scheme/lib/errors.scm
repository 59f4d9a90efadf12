;;; Raising and handling exceptions. `%handlers` lists the installed handlers, innermost first.

(define-record-type %error-object
  (%make-error kind who message irritants)
  %error-object?
  (kind %error-kind)    ; `error`, `file` or `read`
  (who %error-who)      ; from the paper's (error 'who "message"), or #f
  (message %error-message)
  (irritants %error-irritants))

(define (error first . more)
  (raise (if (and (or (symbol? first) (not first)) (pair? more) (string? (%car more)))
             (%make-error 'error first (%car more) (%cdr more))
             (%make-error 'error #f (if (string? first) first (%abbreviate-value first 'display 1000)) more))))

(define-syntax assert
  (syntax-rules ()
    ((_ test irritant ...) (if test (%unspecified) (error "assertion failed:" 'test irritant ...)))))

(define (%raise-read-error message . irritants)
  (raise (%make-error 'read #f message irritants)))

(define (error-object? value) (%error-object? value))
(define (file-error? value) (and (%error-object? value) (eq? (%error-kind value) 'file)))
(define (read-error? value) (and (%error-object? value) (eq? (%error-kind value) 'read)))

(define (error-object-message condition)
  (%expect 'error-object-message %error-object? condition)
  (%error-message condition))

(define (error-object-irritants condition)
  (%expect 'error-object-irritants %error-object? condition)
  (list-copy (%error-irritants condition)))

(define (with-exception-handler handler thunk)
  (%expect 'with-exception-handler procedure? handler)
  (%expect 'with-exception-handler procedure? thunk)
  (let ((outer %handlers))
    (set! %handlers (cons handler outer))
    (let ((result (thunk)))
      (set! %handlers outer)
      result)))

;; A handler runs in the continuation of the raise, but with only the outer handlers installed.
(define (%call-handler condition)
  (let ((handlers %handlers))
    (when (null? handlers) (%report-uncaught-exception condition))
    (set! %handlers (%cdr handlers))
    ((%car handlers) condition)))

(define (raise-continuable condition)
  (let* ((handlers %handlers)
         (result (%call-handler condition)))
    (set! %handlers handlers)
    result))

(define (raise condition)
  (%call-handler condition)
  (%raise-error #f "a handler returned from an exception that cannot be continued: "
                (if (%error-object? condition) (%format-error-report condition) (%format-briefly condition))))

;; The clauses of a `guard` run in `guard-continuation`. If none applies, `reraise-condition` re-enters
;; `raise-continuation` and raises the condition there.
(define (%guard body handler)
  (define (handle-condition guard-continuation condition)
    ((call/cc
      (lambda (raise-continuation)
        (define (reraise-condition) (raise-continuation (lambda () (raise-continuable condition))))
        (guard-continuation (lambda () (handler condition reraise-condition)))))))
  ((call/cc
    (lambda (guard-continuation)
      (let ((result (with-exception-handler (lambda (condition) (handle-condition guard-continuation condition))
                                            body)))
        (lambda () result))))))

(define (%report-uncaught-exception condition)
  (%end-input)
  (%c-call "cutaway_raise_uncaught_error"
           (if (%error-object? condition)
               (%format-error-report condition)
               (string-append "uncaught exception: " (%abbreviate-value condition 'write 400)))))

(define (%format-error-report condition)
  (let ((who (%error-who condition)))
    (apply string-append
           (if who (string-append (%symbol-name who) ": ") "")
           (%error-message condition)
           (map (lambda (irritant) (string-append " " (%abbreviate-value irritant 'write 400)))
                (%error-irritants condition)))))
