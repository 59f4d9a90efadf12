;;; A Scheme evaluator in Scheme, small enough to run itself.
;;;
;;; An environment is a list of frames, and a frame is a pair whose cdr lists (name . value).
;;; The evaluator is written once, as data. It runs first in `eval`, and then in itself.

(define evaluator
  '(let ()
     (define (binding name environment)
       (cond ((null? environment) (error "unbound variable:" name))
             ((assq name (cdar environment)) => (lambda (found) found))
             (else (binding name (cdr environment)))))

     (define (extend names arguments environment)
       (cons (cons 'frame (map cons names arguments)) environment))

     (define (evaluate form environment)
       (cond ((symbol? form) (cdr (binding form environment)))
             ((not (pair? form)) form)
             ((assq (car form) special-forms) => (lambda (row) ((cdr row) (cdr form) environment)))
             (else (apply (evaluate (car form) environment) (evaluate-each (cdr form) environment)))))

     (define (evaluate-each forms environment)
       (map (lambda (form) (evaluate form environment)) forms))

     ;; The last form is in tail position here, so it is in the evaluated program too.
     (define (evaluate-body forms environment)
       (cond ((null? (cdr forms)) (evaluate (car forms) environment))
             (else (evaluate (car forms) environment)
                   (evaluate-body (cdr forms) environment))))

     (define (evaluate-lambda parts environment)
       (lambda arguments
         (evaluate-body (cdr parts)
                        (if (symbol? (car parts))
                            (extend (list (car parts)) (list arguments) environment)
                            (extend (car parts) arguments environment)))))

     (define (evaluate-if parts environment)
       (evaluate (if (evaluate (car parts) environment) (cadr parts) (caddr parts)) environment))

     (define (evaluate-cond clauses environment)
       (let ((test (if (eq? (caar clauses) 'else) #t (evaluate (caar clauses) environment))))
         (cond ((not test) (evaluate-cond (cdr clauses) environment))
               ((eq? (cadar clauses) '=>) ((evaluate (caddar clauses) environment) test))
               (else (evaluate-body (cdar clauses) environment)))))

     (define (evaluate-let parts environment)
       (evaluate-body (cdr parts)
                      (extend (map car (car parts)) (evaluate-each (map cadr (car parts)) environment) environment)))

     (define (evaluate-define parts environment)
       (let ((entry (if (pair? (car parts))
                        (cons (caar parts) (evaluate-lambda (cons (cdar parts) (cdr parts)) environment))
                        (cons (car parts) (evaluate (cadr parts) environment)))))
         (set-cdr! (car environment) (cons entry (cdar environment)))))

     (define (evaluate-set! parts environment)
       (set-cdr! (binding (car parts) environment) (evaluate (cadr parts) environment)))

     (define special-forms
       (list (cons 'quote (lambda (parts environment) (car parts)))
             (cons 'lambda evaluate-lambda)
             (cons 'if evaluate-if)
             (cons 'cond evaluate-cond)
             (cons 'let evaluate-let)
             (cons 'define evaluate-define)
             (cons 'set! evaluate-set!)
             (cons 'begin evaluate-body)))

     (lambda (form primitives)
       (evaluate form (list (cons 'frame primitives))))))

(define primitives
  (map (lambda (name) (cons name (eval name (interaction-environment))))
       '(+ - * = < eq? not null? pair? symbol? cons list car cdr caar cadr cdar cadar caddr caddar
         set-cdr! assq map apply error)))

(define program
  '(begin
     (define calls 0)
     (define (factorial n)
       (set! calls (+ calls 1))
       (if (= n 0) 1 (* n (factorial (- n 1)))))
     (let ((result (factorial 25)))
       (list result calls))))

(define first-level (eval evaluator (interaction-environment)))
(define second-level (first-level evaluator primitives))

(write (first-level program primitives))    ; prints: (15511210043330985984000000 26)
(newline)
(second-level program primitives)           ; prints: (15511210043330985984000000 26)
