;;; `eval` and `load`: an interpreter that shares its global variables with compiled code.
;;;
;;;     form --eval-macros--> core form --eval-forms--> node --eval-nodes--> value

(define eval
  (case-lambda
    ((form) (%eval-forms (list form) %interaction-environment))
    ((form environment) (%eval-forms (list form) (%check-environment environment 'eval)))))

;; The entry point of `--engine interp`.
(define (%interpret forms)
  (%eval-forms forms %interaction-environment))

;; Compiled code calls this with the name and the transformer of each top-level macro.
(define (%define-macro parts)
  (%refill-expansion-budget!)
  (let ((parts (%restore-aliases parts)))
    (%set-user-keyword! (%get-base-name (car parts)) (%parse-macro (cadr parts) %interaction-environment))
    (%unspecified)))

;; The compiler writes an alias as #(<unspecified> number name).
(define (%restore-aliases datum)
  (define aliases (make-eqv-hashtable))
  (define (intern-alias number name)
    (if (not (hashtable-contains? aliases number))
        (hashtable-set! aliases number (%make-alias name %interaction-environment)))
    (hashtable-ref aliases number #f))
  (let restore-datum ((x datum))
    (cond ((pair? x) (cons (restore-datum (car x)) (restore-datum (cdr x))))
          ((not (vector? x)) x)
          ((and (= (vector-length x) 3) (%unspecified? (vector-ref x 0)))
           (intern-alias (vector-ref x 1) (vector-ref x 2)))
          (else (vector-map restore-datum x)))))

(define %loads-in-progress (make-parameter 0))

(define load
  (case-lambda
    ((path) (load path %interaction-environment))
    ((path environment)
     (%expect 'load string? path)
     (%check-environment environment 'load)
     (if (= (%loads-in-progress) 1000) (%raise-error 'load "files load one another 1000 deep; does one load itself?"))
     (parameterize ((%loads-in-progress (+ (%loads-in-progress) 1)))
       (%eval-forms (call-with-port (%open-input-file 'load path) %read-all-forms) environment)))))

(define (%read-all-forms port)
  (let loop ((forms '()))
    (let ((form (read port)))
      (if (eof-object? form) (reverse forms) (loop (cons form forms))))))

;;; The top level. Each form runs before the next is expanded, and the last is in tail position.

(define (%eval-forms forms environment)
  (%run-in-sequence (lambda (form)
                      (if (%circular-code? form #f 1) (%raise-syntax-error "a form cannot be a circular list:" form))
                      (%refill-expansion-budget!)
                      (%eval-top-level form environment))
                    forms))

;; Only a literal may be cyclic. The algorithm is that of `%cyclic?`.
(define (%circular-code? form marker depth)
  (and (pair? form)
       (not (and (eq? (car form) 'quote) (pair? (cdr form)) (null? (cddr form))))
       (or (eq? form marker)
           (let ((marker (if (eq? (%fxand depth (%fx- depth 1)) 0) form marker))
                 (depth (%fx+ depth 1)))
             (or (%circular-code? (car form) marker depth) (%circular-code? (cdr form) marker depth))))))

(define (%run-in-sequence run-form forms)
  (cond ((null? forms) (%unspecified))
        ((null? (cdr forms)) (run-form (car forms)))
        (else (run-form (car forms)) (%run-in-sequence run-form (cdr forms)))))

(define (%eval-top-level form environment)
  (let ((keyword (%resolve-form-keyword form environment)))
    (cond ((%macro? keyword) (%eval-top-level (%expand-macro keyword form environment) environment))
          ((%core-form-named? keyword 'begin)
           (%check-operand-count form 0 #f "(begin form ...)")
           (%run-in-sequence (lambda (form) (%eval-top-level form environment)) (cdr form)))
          ((%core-form-named? keyword 'define) (%eval-definition form (%check-mutable-environment environment form)))
          ((%core-form-named? keyword 'define-syntax)
           (%set-user-keyword! (%get-base-name (%parse-keyword-definition form))
                               (%parse-macro (caddr form) (%check-mutable-environment environment form)))
           (%unspecified))
          ((%core-form-named? keyword 'import)
           (%check-operand-count form 0 #f "(import library ...)")
           (for-each %check-library (%strip-aliases (cdr form)))
           (%unspecified))
          (else ((%analyze-form form environment) #f)))))

(define (%eval-definition form environment)
  (let-values (((identifier value) (%parse-definition form)))
    (if (and (%alias? identifier) (eq? (%alias-scope identifier) %library-environment))
        (%rename-private-alias! identifier))
    (let ((name (%get-base-name identifier)))
      (if (%find-top-level-keyword name environment) (%set-user-keyword! name #f))
      ((%make-define-global-node name (%analyze-named-form value environment name)) #f))))

;; A top-level variable that a library macro introduces gets a fresh name, distinct from those that the compiler
;; generates.
(define %private-count 0)

(define (%rename-private-alias! alias)
  (set! %private-count (+ %private-count 1))
  (%set-alias-scope! alias %interaction-environment)
  (%set-alias-name! alias (string->symbol (string-append "%" (symbol->string (%get-base-name alias))
                                                         ".eval." (number->string %private-count)))))

(define (%check-mutable-environment environment form)
  (if (eq? environment %interaction-environment)
      environment
      (%raise-syntax-error "this environment cannot be changed:" form)))

;;; Environments

(define (%check-environment x who)
  (if (%environment? x) x (%wrong-type who x 'environment)))

(define (interaction-environment) %interaction-environment)

(define (scheme-report-environment version)
  (%make-report-environment version 'report 'scheme-report-environment))

(define (null-environment version)
  (%make-report-environment version 'null 'null-environment))

(define (%make-report-environment version kind who)
  (if (eq? version 5)
      (%make-environment kind)
      (%raise-error who "knows only version 5, not " (%format-briefly version))))

;; The library is not partitioned, so importing any part of it imports all of it.
(define (environment . libraries)
  (for-each %check-library libraries)
  (%make-environment 'report))

(define (%check-library name)
  (case (and (pair? name) (car name))
    ((scheme srfi rnrs) #t)
    ((only except) (%check-library (and (pair? (cdr name)) (cadr name))))
    (else (%raise-syntax-error "only standard libraries can be imported, and under their own names:" name))))
