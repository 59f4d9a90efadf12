; Runs a generated program in Chez, with cutaway's choices wherever R7RS leaves one.
; Usage: chezscheme --script chez.ss PROGRAM

(define compatibility-definitions
  '(;; Operands, and the values of `let` and `do`, are evaluated from left to right.
    (define-syntax call-in-order
      (syntax-rules ()
        ((_ operator operand ...) (evaluate-operands (operator operand ...) ()))))
    (define-syntax evaluate-operands
      (syntax-rules ()
        ((_ () (value ...)) (value ...))
        ((_ (first rest ...) (value ...)) ((lambda (next) (evaluate-operands (rest ...) (value ... next))) first))))
    (define-syntax let
      (syntax-rules ()
        ((_ ((name value) ...) body ...) (call-in-order (lambda (name ...) body ...) value ...))
        ((_ loop ((name value) ...) body ...) (call-in-order (rec loop (lambda (name ...) body ...)) value ...))))
    (define-syntax do
      (syntax-rules ()
        ((_ ((name first next) ...) (test result ...) body ...)
         (let loop ((name first) ...)
           (if test (begin (void) result ...) (begin body ... (call-in-order loop next ...)))))))
    (define (map f . lists)
      (if (memq '() lists) '() (call-in-order cons (apply f (#%map car lists)) (apply map f (#%map cdr lists)))))
    (define (filter keep? items)
      (reverse (fold-left (lambda (kept item) (if (keep? item) (cons item kept) kept)) '() items)))
    (define (vector-map f items) (list->vector (map f (vector->list items))))

    ;; Chez would reassociate a sum of several floats, which changes its rounding.
    (define (+ . terms) (if (null? terms) 0 (fold-left #%+ (car terms) (cdr terms))))
    (define (- first . rest) (if (null? rest) (#%- first) (fold-left #%- first rest)))

    ;; An exact zero becomes inexact with a float operand, like any other exact number, and comparisons are exact.
    (define (make-contagious operate)
      (lambda (a b) (if (or (flonum? a) (flonum? b)) (operate (inexact a) (inexact b)) (operate a b))))
    (define (* first . rest) (fold-left (make-contagious #%*) first rest))
    (define / (make-contagious #%/))
    (define (make-exact-comparison compare)
      (lambda numbers (apply compare (if (for-all finite? numbers) (#%map exact numbers) numbers))))
    (define < (make-exact-comparison #%<))
    (define > (make-exact-comparison #%>))
    (define <= (make-exact-comparison #%<=))
    (define >= (make-exact-comparison #%>=))
    (define = (make-exact-comparison #%=))

    (define-syntax define-record-type
      (syntax-rules ()
        ((_ type (make argument ...) is? (field get set) ...)
         (r6rs-record (type make is?) (fields (mutable field get set) ...)))))))

; The generator writes in square brackets each call whose order matters.
(define (insert-ordered-calls text)
  (apply string-append
         (map (lambda (c) (case c (#\[ "(call-in-order ") (#\] ")") (else (string c)))) (string->list text))))

(define (unbound? condition)
  (and (message-condition? condition) (string=? (condition-message condition) "variable ~:s is not bound")))

(define (report-error condition)
  (display (if (unbound? condition) "unbound variable: " "error[run time]: ") (current-error-port))
  (display-condition condition (current-error-port))
  ;; `exit` runs the pending `after` thunks of `dynamic-wind`, so their output is discarded.
  (flush-output-port)
  (current-output-port (open-output-string))
  (exit 1))

(let ((port (open-input-string
             (insert-ordered-calls (call-with-input-file (car (command-line-arguments)) get-string-all))))
      (environment (copy-environment (scheme-environment))))
  (interpret '(import (rename (only (rnrs) define-record-type) (define-record-type r6rs-record))) environment)
  (for-each (lambda (form) (interpret form environment)) compatibility-definitions)
  ;; As in cutaway, an uncaught error runs no `after` thunk of `dynamic-wind`, which `guard` would.
  (with-exception-handler report-error
    (lambda ()
      (do ((form (read port) (read port))) ((eof-object? form))
        (interpret form environment)))))
