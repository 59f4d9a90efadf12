; An interpreter: evaluates Fibonacci's function, with environments as lists of frames.
; size: 29

(define (lookup name env)
  (cond ((null? env) (error 'lookup "unbound" name))
        ((assq name (car env)) => cdr)
        (else (lookup name (cdr env)))))

(define (evaluate e env)
  (cond ((symbol? e) (lookup e env))
        ((not (pair? e)) e)
        (else
         (case (car e)
           ((quote) (cadr e))
           ((if) (evaluate (if (evaluate (cadr e) env) (caddr e) (cadddr e)) env))
           ((lambda) (list 'closure (cadr e) (caddr e) env))
           ((letrec)
            (let* ((frame (map (lambda (binding) (cons (car binding) #f)) (cadr e))) (env (cons frame env)))
              (for-each (lambda (cell binding) (set-cdr! cell (evaluate (cadr binding) env))) frame (cadr e))
              (evaluate (caddr e) env)))
           (else (invoke (evaluate (car e) env) (map (lambda (operand) (evaluate operand env)) (cdr e))))))))

(define (invoke f arguments)
  (if (procedure? f)
      (apply f arguments)
      (evaluate (caddr f) (cons (map cons (cadr f) arguments) (cadddr f)))))

(define globals (list (list (cons '* *) (cons '= =) (cons '+ +) (cons '- -) (cons '< <))))

(display (evaluate `(letrec ((fib (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))) (fib ,(read)))
                   globals))
