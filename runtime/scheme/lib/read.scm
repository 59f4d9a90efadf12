;;; `read`: recursive descent over the tokens of tokens.scm.
;;;
;;; `labels` is a pair whose cdr lists the datum labels defined so far, each as (number . object).

(define read
  (case-lambda
    (() (read (current-input-port)))
    ((port) (%check-text-input 'read port) (%read-datum port))))

(define (%read-datum port)
  (let* ((labels (list 'labels)) (token (%read-significant-token port labels)))
    (if (eof-object? token) token (%parse-datum token port labels))))

;; The next token that is not part of a #; comment.
(define (%read-significant-token port labels)
  (let ((token (%scan-token port)))
    (cond ((and (pair? token) (eq? (car token) 'comment))
           (%read-next-datum port labels)
           (%read-significant-token port labels))
          (else token))))

(define (%read-required-token port labels)
  (let ((token (%read-significant-token port labels)))
    (if (eof-object? token) (%raise-read-error "the input ends inside a datum") token)))

(define (%read-next-datum port labels)
  (%parse-datum (%read-required-token port labels) port labels))

;; datum = atom | list | vector | bytevector | prefix datum | label datum | reference
(define (%parse-datum token port labels)
  (let ((payload (cdr token)))
    (case (car token)
      ((datum) payload)
      ((open) (%parse-elements (if (eq? payload #\() #\) #\]) #t port labels))
      ((vector) (list->vector (%parse-elements #\) #f port labels)))
      ((bytevector) (apply bytevector (map %check-byte-datum (%parse-elements #\) #f port labels))))
      ((prefix) (list payload (%read-next-datum port labels)))
      ((label) (%parse-labeled-datum payload port labels))
      ((reference) (cdr (or (assv payload (cdr labels)) (%raise-read-error "no datum has the label" payload))))
      (else (%raise-read-error "unexpected" payload)))))

(define (%check-byte-datum datum)
  (if (%byte? datum)
      datum
      (%raise-read-error "a bytevector holds integers from 0 to 255, not" datum)))

;; elements = { datum } [ "." datum ] close
(define (%parse-elements close dot-allowed? port labels)
  (define (finish-list token elements tail)
    (if (not (and (eq? (car token) 'close) (eq? (cdr token) close)))
        (%raise-read-error (string-append "expected " (string close) " but found") (cdr token)))
    (fold-left (lambda (rest element) (cons element rest)) tail elements))
  (let loop ((elements '()))
    (let ((token (%read-required-token port labels)))
      (cond ((eq? (car token) 'close) (finish-list token elements '()))
            ((and (eq? (car token) 'dot) dot-allowed? (pair? elements))
             (let ((tail (%read-next-datum port labels)))
               (finish-list (%read-required-token port labels) elements tail)))
            (else (loop (cons (%parse-datum token port labels) elements)))))))

;; While the datum is being parsed, its references to itself resolve to a placeholder, which is replaced
;; afterwards.
(define (%parse-labeled-datum number port labels)
  (let* ((placeholder (string #\#)) (entry (cons number placeholder)))
    (set-cdr! labels (cons entry (cdr labels)))
    (let ((datum (%read-next-datum port labels)))
      (if (eq? datum placeholder) (%raise-read-error "a label stands only for itself:" number))
      (for-each (lambda (entry) (if (eq? (cdr entry) placeholder) (set-cdr! entry datum))) (cdr labels))
      (%replace-placeholder! datum placeholder)
      datum)))

(define (%replace-placeholder! datum placeholder)
  (let ((visited (make-eq-hashtable)))
    (let patch-references ((x datum))
      (cond ((eq? x placeholder) datum)
            ((and (or (pair? x) (vector? x)) (not (hashtable-ref visited x #f)))
             (hashtable-set! visited x #t)
             (if (pair? x)
                 (begin (set-car! x (patch-references (car x))) (set-cdr! x (patch-references (cdr x))))
                 (do ((i 0 (+ i 1))) ((= i (vector-length x)))
                   (vector-set! x i (patch-references (vector-ref x i)))))
             x)
            (else x)))))
