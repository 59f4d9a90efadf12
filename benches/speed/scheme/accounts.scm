; Assignment: objects made of closures that take messages.
; size: 10000000

(define (make-account balance)
  (define operations 0)
  (define (change! amount)
    (set! operations (+ operations 1))
    (set! balance (+ balance amount))
    balance)
  (define (withdraw amount) (and (>= balance amount) (change! (- amount))))
  (lambda (message)
    (case message
      ((withdraw) withdraw)
      ((deposit) change!)
      ((operations) operations)
      (else (error 'account "unknown message" message)))))

(define refusals 0)

(define (transfer! from to amount)
  (if ((from 'withdraw) amount) ((to 'deposit) amount) (set! refusals (+ refusals 1))))

(define bank (list->vector (map make-account (iota 100))))
(do ((n (read) (- n 1))) ((= n 0))
  (transfer! (vector-ref bank (modulo n 100)) (vector-ref bank (modulo n 97)) (modulo n 13)))
(display (list refusals ((vector-ref bank 7) 'operations)))
