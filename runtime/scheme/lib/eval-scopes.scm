;;; Name resolution for `eval`: scopes, and the denotation of an identifier.
;;;
;;; Hygiene is implemented by renaming (Clinger and Rees, "Macros That Work"). A macro replaces each identifier
;;; that it introduces by an alias. A binding of the alias captures only that alias, and a free alias resolves
;;; as its name does in the scope of the macro's definition.

;; The root of every scope chain. `kind` selects where free names are resolved: `interaction` in the global
;; variables, `library` and `report` in the library's, `null` nowhere.
(define-record-type %environment (%make-environment kind) %environment?
  (kind %environment-kind))

;; At run time a scope that has variables is a frame: a vector of the outer frame and their values.
(define-record-type %scope (%make-scope outer environment bindings size depth) %scope?
  (outer %scope-outer)
  (environment %scope-environment)
  (bindings %scope-bindings %set-scope-bindings!)
  (size %scope-size %set-scope-size!)
  (depth %scope-depth)
  (procedure? %scope-procedure? %set-scope-procedure!))

(define-record-type %alias (%make-alias name scope) %alias?
  (name %alias-name %set-alias-name!)
  (scope %alias-scope %set-alias-scope!)
  (bound? %alias-bound? %set-alias-bound!))

;; The denotations of an identifier. A `recursive?` variable can be referenced before it is initialized.
(define-record-type %local (%make-local scope index recursive?) %local?
  (scope %local-scope)
  (index %local-index)
  (recursive? %local-recursive?)
  (assigned? %local-assigned? %set-local-assigned!))

(define-record-type %global (%make-global name environment) %global?
  (name %global-name)
  (environment %global-environment))

(define-record-type %macro (%make-macro ellipsis literals rules scope) %macro?
  (ellipsis %macro-ellipsis)
  (literals %macro-literals)
  (rules %macro-rules)
  (scope %macro-scope))

(define-record-type %core-form (%make-core-form name analyzer) %core-form?
  (name %core-form-name)
  (analyzer %core-form-analyzer))

