;;; Checks the texts in the file `batch`, each of which follows a line with its length in characters. Prints a dot
;;; after each text, and exits at the first failure.

(define (report-failure . details)
  (write details)
  (exit 1))

(define (datum->string datum)
  (let ((port (open-output-string)))
    (write datum port)
    (get-output-string port)))

(define (read-all-data text)
  (let ((port (open-input-string text)))
    (let loop ((data '()))
      (let ((datum (guard (condition ((read-error? condition) (eof-object))) (read port))))
        (if (eof-object? datum) data (loop (cons datum data)))))))

(define (check-read text)
  (for-each (lambda (datum)
              (if (not (equal? (read-all-data (datum->string datum)) (list datum)))
                  (report-failure 'does-not-read-back (datum->string datum))))
            (read-all-data text)))

(define (check-number text)
  (for-each (lambda (radix)
              (let ((number (string->number text radix)))
                (if (and number (not (eqv? number (string->number (number->string number radix) radix))))
                    (report-failure 'does-not-read-back number radix))))
            '(2 10 16 36)))

;; A library procedure that rejects an argument starts its message with its name and a colon. Any other error object
;; is a syntax error.
(define (syntax-error? condition)
  (and (error-object? condition)
       (let scan-first-word ((chars (string->list (error-object-message condition))))
         (or (null? chars)
             (eq? (car chars) #\space)
             (and (not (eq? (car chars) #\:)) (scan-first-word (cdr chars)))))))

;; The forms are the body of a procedure that is never called, so they are expanded and do not run.
(define (check-expansion text)
  (guard (condition ((syntax-error? condition) #f))
    (eval `(lambda () ,@(reverse (read-all-data text)) #f) (environment '(scheme base)))))

(define batch (open-input-file "batch"))

(define (check-batch check)
  (let ((line (read-line batch)))
    (unless (eof-object? line)
      (let ((text (read-string (string->number line) batch)))
        (check text)
        (write-char #\.)
        (flush-output-port)
        (check-batch check)))))
