; Tail calls, between procedures that take different numbers of arguments, and through `apply`.

(define (show value) (write value) (newline))

(define (ping n) (if (= n 0) 'ping (pong (- n 1) 1 2 3 4 5 6 7)))
(define (pong n a b c d e f g) (if (= n 0) (+ a g) (ping (- n 1))))
(show (list (ping 10000) (ping 10001)))                         ; prints: (ping 8)
(define (countdown n) (cond ((= n 0) 'done) (else (apply countdown (list (- n 1))))))
(show (countdown 1000))                                         ; prints: done

; The side effects of a tail call are visible in its caller's caller.
(define (bump! cell n) (if (= n 0) (set-car! cell (+ (car cell) 1)) (relay! cell (- n 1))))
(define (relay! cell n) (if (> n 9) (relay! cell (- n 2)) (bump! cell (max n 0))))
(define (before-and-after cell) (let ((before (car cell))) (relay! cell before) (list before (car cell))))
(show (map before-and-after '((4) (7))))                        ; prints: ((4 5) (7 8))
