; Values that are live in frames, in continuations and in long argument lists while the collector runs.
(define (allocate-garbage n) (when (> n 0) (make-vector 100 n) (allocate-garbage (- n 1))))
(define (show value) (write value) (newline))

(define again #f)
(define (descend n)
  (if (= n 0)
      (call/cc (lambda (k) (set! again k) 0))
      (let ((mine (list n (* n 0.5))))
        (+ (descend (- n 1)) (car mine) (exact (* 2 (cadr mine)))))))

(let ((totals '()))
  (let ((total (descend 300)))
    (set! totals (cons total totals)))
  (allocate-garbage 2000)
  (if (< (length totals) 3) (again (length totals)) (show totals))) ; prints: (90302 90301 90300)

(define (summarize-rest a b c d e f g . rest) (list a g (length rest) (car rest) (apply + (map car rest))))
(show (apply summarize-rest (map list (iota 500)))) ; prints: ((0) (6) 493 (7) 124729)

(define ring (list 1 2 3))
(set-cdr! (cddr ring) ring)
(define twice (let ((shared (string #\s))) (cons shared shared)))
(define nameless (string->symbol "made at run time"))
(allocate-garbage 2000)
(show (eq? ring (cdddr ring)))                  ; prints: #t
(show (eq? (car twice) (cdr twice)))            ; prints: #t
(eq? nameless (string->symbol "made at run time")) ; prints: #t
