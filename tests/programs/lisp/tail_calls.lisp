(define (ping n) (if (zero? n) true (pong (sub1 n))))
(define (pong n) (case n (0 false) (1 (ping (sub1 n)))))

; With no `print` anywhere, the value is printed.
(ping 1000001)   ; prints: false
