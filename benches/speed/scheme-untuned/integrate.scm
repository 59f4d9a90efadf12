; Numerical methods on procedures: Simpson's rule, Newton's method and fixed points.
; size: 700000

(define (sum term a next b)
  (let loop ((a a) (total 0))
    (if (> a b) total (loop (next a) (+ total (term a))))))

(define (simpson f a b n)
  (define h (/ (- b a) n))
  (define (term k) (* (cond ((or (= k 0) (= k n)) 1) ((odd? k) 4) (else 2)) (f (+ a (* k h)))))
  (* (/ h 3) (sum term 0 (lambda (k) (+ k 1)) n)))

(define (fixed-point f guess)
  (let ((next (f guess)))
    (if (< (abs (- next guess)) 1e-9) next (fixed-point f next))))

(define (derivative g) (lambda (x) (/ (- (g (+ x 1e-6)) (g x)) 1e-6)))
(define (newton g guess) (fixed-point (lambda (x) (- x (/ (g x) ((derivative g) x)))) guess))
(define (cube-root x) (newton (lambda (y) (- (* y y y) x)) 1.0))

(display (inexact->exact (round (* 1e6 (simpson cube-root 1.0 8.0 (read))))))
