; Hash tables: counts numbers, strings and symbols.
; size: 1000000

(define (count! table key) (hashtable-set! table key (+ 1 (hashtable-ref table key 0))))

(define numbers (make-eqv-hashtable))
(define strings (make-hashtable string-hash string=?))
(define symbols (make-eq-hashtable))
(define names (list->vector (map (lambda (n) (string-append "name" (number->string n))) (iota 1000))))
(define keys (vector-map string->symbol names))

(do ((n (read) (- n 1)) (seed 1 (modulo (* seed 48271) 2147483647))) ((= n 0))
  (count! numbers (modulo seed 50000))
  (count! strings (vector-ref names (modulo seed 1000)))
  (count! symbols (vector-ref keys (modulo seed 999))))
(display (list (hashtable-size numbers) (hashtable-ref strings "name7" 0) (hashtable-ref symbols 'name7 0)))
