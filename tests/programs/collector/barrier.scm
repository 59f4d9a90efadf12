; The write barrier: old objects of every kind hold the only references to young ones.
(define (allocate-garbage n) (when (> n 0) (make-vector 100 n) (allocate-garbage (- n 1))))
(define-record-type holder (hold item) holder? (item held hold!))

(define pair (cons 0 0))
(define row (make-vector 3 0))
(define huge (make-vector 40000 (list 'filler)))
(define record (hold 0))
(define global 0)
(define swap! (let ((inside 0)) (lambda (new) (let ((old inside)) (set! inside new) old))))
(allocate-garbage 3000)

(set-car! pair (list 1 2))
(set-cdr! pair (string #\a))
(vector-set! row 1 (vector 1.5 (expt 2 70)))
(vector-set! huge 39999 (list (/ 1 3)))
(hold! record (bytevector 7))
(set! global (list 'global))
(swap! (list 'boxed))
(allocate-garbage 3000)

(define (show value) (write value) (newline))
(show pair)                    ; prints: ((1 2) . "a")
(show row)                     ; prints: #(0 #(1.5 1180591620717411303424) 0)
(show (vector-ref huge 0))     ; prints: (filler)
(show (vector-ref huge 39999)) ; prints: (1/3)
(show (held record))           ; prints: #u8(7)
(show global)                  ; prints: (global)
(show (swap! 0))               ; prints: (boxed)

; More stores than the initial capacity of the remembered set, with no allocation between them.
(let ((young (list 'young)))
  (do ((index 0 (+ index 1))) ((= index 80000))
    (vector-set! huge (remainder index 40000) young)))
(allocate-garbage 3000)
(show (eq? (vector-ref huge 0) (vector-ref huge 39999))) ; prints: #t
(vector-ref huge 20000)                                  ; prints: (young)
