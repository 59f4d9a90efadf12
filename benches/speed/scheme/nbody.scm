; Floats: bodies under gravity, each a vector of position, velocity and mass.
; size: 160000

(define bodies
  (list (vector 0.0 0.0 0.0 0.0 0.0 0.0 40.0)
        (vector 5.0 0.0 0.1 0.0 2.8 0.0 0.04)
        (vector 0.0 9.5 -0.4 -2.0 0.0 0.1 0.01)
        (vector -19.0 0.0 0.2 0.0 -1.4 0.0 0.002)
        (vector 0.0 -30.0 0.3 1.1 0.0 0.0 0.002)))

(define (add! body i amount) (vector-set! body i (+ (vector-ref body i) amount)))
(define (gap a b i) (- (vector-ref a i) (vector-ref b i)))
(define (mass body) (vector-ref body 6))

(define (push! body dx dy dz scale)
  (add! body 3 (* dx scale))
  (add! body 4 (* dy scale))
  (add! body 5 (* dz scale)))

(define (attract! a b dt)
  (let* ((dx (gap a b 0)) (dy (gap a b 1)) (dz (gap a b 2))
         (distance (sqrt (+ (* dx dx) (* dy dy) (* dz dz))))
         (pull (/ dt (* distance distance distance))))
    (push! a dx dy dz (- (* (mass b) pull)))
    (push! b dx dy dz (* (mass a) pull))))

(define (advance! dt)
  (do ((rest bodies (cdr rest))) ((null? rest))
    (for-each (lambda (other) (attract! (car rest) other dt)) (cdr rest)))
  (for-each (lambda (body)
              (do ((i 0 (+ i 1))) ((= i 3))
                (add! body i (* dt (vector-ref body (+ i 3))))))
            bodies))

(do ((n (read) (- n 1))) ((= n 0)) (advance! 0.01))
(display (inexact->exact (round (* 1000 (vector-ref (cadr bodies) 0)))))
