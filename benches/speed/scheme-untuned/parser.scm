; Parser combinators that return multiple values, reading arithmetic.
; size: 3500

(define (satisfying wanted?)
  (lambda (input)
    (if (and (pair? input) (wanted? (car input))) (values (car input) (cdr input)) (values #f input))))

(define (literal c) (satisfying (lambda (found) (char=? found c))))
(define (yield value) (lambda (input) (values value input)))

(define (then parser continue)
  (lambda (input)
    (let-values (((value rest) (parser input)))
      (if value ((continue value) rest) (values #f input)))))

(define (either . parsers)
  (lambda (input)
    (let try ((parsers parsers))
      (if (null? parsers)
          (values #f input)
          (let-values (((value rest) ((car parsers) input)))
            (if value (values value rest) (try (cdr parsers))))))))

(define (chain operand sign combine)
  (define (more left)
    (either (then (literal sign) (lambda (ignored) (then operand (lambda (right) (more (combine left right))))))
            (yield left)))
  (then operand more))

(define digit (then (satisfying char-numeric?) (lambda (c) (yield (- (char->integer c) 48)))))
(define factor
  (either digit
          (then (literal #\()
                (lambda (open) (then sum (lambda (value) (then (literal #\)) (lambda (close) (yield value)))))))))
(define sum (chain (chain factor #\* (lambda (a b) (modulo (* a b) 1009))) #\+ +))

(define (text depth)
  (if (= depth 0) "7" (let ((inner (text (- depth 1)))) (string-append "(" inner "+3*" inner ")*2+1"))))

(define input (string->list (text 8)))
(display (do ((n (read) (- n 1))
              (total 0 (+ total (call-with-values (lambda () (sum input)) (lambda (value rest) value)))))
             ((= n 0) total)))
