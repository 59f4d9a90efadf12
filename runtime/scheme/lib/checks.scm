;;; The library's argument checks and error messages.
;;;
;;; A public procedure checks its arguments once, under the name that the user called (`who`), and then uses
;;; unchecked primitives, such as `%car`. Names that start with `%` are private to the library.

;; The error message is derived from the predicate's name: `pair?` gives "needs a pair".
(define-syntax %expect
  (syntax-rules ()
    ((_ who type? value) (if (type? value) #t (%wrong-type who value 'type?)))))

;; Expands to the procedure `name`, whose optional parameters `start` and `end` select a range of `object`.
(define-syntax %lambda-with-range
  (syntax-rules ()
    ((_ (name parameter ...) (start end) (type? size object) body ...)
     (case-lambda
       ((parameter ...) (name parameter ... 0))
       ((parameter ... start) (name parameter ... start (if (type? object) (size object) 0)))
       ((parameter ... start end)
        (%expect 'name type? object)
        (%check-range 'name object (size object) start end)
        body ...)))))

;; Runs the body for each index from `start` up to, but not including, `end`.
(define-syntax %for
  (syntax-rules ()
    ((_ (index start end) body ...)
     (let ((limit end))
       (let loop ((index start))
         (if (%fx< index limit)
             (begin body ... (loop (%fx+ index 1)))))))))

(define-inlinable (%non-negative-integer? value)
  (and (fixnum? value) (%fx>= value 0)))

(define (%check-range who object size start end)
  (%expect who %non-negative-integer? start)
  (%expect who %non-negative-integer? end)
  (unless (and (%fx<= start end) (%fx<= end size))
    (%raise-error who "cannot take the range from " (%format-briefly start) " to " (%format-briefly end)
                  " of " (%format-briefly object) ", whose length is " (%format-briefly size))))

;; Raises an error unless `count` elements fit in `target`, starting at `index`.
(define (%check-capacity who target size index count)
  (%expect who %non-negative-integer? index)
  (when (%fx> count (%fx- size index))
    (%raise-error who "cannot fit " (%format-count count "element") " at index " (%format-briefly index)
                  " of " (%format-briefly target) ", whose length is " (%format-briefly size))))

;;; Compiled code calls these when a check fails.

(define (%wrong-type who value expected)
  (%raise-error who "needs " (%format-type-name expected) ", but was given " (%format-briefly value)))

(define (%bad-index who object index)
  (let ((size (cond ((vector? object) (vector-length object))
                    ((string? object) (string-length object))
                    ((bytevector? object) (bytevector-length object))
                    (else (%count-proper-list object)))))
    (unless (or (fixnum? index) (%bignum? index))
      (%wrong-type who index 'exact-integer-as-index))
    (%raise-error who "was given index " (%format-briefly index) ", which is out of range for "
                  (%format-briefly object)
                  (if size (string-append ", whose length is " (%format-briefly size)) ""))))

(define (%not-a-procedure value)
  (%raise-error #f "cannot call " (%format-briefly value) ", which is not a procedure"))

(define (%wrong-count name given min-count max-count)
  (%raise-error name (if name "takes " "this procedure takes ")
                (cond ((not max-count) "at least ")
                      ((eq? min-count max-count) "")
                      (else (string-append (%format-briefly min-count) " to ")))
                (%format-count (or max-count min-count) "argument") ", but was given " (%format-briefly given)))

;; The value of `(case-lambda)`.
(define (%without-clauses . arguments)
  (%raise-error #f "cannot call a `case-lambda` that has no clauses"))

(define (%unbound-variable name)
  (%raise-error #f "unbound variable `" (%symbol-name name) "`"))

(define (%used-too-early name)
  (%raise-error name "is used before it has a value"))

(define (%fixnum-overflow who)
  (%raise-error who "overflowed: the result does not fit in a fixnum"))

(define (%division-by-zero who)
  (%raise-error #f "division by zero in `" (%get-display-name who) "`"))

;;; Formatting of error messages.

;; Raises an error whose message is the name `who`, unless that is #f, followed by `strings`.
(define (%raise-error who . strings)
  (raise (%make-error 'error #f (%format-message who strings) '())))

(define (%format-message who strings)
  (%join-strings (if who (cons "`" (cons (%get-display-name who) (cons "` " strings))) strings)))

(define (%get-display-name who)
  (%symbol-name (if %in-lisp? (%translate-name-to-lisp who) who)))

(define (%format-briefly value)
  (if %in-lisp? (%abbreviate-lisp-value value 80) (%abbreviate-value value 'write 80)))

(define (%format-count count noun)
  (string-append (%format-briefly count) " " noun (if (eq? count 1) "" "s")))

;; `%input-port?` and `input-port` both give "an input port".
(define (%format-type-name type)
  (let* ((letters (filter (lambda (char) (not (memv char '(#\% #\? #\< #\>))))
                          (string->list (%symbol-name type))))
         (words (list->string (map (lambda (char) (if (eq? char #\-) #\space char)) letters))))
    (cond ((string=? words "char") "a character")
          ((and (> (string-length words) 4) (string=? (substring words 0 4) "non "))
           (string-append "a non-" (string-copy words 4)))
          ((string=? words "byte") "a byte, from 0 to 255")
          ((and (pair? letters) (memv (%car letters) '(#\a #\e #\i #\o))) (string-append "an " words))
          (else (string-append "a " words)))))