(define %interaction-environment (%make-environment 'interaction))
(define %library-environment (%make-environment 'library))

(define-inlinable (%identifier? x)
  (or (symbol? x) (%alias? x)))

(define (%get-base-name identifier)
  (if (%alias? identifier) (%get-base-name (%alias-name identifier)) identifier))

(define (%raise-syntax-error message . forms)
  (apply error 'eval message (map %strip-aliases forms)))

;; Returns `datum` with each alias replaced by its base name. A part without aliases is not copied, and may be
;; cyclic.
(define (%strip-aliases datum)
  (define visit-count 0)
  (define visited #f)
  (define (strip-datum x)
    (cond ((%alias? x) (%get-base-name x))
          ((not (or (pair? x) (vector? x))) x)
          ((< visit-count 1000) (set! visit-count (+ visit-count 1)) (strip-children x))
          ((and visited (hashtable-ref visited x #f)))
          (else
           (if (not visited) (set! visited (make-eq-hashtable)))
           (hashtable-set! visited x x)
           (let ((stripped (strip-children x)))
             (hashtable-set! visited x stripped)
             stripped))))
  (define (strip-children x)
    (if (pair? x)
        (let* ((head (strip-datum (car x))) (tail (strip-datum (cdr x))))
          (if (and (eq? head (car x)) (eq? tail (cdr x))) x (cons head tail)))
        (let* ((elements (vector->list x)) (stripped (strip-datum elements)))
          (if (eq? stripped elements) x (list->vector stripped)))))
  (strip-datum datum))

;;; Scopes

(define (%get-environment scope)
  (if (%scope? scope) (%scope-environment scope) scope))

(define (%make-inner-scope outer)
  (let ((depth (if (%scope? outer) (+ (%scope-depth outer) 1) 1)))
    ;; A level of nesting is two scopes: one for parameters, and one for the body's definitions.
    (if (> depth 20002)
        (%raise-syntax-error "the form is nested more than 10000 deep, or a macro expands without end"))
    (%make-scope outer (%get-environment outer) '() 0 depth)))

;; The scope of a later binding of `let*`, which does not count towards the nesting limit.
(define (%make-next-scope previous)
  (%make-scope previous (%scope-environment previous) '() 0 (%scope-depth previous)))

;; The set of symbols that any scope has bound. Most are never bound, and resolving those skips the scope chain.
(define %bound-symbols #f)

(define (%ever-bound? identifier)
  (if (%alias? identifier)
      (%alias-bound? identifier)
      (and %bound-symbols (hashtable-ref %bound-symbols identifier #f))))

(define (%record-binding! identifier)
  (if (not %bound-symbols) (set! %bound-symbols (make-eq-hashtable)))
  (if (%alias? identifier) (%set-alias-bound! identifier #t) (hashtable-set! %bound-symbols identifier #t)))

(define (%bind-identifier! scope identifier denotation)
  (cond ((not (%identifier? identifier)) (%raise-syntax-error "expected a name, but found" identifier))
        ((and (%ever-bound? identifier) (assq identifier (%scope-bindings scope)))
         (%raise-syntax-error "this name is bound twice:" identifier)))
  (%record-binding! identifier)
  (%set-scope-bindings! scope (cons (cons identifier denotation) (%scope-bindings scope))))

;; Returns the new variable's index in the frame.
(define (%bind-variable! scope identifier recursive?)
  (let ((index (+ (%scope-size scope) 1)))
    (%bind-identifier! scope identifier (%make-local scope index recursive?))
    (%set-scope-size! scope index)
    index))

;; Returns the number of frames between `scope` and the one that holds `local`.
(define (%count-frames-to scope local)
  (let loop ((scope scope) (frame-count 0))
    (if (eq? scope (%local-scope local))
        frame-count
        (loop (%scope-outer scope) (if (eq? (%scope-size scope) 0) frame-count (+ frame-count 1))))))

(define (%resolve-identifier identifier use-scope)
  (let loop ((scope (if (%ever-bound? identifier) use-scope (%get-environment use-scope))))
    (cond ((%scope? scope)
           (let ((binding (assq identifier (%scope-bindings scope))))
             (if binding (cdr binding) (loop (%scope-outer scope)))))
          ((%alias? identifier) (%resolve-identifier (%alias-name identifier) (%alias-scope identifier)))
          ((%defined-later? identifier use-scope) (%make-global identifier scope))
          (else (or (%find-top-level-keyword identifier scope) (%make-global identifier scope))))))

(define (%same-denotation? a b)
  (or (eq? a b) (and (%global? a) (%global? b) (eq? (%global-name a) (%global-name b)))))

;;; Keywords at the top level

;; Initialized lazily, so that only a program that calls `eval` pays for it.
(define %library-keywords #f)

(define (%find-library-keyword name)
  (if (not %library-keywords) (%load-library-keywords!))
  (hashtable-ref %library-keywords name #f))

(define (%load-library-keywords!)
  (set! %library-keywords (make-eq-hashtable))
  (for-each (lambda (row) (hashtable-set! %library-keywords (car row) (%make-core-form (car row) (cdr row))))
            (%list-core-forms))
  (for-each (lambda (definition)
              (if (not (memq (cadr definition) '(or let*)))
                  (hashtable-set! %library-keywords (cadr definition)
                                  (%parse-macro (caddr definition) %library-environment))))
            (%library-macros)))

;; Each entry is (name macro . the global's value at the definition), where `macro` is #f if the name has become
;; a variable. An entry is valid while that value is unchanged, so a compiled `define` also invalidates it.
(define %user-keywords '())

(define (%set-user-keyword! name macro)
  (let ((entry (assq name %user-keywords)) (state (cons macro (%symbol-value name))))
    (if entry
        (set-cdr! entry state)
        (set! %user-keywords (cons (cons name state) %user-keywords)))))

;; The library macros whose names an interpreted program later defines as procedures. As in compiled code, the
;; name denotes the procedure inside every procedure body, even one that precedes the definition.
(define %announced-procedures '())

(define (%announce-procedure name)
  (set! %announced-procedures (cons name %announced-procedures)))

(define (%defined-later? name use-scope)
  (and (memq name %announced-procedures)
       (not (assq name %user-keywords))
       (let loop ((scope use-scope))
         (and (%scope? scope) (or (%scope-procedure? scope) (loop (%scope-outer scope)))))))

(define (%find-top-level-keyword name environment)
  (cond ((not (eq? environment %interaction-environment)) (%find-library-keyword name))
        ((assq name %user-keywords)
         => (lambda (entry) (and (eq? (cddr entry) (%symbol-value name)) (cadr entry))))
        (else (and (%unbound? (%symbol-value name)) (%find-library-keyword name)))))
