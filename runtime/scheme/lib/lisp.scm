;;; The lisp language's additions to Scheme's primitives: its printer, its input, and its names in error
;;; messages.

;; If true, error messages use lisp's notation for values and its names for primitives.
(define %in-lisp? #f)

(define (%enter-lisp)
  (set! %in-lisp? #t))

(define (%translate-name-to-lisp name)
  (case name
    ((car) 'left)
    ((cdr) 'right)
    ((quotient) '/)
    ((vector-ref) 'vector-get)
    ((vector-set!) 'vector-set)
    ((make-vector) 'vector)
    ((char->integer) 'char->num)
    ((integer->char) 'num->char)
    (else name)))

;; `eval` sees only global variables, so these are copied there. No lisp identifier can collide with their
;; names.
(define (%lisp-interpret forms)
  (for-each (lambda (name) (%set-symbol-value! name (%library-value name)))
            '(%lisp-vector %lisp-vector-set %lisp-case-key %lisp-print %lisp-newline %lisp-read-num))
  (%interpret forms))

;;; Primitives

(define (%lisp-vector size fill)
  (unless (and (exact-integer? size) (> size 0))
    (%wrong-type 'vector size 'positive-length))
  (make-vector size fill))

(define-inlinable (%lisp-vector-set vector index value)
  (vector-set! vector index value)
  vector)

(define-inlinable (%lisp-case-key key)
  (if (or (fixnum? key) (%bignum? key)) key (%wrong-type 'case key 'number)))

(define (%lisp-print value)
  (%write-lisp-value value #f %console-output)
  (%flush-buffer! %console-output)
  #t)

(define (%lisp-newline)
  (newline %console-output)
  #t)

(define (%lisp-read-num)
  (let* ((word (%read-lisp-word %console-input)) (number (string->number word)))
    (cond ((exact-integer? number) number)
          ((string=? word "") (%raise-error 'read-num "found the end of the input"))
          (else (%raise-error 'read-num "needs an integer, but read " (%abbreviate-value word 'write 80))))))

(define (%read-lisp-word port)
  (let loop ((chars '()))
    (let ((next (read-char port)))
      (cond ((and (char? next) (not (%reader-space? next))) (loop (cons next chars)))
            ((and (char? next) (null? chars)) (loop chars))
            (else (list->string (reverse chars)))))))

;;; Printing

(define (%lisp-print-result value)
  (%lisp-print value)
  (%lisp-newline))

(define (%describe-lisp-value value)
  (and (not (%unspecified? value)) (%abbreviate-lisp-value value 100000)))

(define (%abbreviate-lisp-value value limit)
  (let ((port (open-output-string)))
    (%write-lisp-value value limit port)
    (%get-truncated-output port limit)))

;; Stops soon after `limit` characters, unless `limit` is #f. A vector nested inside itself is written as
;; `[...]`.
(define (%write-lisp-value value limit port)
  (define active-vectors #f)
  (define (put-text text) (%put-string text port))
  (define (show-value value)
    (cond ((and limit (%fx> (%port-position port) limit)))
          ((pair? value) (show-pairs value 0))
          ((vector? value) (show-vector value))
          ((boolean? value) (put-text (if value "true" "false")))
          ((procedure? value) (put-text "<function>"))
          (else (%print-atom value 'write port))))
  (define (show-pairs value paren-count)
    (cond ((pair? value)
           (put-text "(pair ")
           (show-value (%car value))
           (put-text " ")
           (show-pairs (%cdr value) (%fx+ paren-count 1)))
          (else (show-value value) (put-text (make-string paren-count #\))))))
  (define (show-vector vector)
    (unless active-vectors (set! active-vectors (make-eq-hashtable)))
    (cond ((hashtable-ref active-vectors vector #f) (put-text "[...]"))
          (else (hashtable-set! active-vectors vector #t)
                (%for (index 0 (vector-length vector))
                  (put-text (if (eq? index 0) "[" " "))
                  (show-value (%vector-ref vector index)))
                (put-text "]")
                (hashtable-delete! active-vectors vector))))
  (show-value value))
