; Hash tables, under each set of names. Iteration follows insertion order.

(define (show value) (write value) (newline))

(define ages (make-hash-table))
(hash-table-set! ages "ann" 31)
(hash-table/put! ages '(b o b) 42)
(hash-table-update! ages "ann" add1)
(hash-table-update! ages 'cy add1 (lambda () 0))
(hash-table-update!/default ages 2.5 add1 9)
(show (hash-table->alist ages))
; prints: (("ann" . 32) ((b o b) . 42) (cy . 1) (2.5 . 10))
(show (list (hash-table-ref ages (list 'b 'o 'b)) (hash-table-ref ages 0 list) (hash-table-ref ages 'cy list -)))
; prints: (42 () -1)
(show (list (hash-table-ref/default ages 0 'none) (hash-table/get ages 2.5 #f))) ; prints: (none 10)
(define before (hash-table-copy ages))
(hash-table-delete! ages "ann")
(show (list (hash-table-keys ages) (hash-table-values ages)))   ; prints: (((b o b) cy 2.5) (42 1 10))
(show (list (hash-table-contains? ages "ann") (hash-table-exists? before "ann"))) ; prints: (#f #t)
(show (hash-table-fold ages (lambda (key age total) (+ age total)) 0)) ; prints: 53
(hash-table-walk ages (lambda (key age) (when (> age 5) (hash-table-delete! ages key))))
(hash-table-clear! before)
(show (list (hash-table? ages) (hash-table-size ages) (hash-table-count before))) ; prints: (#t 1 0)
(define (finds-copy? table) (hash-table-set! table "k" 1) (hash-table-contains? table (string #\k)))
(show (map finds-copy? (list (make-equal-hash-table) (make-string-hash-table) (make-strong-eqv-hash-table))))
; prints: (#t #t #f)
(show (hash-table-ref (alist->hash-table '(("Key" . 1) ("KEY" . 2)) string-ci=?) "key")) ; prints: 1

(define parity (make-hashtable (lambda (n) (- (modulo n 2))) (lambda (a b) (even? (- a b)))))
(for-each (lambda (n) (hashtable-update! parity n add1 0)) (iota 5))
(show (call-with-values (lambda () (hashtable-entries parity)) list)) ; prints: (#(0 1) #(3 2))
(define numbers (make-eqv-hashtable))
(hashtable-set! numbers (expt 10 30) 'large)
(define saved (hashtable-copy numbers #t))
(hashtable-clear! numbers)
(show (list (hashtable? saved) (hashtable-ref saved (expt 10 30) #f) (hashtable-keys numbers)))
; prints: (#t large #())
(show (= (equal-hash (list "a" 1/2)) (equal-hash (list "a" 1/2)))) ; prints: #t
(show (list (= (string-hash "a") (string-hash "b")) (= (string-ci-hash "a") (string-ci-hash "A"))))
; prints: (#f #t)
(show (= (symbol-hash 'a) (symbol-hash (string->symbol "a"))))  ; prints: #t

; Keys that the collector moves.
(define keys (map list (iota 200)))
(define places (make-eq-hashtable))
(for-each (lambda (key) (hashtable-set! places key (car key)) (make-vector 10000)) keys)
(for-each (lambda (key) (when (odd? (car key)) (hashtable-delete! places key))) keys)
(show (list (hashtable-size places) (hashtable-contains? places (list 0)))) ; prints: (100 #f)
(show (apply + (map (lambda (key) (make-vector 10000) (hashtable-ref places key 0)) keys))) ; prints: 9900

;; NaNs are one key, though their bits may differ. A failed lookup stays failed if its failure thunk inserts the key.
(let ((table (make-equal-hash-table)))
  (hash-table-set! table +nan.0 'nan)
  (write (map (lambda (key) (hash-table-ref/default table key #f)) (list (/ 0. 0.) (- (/ 0. 0.)))))
  (write (hash-table-ref table 5 (lambda () (hash-table-set! table 5 1) 'missing) list))
  (newline))                                         ; prints: (nan nan)missing

(hash-table-ref ages 'nobody) ; fails: `hash-table-ref` found no key nobody in the table
