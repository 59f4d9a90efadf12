; Compiles one Scheme program for Chez as a whole: every definition is local to one body.
; Usage: chezscheme --script chez.ss SOURCE OBJECT

; Chez has only the records of R6RS, so those of R7RS are translated to them. A constructor must take every field.
(define (translate-record-type form)
  (if (and (pair? form) (eq? (car form) 'define-record-type))
      (apply (lambda (type constructor predicate . fields)
               `(define-record-type (,type ,(car constructor) ,predicate)
                  (sealed #t)
                  (nongenerative)
                  (fields ,@(map (lambda (field) (cons (if (null? (cddr field)) 'immutable 'mutable) field))
                                 fields))))
             (cdr form))
      form))

(define (read-all port)
  (let ((form (read port)))
    (if (eof-object? form) '() (cons form (read-all port)))))

(define (list-defined-names form)
  (if (and (pair? form) (eq? (car form) 'define))
      (list (if (pair? (cadr form)) (caadr form) (cadr form)))
      '()))

(define (built-in? name) (memq name (library-exports '(chezscheme))))

(let ((forms (call-with-input-file (car (command-line-arguments)) read-all)))
  (optimize-level 2)
  (generate-inspector-information #f)
  (compile-to-file
   `((top-level-program
      (import (except (chezscheme) ,@(filter built-in? (apply append (map list-defined-names forms)))))
      ,@(map translate-record-type forms)))
   (cadr (command-line-arguments))))
