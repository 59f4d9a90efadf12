; Symbols: differentiates a polynomial.
; size: 1500000

(define (deriv e x)
  (cond ((not (pair? e)) (if (eq? e x) 1 0))
        ((memq (car e) '(+ -)) (cons (car e) (map (lambda (term) (deriv term x)) (cdr e))))
        ((eq? (car e) '*)
         (list '* e (cons '+ (map (lambda (factor) (list '/ (deriv factor x) factor)) (cdr e)))))
        ((eq? (car e) '/)
         `(/ (- (* ,(deriv (cadr e) x) ,(caddr e)) (* ,(cadr e) ,(deriv (caddr e) x)))
             (* ,(caddr e) ,(caddr e))))
        (else (error 'deriv "unknown operator" (car e)))))

(write (do ((n (read) (- n 1))
            (result #f (deriv '(+ (* 7 x x x) (- (* a x x) (/ b x)) (* c x) 4) 'x)))
           ((= n 0) result)))
