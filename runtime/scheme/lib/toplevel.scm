;;; A program's interface to its host: start-up and exit, the REPL's printer, the clock and foreign calls.

;;; The runtime calls these.

(define (%begin-input)
  (set! %innermost-wind #f)
  (set! %handlers '())
  ;; Discard the line terminator that an earlier input's `read` left in the buffer.
  (when (and (char-ready? %console-input) (eq? (%peek-char %console-input) #\newline))
    (%read-char %console-input)))

(define (%end-input)
  (let ((result (%c-call "cutaway_flush_files")))
    (when (string? result)
      (%c-call "cutaway_raise_uncaught_error" (string-append "cannot write to a file: " result)))))

(define (%unprinted-value? value)
  (or (%unspecified? value) (and (%record-of? value 'values) (eq? (%record-length value) 0))))

(define (%describe-value value)
  (and (not (%unprinted-value? value)) (%abbreviate-value value 'write 100000)))

(define (%print-result value)
  (unless (%unprinted-value? value)
    (write value %console-output)
    (newline %console-output)))

;;; Programs call these.

(define exit
  (case-lambda
    (() (exit 0))
    ((status)
     (%rewind! %innermost-wind #f)
     (%end-input)
     (%c-call "cutaway_exit_scheme" (cond ((fixnum? status) (%fxand status 255)) (status 0) (else 1))))))

(define (foreign-call name . arguments)
  (%expect 'foreign-call string? name)
  (for-each (lambda (argument)
              (unless (or (fixnum? argument) (string? argument))
                (%wrong-type 'foreign-call argument 'fixnum-or-string)))
            arguments)
  (let ((result (%c-call "cutaway_call_foreign_function" name arguments)))
    (case result
      ((#f) (%raise-error 'foreign-call "found no C function named " (%format-briefly name)))
      ((#t)
       (%raise-error 'foreign-call "cannot call " (%format-briefly name) ", which takes or returns floating point"))
      (else result))))

(define (current-jiffy) (%c-call "cutaway_get_microseconds" #f))
(define (jiffies-per-second) 1000000)
(define (current-second) (/ (%c-call "cutaway_get_microseconds" #t) 1e6))

(define (features)
  (list 'r7rs 'ratios 'full-unicode 'ieee-float 'cutaway))
