; Fills tables keyed by value and by address, while the collector moves the keys.
; size: 50000

(define by-value (make-hashtable equal-hash equal?))
(define by-address (make-eq-hashtable))

(define keys (map (lambda (i) (list i (number->string i))) (iota (read))))
(for-each (lambda (key)
            (hashtable-set! by-value key 1)
            (hashtable-set! by-address (list key) 1)
            (hashtable-set! by-address key 1))
          keys)
(display (fold-left (lambda (sum key) (+ sum (hashtable-ref by-value key 0) (hashtable-ref by-address key 0)))
                    0
                    keys))
