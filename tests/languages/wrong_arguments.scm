;;; For scheme_library.rs: calls a procedure with every combination of up to three sample values, and
;;; reports the first error whose message does not contain the procedure's name.

(define sample-constructors
  (list (lambda () 0) (lambda () 2) (lambda () -1) (lambda () 1.5) (lambda () #f) (lambda () #\a)
        (lambda () 'name) (lambda () '()) (lambda () (list 1 2)) (lambda () (cons 1 2))
        (lambda () (string #\x)) (lambda () (vector 1 2)) (lambda () (bytevector 1 2))
        (lambda () (lambda all #f)) make-hash-table open-output-string
        (lambda () (open-input-string "x"))))

(define (contains-name? name message)
  (let* ((quoted (string-append "`" (symbol->string name) "`"))
         (size (string-length quoted)))
    (let search ((start 0))
      (and (<= (+ start size) (string-length message))
           (or (string=? quoted (substring message start (+ start size)))
               (search (+ start 1)))))))

(define (check-procedure name procedure)
  (define (get-bad-message constructors)
    (guard (condition ((not (contains-name? name (error-object-message condition))) (error-object-message condition))
                    (else #f))
      (with-output-to-string (lambda () (apply procedure (map (lambda (make) (make)) constructors))))
      #f))
  (define (find-bad-message constructors)
    (or (get-bad-message constructors)
        (and (< (length constructors) 3)
             (let loop ((rest sample-constructors))
               (and (pair? rest)
                    (or (find-bad-message (cons (car rest) constructors)) (loop (cdr rest))))))))
  (cond ((find-bad-message '()) => (lambda (message) (write (list name message)) (newline)))))
