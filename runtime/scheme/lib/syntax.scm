;;; The derived forms: every form outside the core language, defined as a macro over the core forms.
;;;
;;; The compiler's expander and `eval` both read these. A recursive rule passes the rest of its form as a tail,
;;; `(and . rest)`, which is shared rather than copied, so a long form expands in linear time. A variable that
;;; one of these macros defines is invisible to the user, even at the top level.

;;; Conditionals

(define-syntax and
  (syntax-rules ()
    ((_) #t)
    ((_ last) last)
    ((_ first . rest) (if first (and . rest) #f))))

(define-syntax or
  (syntax-rules ()
    ((_) #f)
    ((_ last) last)
    ((_ first . rest) (let ((t first)) (if t t (or . rest))))))

(define-syntax when
  (syntax-rules ()
    ((_ test first . rest) (if test (let () first . rest)))
    ((_ . _) (syntax-error "`when` is written (when test expression ...)"))))

(define-syntax unless
  (syntax-rules ()
    ((_ test first . rest) (if test (begin) (let () first . rest)))
    ((_ . _) (syntax-error "`unless` is written (unless test expression ...)"))))

(define-syntax cond
  (syntax-rules (else =>)
    ((_) (begin))
    ((_ (else first . more)) (let () first . more))
    ((_ (else . _) next . _) (syntax-error "no clause can follow `else`" next))
    ((_ (test) . rest) (or test (cond . rest)))
    ((_ (test => receiver) . rest) (let ((t test)) (if t (receiver t) (cond . rest))))
    ((_ (test . body) . rest) (if test (let () . body) (cond . rest)))
    ((_ clause . _) (syntax-error "a clause of `cond` is written (test expression ...)" clause))))

(define-syntax case
  (syntax-rules ()
    ((_ value . clauses) (let ((key value)) (%case key . clauses)))
    ((_ . _) (syntax-error "`case` is written (case key ((datum ...) expression ...) ...)"))))

(define-syntax %case
  (syntax-rules (else =>)
    ((_ key) (begin))
    ((_ key (else => receiver)) (receiver key))
    ((_ key (else first . more)) (let () first . more))
    ((_ key (else . _) next . _) (syntax-error "no clause can follow `else`" next))
    ((_ key ((datum ...) => receiver) . rest)
     (if (%one-of? key datum ...) (receiver key) (%case key . rest)))
    ((_ key ((datum ...) first . more) . rest)
     (if (%one-of? key datum ...) (let () first . more) (%case key . rest)))
    ((_ key clause . _)
     (syntax-error "a clause of `case` is written ((datum ...) expression ...)" clause))))

(define-syntax %one-of?
  (syntax-rules ()
    ((_ key) #f)
    ((_ key datum) (eqv? key 'datum))
    ((_ key datum . rest) (if (eqv? key 'datum) #t (%one-of? key . rest)))))

;;; Binding and iteration

(define-syntax let*
  (syntax-rules ()
    ((_ () first . more) (let () first . more))
    ((_ ((name value)) first . more) (let ((name value)) first . more))
    ((_ ((name value) . rest) first . more) (let ((name value)) (let* rest first . more)))
    ((_ . _) (syntax-error "`let*` is written (let* ((name value) ...) body ...)"))))

;; A correct program cannot distinguish the two. The compiler's expander has its own `letrec`, for better
;; diagnostics.
(define-syntax letrec
  (syntax-rules ()
    ((_ bindings . body) (letrec* bindings . body))))

(define-syntax do
  (syntax-rules ()
    ((_ ((name start . step) ...) (test . results) command ...)
     (let loop ((name start) ...)
       (if test
           (begin . results)
           (begin command ... (loop (%do-step name . step) ...)))))
    ((_ . _) (syntax-error "`do` is written (do ((name start step) ...) (test result ...) command ...)"))))

(define-syntax %do-step
  (syntax-rules ()
    ((_ name) name)
    ((_ name step) step)
    ((_ name step extra . _) (syntax-error "a variable of `do` has only a start and a step" extra))))

;;; Multiple values

(define-syntax let*-values
  (syntax-rules ()
    ((_ () first . more) (let () first . more))
    ((_ ((formals producer) . rest) first . more)
     (call-with-values (lambda () producer) (lambda formals (let*-values rest first . more))))
    ((_ . _) (syntax-error "`let*-values` is written (let*-values (((name ...) value) ...) body ...)"))))

;; The later producers are wrapped in thunks before the first names are bound, so those names are not in their
;; scope.
(define-syntax let-values
  (syntax-rules ()
    ((_ () first . more) (let () first . more))
    ((_ ((formals producer)) first . more)
     (call-with-values (lambda () producer) (lambda formals first . more)))
    ((_ ((formals producer) ...) first . more) (%let-values ((formals producer) ...) () first . more))
    ((_ . _) (syntax-error "`let-values` is written (let-values (((name ...) value) ...) body ...)"))))

(define-syntax %let-values
  (syntax-rules ()
    ((_ () bindings . body) (let*-values bindings . body))
    ((_ ((formals producer) . rest) (binding ...) . body)
     (let ((produce (lambda () producer)))
       (%let-values rest (binding ... (formals (produce))) . body)))))

(define-syntax define-values
  (syntax-rules ()
    ((_ formals producer) (%define-values formals () formals producer))
    ((_ . _) (syntax-error "`define-values` is written (define-values (name ...) value)"))))

;; Collects the names. The producer runs before any of them is defined, since it may use their old values.
(define-syntax %define-values
  (syntax-rules ()
    ((_ () (name ...) formals producer)
     (begin (define results (call-with-values (lambda () producer) (lambda formals (list name ...))))
            (define name (let ((first (car results))) (set! results (cdr results)) first))
            ...))
    ((_ (next . rest) (name ...) formals producer) (%define-values rest (name ... next) formals producer))
    ((_ last (name ...) formals producer) (%define-values () (name ... last) formals producer))))

;;; Quasiquote. The compiler's expander has its own, which compiles the constant parts to literals.

(define-syntax quasiquote
  (syntax-rules ()
    ((_ template) (%quasiquote template))))

;; `level` holds one `#t` for each enclosing quasiquote other than the outermost.
(define-syntax %quasiquote
  (syntax-rules (quasiquote unquote unquote-splicing)
    ((_ (unquote value)) value)
    ((_ (unquote inner) #t . level) (cons 'unquote (%quasiquote (inner) . level)))
    ((_ (unquote-splicing value)) (syntax-error "`,@` can only splice into a list or a vector"))
    ((_ (unquote-splicing inner) #t . level) (cons 'unquote-splicing (%quasiquote (inner) . level)))
    ((_ (quasiquote inner) . level) (cons 'quasiquote (%quasiquote (inner) #t . level)))
    ((_ ((unquote-splicing value))) value)
    ((_ ((unquote-splicing value) . rest)) (append value (%quasiquote rest)))
    ((_ (first . rest) . level) (cons (%quasiquote first . level) (%quasiquote rest . level)))
    ((_ #(element ...) . level) (list->vector (%quasiquote (element ...) . level)))
    ((_ atom . level) 'atom)))

;;; Promises, parameters and exceptions

(define-syntax delay-force
  (syntax-rules ()
    ((_ promise) (%make-promise 'chained (lambda () promise)))))

(define-syntax delay
  (syntax-rules ()
    ((_ value) (%make-promise 'delayed (lambda () value)))))

(define-syntax cons-stream
  (syntax-rules ()
    ((_ first rest) (cons first (delay rest)))))

(define-syntax parameterize
  (syntax-rules ()
    ((_ ((parameter value) ...) first . more)
     (%parameterize (list parameter ...) (list value ...) (lambda () first . more)))
    ((_ . _) (syntax-error "`parameterize` is written (parameterize ((parameter value) ...) body ...)"))))

(define-syntax guard
  (syntax-rules (else)
    ((_ (name clause ... (else . result)) first . more)
     (%guard (lambda () first . more) (lambda (name raise-again) (cond clause ... (else . result)))))
    ((_ (name clause ...) first . more)
     (%guard (lambda () first . more) (lambda (name raise-again) (cond clause ... (else (raise-again))))))
    ((_ . _) (syntax-error "`guard` is written (guard (name (test expression ...) ...) body ...)"))))

;;; Records. Each procedure is small and has a constant field index, so that the optimizer can inline it.

;; The procedures refer to `descriptor`, since the user may redefine the type's name. The `let`s only make the
;; expander check that `type` and the fields are identifiers.
(define-syntax define-record-type
  (syntax-rules ()
    ((_ type constructor predicate (field . procedures) ...)
     (begin (define descriptor
              (%make-record-type (let ((type #f)) 'type) (let ((field #f) ...) '(field ...))))
            (define type descriptor)
            (%define-constructor descriptor constructor field ...)
            (%define-predicate descriptor predicate)
            (%define-fields descriptor type 0 (field . procedures) ...)))
    ((_ . _)
     (syntax-error
      "`define-record-type` is written (define-record-type name (constructor field ...) predicate (field accessor modifier) ...)"))))

;; A field is initialized from the parameter of the same name, or else to #f.
(define-syntax %define-constructor
  (syntax-rules ()
    ((_ descriptor #f . fields) (begin))
    ((_ descriptor (name parameter ...) field ...)
     (define (name parameter ...)
       (let-syntax ((initial (syntax-rules (parameter ...) ((_ parameter) parameter) ... ((_ other) #f)))
                    (check (syntax-rules (field ...)
                             ((_ field) (begin)) ...
                             ((_ other) (syntax-error "this parameter is not one of the fields" other)))))
         (check parameter) ...
         (%record descriptor (initial field) ...))))
    ((_ descriptor name field ...) (%define-constructor descriptor (name field ...) field ...))))

(define-syntax %define-predicate
  (syntax-rules ()
    ((_ descriptor #f) (begin))
    ((_ descriptor name) (define (name object) (%record-of? object descriptor)))))

(define-syntax %define-fields
  (syntax-rules ()
    ((_ descriptor type index) (begin))
    ((_ descriptor type index (field) . rest) (%define-fields descriptor type (%fx+ index 1) . rest))
    ((_ descriptor type index (field accessor) . rest)
     (begin (define (accessor record)
              (if (%record-of? record descriptor)
                  (%record-ref record index)
                  (%wrong-type 'accessor record 'type)))
            (%define-fields descriptor type (%fx+ index 1) . rest)))
    ((_ descriptor type index (field accessor modifier) . rest)
     (begin (define (modifier record value)
              (if (%record-of? record descriptor)
                  (%record-set! record index value)
                  (%wrong-type 'modifier record 'type)))
            (%define-fields descriptor type index (field accessor) . rest)))
    ((_ descriptor type index field . _)
     (syntax-error "a field is written (name accessor) or (name accessor modifier)" field))))
