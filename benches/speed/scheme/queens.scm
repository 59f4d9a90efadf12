; Lists: counts the solutions of the n queens problem.
; size: 13

(define (interval low high)
  (if (> low high) '() (cons low (interval (+ low 1) high))))

(define (safe? row distance placed)
  (or (null? placed)
      (and (not (= (car placed) (+ row distance)))
           (not (= (car placed) (- row distance)))
           (safe? row (+ distance 1) (cdr placed)))))

(define (solutions untried passed placed)
  (cond ((pair? untried)
         (+ (if (safe? (car untried) 1 placed)
                (solutions (append (cdr untried) passed) '() (cons (car untried) placed))
                0)
            (solutions (cdr untried) (cons (car untried) passed) placed)))
        ((null? passed) 1)
        (else 0)))

(display (solutions (interval 1 (read)) '() '()))
