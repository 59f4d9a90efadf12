;;; The core forms of `eval`: each analyzer translates a form, in its scope, to a node. Every other form is a
;;; macro in syntax.scm, which the compiler also uses. `or` and `let*` are core forms here, because as macros
;;; they would add a level of nesting for each operand.

(define (%list-core-forms)
  (list (cons 'quote %analyze-quote)
        (cons 'if %analyze-if)
        (cons 'or %analyze-or)
        (cons 'set! %analyze-set!)
        (cons 'lambda %analyze-lambda)
        (cons 'case-lambda %analyze-case-lambda)
        (cons 'begin %analyze-begin)
        (cons 'let %analyze-let)
        (cons 'let* %analyze-let*)
        (cons 'letrec* %analyze-letrec*)
        (cons 'let-syntax %analyze-let-syntax)
        (cons 'letrec-syntax %analyze-letrec-syntax)
        (cons 'syntax-error %analyze-syntax-error)
        (cons 'define %reject-misplaced-form)
        (cons 'define-syntax %reject-misplaced-form)
        (cons 'syntax-rules %reject-misplaced-form)
        (cons 'import %reject-misplaced-form)))

(define (%core-form-named? denotation name)
  (and (%core-form? denotation) (eq? (%core-form-name denotation) name)))

;; Returns the denotation of the identifier at the head of `form`, or #f.
(define (%resolve-form-keyword form scope)
  (and (pair? form) (%identifier? (car form)) (%resolve-identifier (car form) scope)))

(define (%analyze-form form scope)
  (cond ((%identifier? form) (%analyze-variable form scope))
        ((pair? form)
         (let ((keyword (%resolve-form-keyword form scope)))
           (cond ((%macro? keyword) (%analyze-form (%expand-macro keyword form scope) scope))
                 ((%core-form? keyword) ((%core-form-analyzer keyword) form scope))
                 (else (%analyze-call form keyword scope)))))
        (else (%make-constant-node (%strip-aliases form)))))

;; If `form` expands to a lambda, error messages refer to that procedure as `name`.
(define (%analyze-named-form form scope name)
  (let ((node (%analyze-form form scope)))
    (when (%last-lambda? node) (%set-clause-name! (cadr %last-lambda) (%get-base-name name)))
    node))

(define (%analyze-forms forms scope)
  (map (lambda (form) (%analyze-form form scope)) forms))

;; Checks that `form` is a list of a keyword and `min-count` to `max-count` operands. `max-count` is #f for no
;; limit.
(define (%check-operand-count form min-count max-count usage)
  (if (not (and (list? form) (<= min-count (length (cdr form)) (or max-count (length form)))))
      (%raise-malformed-form form usage)))

(define (%raise-malformed-form form usage)
  (%raise-syntax-error (string-append "expected " usage ", but found") form))

;;; Variables and calls

(define (%resolve-variable identifier scope)
  (let ((denotation (%resolve-identifier identifier scope)))
    (if (or (%local? denotation) (%global? denotation))
        denotation
        (%raise-syntax-error "a keyword cannot be used as a variable:" identifier))))

(define (%mutable-global? denotation)
  (and (%global? denotation) (eq? (%global-environment denotation) %interaction-environment)))

(define (%analyze-variable identifier scope)
  (let ((denotation (%resolve-variable identifier scope)) (name (%get-base-name identifier)))
    (cond ((%mutable-global? denotation) (%make-global-node name))
          ((%global? denotation) (%make-library-node name (%environment-kind (%global-environment denotation))))
          ((%local-recursive? denotation)
           (%make-recursive-local-node (%count-frames-to scope denotation) (%local-index denotation) name))
          (else (%make-local-node (%count-frames-to scope denotation) (%local-index denotation))))))

(define (%make-library-node name kind)
  (if (or (%unbound? (%library-value name))
          (eq? kind 'null)
          (and (eq? kind 'report) (eq? (string-ref (symbol->string name) 0) #\%)))
      (lambda (frame) (%unbound-variable name))
      (%make-constant-node (%library-value name))))

(define (%analyze-call form keyword scope)
  (%check-operand-count form 0 #f "(procedure argument ...)")
  (if (%mutable-global? keyword)
      (%make-global-call-node (%global-name keyword) (%analyze-forms (cdr form) scope))
      (%make-call-node (%analyze-form (car form) scope) (%analyze-forms (cdr form) scope))))

(define (%analyze-set! form scope)
  (%check-operand-count form 2 2 "(set! name value)")
  (if (not (%identifier? (cadr form))) (%raise-malformed-form form "(set! name value)"))
  (let ((denotation (%resolve-variable (cadr form) scope))
        (value (%analyze-named-form (caddr form) scope (cadr form))))
    (cond ((%local? denotation)
           (%set-local-assigned! denotation #t)
           (%make-set-local-node (%count-frames-to scope denotation) (%local-index denotation) value))
          ((%mutable-global? denotation) (%make-set-global-node (%global-name denotation) value))
          (else (%raise-syntax-error "this environment cannot be changed:" form)))))

;;; Simple forms

(define (%analyze-quote form scope)
  (%check-operand-count form 1 1 "(quote datum)")
  (%make-constant-node (%strip-aliases (cadr form))))

(define (%analyze-if form scope)
  (%check-operand-count form 2 3 "(if test consequent [alternative])")
  (%make-if-node (%analyze-form (cadr form) scope)
                 (%analyze-form (caddr form) scope)
                 (if (null? (cdddr form)) (%make-constant-node (%unspecified)) (%analyze-form (cadddr form) scope))))

(define (%analyze-or form scope)
  (%check-operand-count form 0 #f "(or expression ...)")
  (if (null? (cdr form)) (%make-constant-node #f) (%make-or-node (%analyze-forms (cdr form) scope))))

(define (%analyze-begin form scope)
  (%check-operand-count form 0 #f "(begin expression ...)")
  (if (null? (cdr form))
      (%make-constant-node (%unspecified))
      (%make-sequence-node (%analyze-forms (cdr form) scope))))

(define (%analyze-syntax-error form scope)
  (%check-operand-count form 1 #f "(syntax-error message form ...)")
  (if (not (string? (cadr form))) (%raise-malformed-form form "(syntax-error message form ...)"))
  (apply %raise-syntax-error (cdr form)))

(define (%reject-misplaced-form form scope)
  (%raise-syntax-error "expected an expression, but found" form))

;;; Procedures and local variables

(define (%analyze-lambda form scope)
  (%check-operand-count form 2 #f "(lambda parameters body ...)")
  (%make-lambda-node (list (%analyze-clause (cadr form) (cddr form) scope))))

;; The node and the clauses of the `lambda` or `case-lambda` whose analysis finished last. A form expands to a
;; lambda if and only if its analysis returns that node.
(define %last-lambda '(#f))

(define (%last-lambda? node) (eq? node (car %last-lambda)))

(define (%make-lambda-node clauses)
  (set! %last-lambda (cons (%make-procedure-node clauses) clauses))
  (car %last-lambda))

(define (%analyze-case-lambda form scope)
  (define usage "(case-lambda (parameters body ...) ...)")
  (%check-operand-count form 0 #f usage)
  (if (null? (cdr form))
      (%make-constant-node %without-clauses)
      (%make-lambda-node (map (lambda (clause)
                                (if (not (pair? clause)) (%raise-malformed-form form usage))
                                (%check-operand-count clause 1 #f "(parameters body ...)")
                                (%analyze-clause (car clause) (cdr clause) scope))
                              (cdr form)))))

(define (%analyze-clause parameters body outer)
  (let ((scope (%make-inner-scope outer)))
    (%set-scope-procedure! scope #t)
    (let bind-parameters ((rest parameters) (required 0))
      (cond ((pair? rest)
             (%bind-variable! scope (car rest) #f)
             (bind-parameters (cdr rest) (+ required 1)))
            (else
             (if (not (null? rest)) (%bind-variable! scope rest #f))
             (%make-clause required (not (null? rest)) (%analyze-body body scope)))))))

;; The bindings of a form like (let ((name value) ...) body ...).
(define (%parse-bindings form)
  (define (binding? x) (and (list? x) (= (length x) 2)))
  (if (and (list? form) (> (length form) 2) (list? (cadr form)) (%every? binding? (cadr form)))
      (cadr form)
      (%raise-syntax-error "expected bindings like ((name value) ...) and a body, but found" form)))

(define (%analyze-let form outer)
  (if (and (pair? (cdr form)) (%identifier? (cadr form)))
      (%analyze-named-let (cadr form) (%parse-bindings (cdr form)) (cdddr form) outer)
      (let ((bindings (%parse-bindings form)) (scope (%make-inner-scope outer)))
        (for-each (lambda (binding) (%bind-variable! scope (car binding) #f)) bindings)
        (%make-let-node (map (lambda (binding) (%analyze-named-form (cadr binding) outer (car binding))) bindings)
                        (%analyze-body (cddr form) scope)))))

(define (%analyze-let* form outer)
  (let analyze-bindings ((bindings (%parse-bindings form)) (outer outer) (scope (%make-inner-scope outer)))
    (if (null? bindings)
        (%analyze-body (cddr form) outer)
        (let ((value (%analyze-named-form (cadar bindings) outer (caar bindings))))
          (%bind-variable! scope (caar bindings) #f)
          (%make-let-node (list value) (analyze-bindings (cdr bindings) scope (%make-next-scope scope)))))))

(define (%analyze-named-let name bindings body outer)
  (let* ((scope (%make-inner-scope outer))
         (index (%bind-variable! scope name #f))
         (clause (%analyze-clause (map car bindings) body scope))
         (procedure (%make-procedure-node (list clause)))
         (initializer (%make-sequence-node (list (%make-set-local-node 0 index procedure)
                                                 (%make-local-node 0 index)))))
    (%set-clause-name! clause (%get-base-name name))
    (%make-call-node (%make-recursive-frame-node 1 initializer) (%analyze-forms (map cadr bindings) outer))))

(define (%analyze-letrec* form outer)
  (let* ((scope (%make-inner-scope outer))
         (steps (map (lambda (binding) (%define-local! (car binding) (cadr binding) scope)) (%parse-bindings form))))
    (%analyze-steps (append steps (list (lambda () (%analyze-body (cddr form) scope)))) scope)))

(define (%analyze-let-syntax form outer)
  (%analyze-macro-bindings form (%make-inner-scope outer) outer))

(define (%analyze-letrec-syntax form outer)
  (let ((scope (%make-inner-scope outer)))
    (%analyze-macro-bindings form scope scope)))

(define (%analyze-macro-bindings form scope macro-scope)
  (for-each (lambda (binding) (%bind-identifier! scope (car binding) (%parse-macro (cadr binding) macro-scope)))
            (%parse-bindings form))
  (%analyze-body (cddr form) scope))

;;; Bodies. All definitions must be known before any expression is analyzed, so a first pass only binds names,
;;; and creates a step for each form: a thunk that returns its node. A step that defines a variable as a lambda
;;; returns a pair of that variable and the node.

(define (%analyze-body body outer)
  (let ((scope (%make-inner-scope outer)))
    (let scan-forms ((forms body) (steps '()) (has-value? #f))
      (if (null? forms)
          (if has-value?
              (%analyze-steps (reverse steps) scope)
              (%raise-syntax-error "a body must end with an expression:" body))
          (let* ((form (car forms)) (keyword (%resolve-form-keyword form scope)))
            (cond ((%macro? keyword)
                   (scan-forms (cons (%expand-macro keyword form scope) (cdr forms)) steps has-value?))
                  ((%core-form-named? keyword 'begin)
                   (%check-operand-count form 0 #f "(begin form ...)")
                   (scan-forms (append (cdr form) (cdr forms)) steps (or has-value? (null? (cdr form)))))
                  ((%core-form-named? keyword 'define)
                   (let-values (((name value) (%parse-definition form)))
                     (scan-forms (cdr forms) (cons (%define-local! name value scope) steps) #f)))
                  ((%core-form-named? keyword 'define-syntax)
                   (%bind-identifier! scope (%parse-keyword-definition form) (%parse-macro (caddr form) scope))
                   (scan-forms (cdr forms) steps #f))
                  (else (scan-forms (cdr forms) (cons (lambda () (%analyze-form form scope)) steps) #t))))))))

(define (%define-local! name value scope)
  (let ((index (%bind-variable! scope name #t)))
    (lambda ()
      (let* ((value-node (%analyze-named-form value scope name))
             (node (%make-set-local-node 0 index value-node)))
        (if (%last-lambda? value-node) (cons (%resolve-identifier name scope) node) node)))))

;; As in compiled code, a lambda whose variable is never assigned is defined before any other step runs.
(define (%analyze-steps steps scope)
  (define (hoisted? result) (and (pair? result) (not (%local-assigned? (car result)))))
  (define (get-node result) (if (pair? result) (cdr result) result))
  (if (null? steps)
      (%make-constant-node (%unspecified))
      (let* ((results (map (lambda (step) (step)) steps))
             (ordered (append (filter hoisted? results) (filter (lambda (result) (not (hoisted? result))) results))))
        (%make-recursive-frame-node (%scope-size scope) (%make-sequence-node (map get-node ordered))))))

;; The name and the expression of (define name value), (define name) or (define (name . parameters) body ...).
(define (%parse-definition form)
  (define usage "(define name value) or (define (name parameter ...) body ...)")
  (%check-operand-count form 1 #f usage)
  (let ((target (cadr form)) (rest (cddr form)))
    (cond ((and (pair? target) (%identifier? (car target)) (pair? rest))
           (values (car target) (cons (%make-alias 'lambda %library-environment) (cons (cdr target) rest))))
          ((not (%identifier? target)) (%raise-malformed-form form usage))
          ((null? rest) (values target (%unspecified)))
          ((null? (cdr rest)) (values target (car rest)))
          (else (%raise-malformed-form form usage)))))

(define (%parse-keyword-definition form)
  (%check-operand-count form 2 2 "(define-syntax name (syntax-rules ...))")
  (if (%identifier? (cadr form)) (cadr form) (%raise-malformed-form form "(define-syntax name (syntax-rules ...))")))
