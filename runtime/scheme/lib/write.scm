;;; `write` and `display`: step 20 of the paper.
;;;
;;; A style is `write` or `display`. Data with a cycle is printed with labels: #0=(a b . #0#).

(define-syntax %make-printer
  (syntax-rules ()
    ((_ who style find-labels)
     (case-lambda
       ((value) (who value (current-output-port)))
       ((value port)
        (%check-text-output 'who port)
        (if (%compound? value)
            (%print-value value 'style (find-labels value) #f port)
            (%print-atom value 'style port))
        (%flush-buffer! port))))))

(define write (%make-printer write write %find-cycle-labels))
(define display (%make-printer display display %find-cycle-labels))
(define write-shared (%make-printer write-shared write (lambda (value) (%find-labels value #t #f))))
(define write-simple (%make-printer write-simple write %find-cycle-labels))

;; Returns `value` as a string, truncated after `limit` characters.
(define (%abbreviate-value value style limit)
  (let ((port (open-output-string)))
    (%print-value value style (and (%compound? value) (%find-labels value #f limit)) limit port)
    (%get-truncated-output port limit)))

(define (%get-truncated-output port limit)
  (if (%fx> (%port-position port) limit)
      (string-append (%extract-substring (%port-buffer port) 0 limit) "...")
      (get-output-string port)))

;;; Finding the objects that need a datum label.

(define (%compound? value)
  (or (pair? value) (vector? value) (and (%record? value) (not (%opaque? value)))))

;; Record types, and the library's own records, do not show their fields.
(define (%opaque? record)
  (let ((type (%record-type record)))
    (or (not type) (and (%record? type) (%starts-with? #\% (%symbol-name (%record-type-name type)))))))

(define (%starts-with? char text)
  (and (%fx> (string-length text) 0) (eq? (%string-ref text 0) char)))

(define (%list-children value)
  (if (vector? value) (vector->list value) (%record->list value)))

(define (%find-cycle-labels value)
  (and (%cyclic? value #f 1) (%find-labels value #f #f)))

;; Brent's cycle detection, which needs no table. A traversal that does not terminate eventually repeats one
;; cycle. `marker` is set to the current object whenever `depth` is a power of two, so the traversal eventually
;; reaches `marker` again.
(define (%cyclic? value marker depth)
  (and (%compound? value)
       (or (eq? value marker)
           (let ((marker (if (eq? (%fxand depth (%fx- depth 1)) 0) value marker))
                 (depth (%fx+ depth 1)))
             (if (pair? value)
                 (or (%cyclic? (%car value) marker depth) (%cyclic? (%cdr value) marker depth))
                 (let any-cyclic? ((children (%list-children value)))
                   (and (pair? children)
                        (or (%cyclic? (%car children) marker depth) (any-cyclic? (%cdr children))))))))))

;; Returns a table that maps to #t each object that contains itself or, if `shared?`, is reached twice. Any
;; other object maps to a cell whose car is true while the traversal is inside it. The pairs of one list share a
;; cell.
(define (%find-labels value shared? limit)
  (let ((table (make-eq-hashtable)))
    (define (visit-object value)
      (when (%compound? value)
        (let ((active-cell (list #t)))
          (traverse-object value active-cell)
          (set-car! active-cell #f))))
    (define (traverse-object value active-cell)
      (when (and (%compound? value) (not (and limit (%fx> (%table-size table) limit))))
        (let ((state (%table-ref table value #f)))
          (cond ((not state)
                 (%table-set! table value active-cell)
                 (cond ((pair? value) (visit-object (%car value))
                                      (traverse-object (%cdr value) active-cell))
                       (else (for-each visit-object (%list-children value)))))
                ((and (pair? state) (or shared? (%car state))) (%table-set! table value #t))))))
    (visit-object value)
    table))

;;; Printing. `labels` is #f or such a table, in which #t is replaced by the label's number once it is printed.

(define (%print-value value style labels limit port)
  (define next-label 0)
  (define (below-limit?) (not (and limit (%fx> (%port-position port) limit))))
  (define (get-label value)
    (let ((state (and labels (%table-ref labels value #f))))
      (and (not (pair? state)) state)))
  (define (put-label number suffix)
    (%put-char #\# port)
    (%put-string (number->string number) port)
    (%put-char suffix port))

  (define (print-object value)
    (cond ((not (below-limit?)))
          ((not (%compound? value)) (%print-atom value style port))
          ((fixnum? (get-label value)) (put-label (get-label value) #\#))
          (else
           (when (get-label value)
             (%table-set! labels value next-label)
             (put-label next-label #\=)
             (set! next-label (%fx+ next-label 1)))
           (cond ((pair? value) (%put-char #\( port)
                                (print-list value))
                 ((vector? value) (%put-string "#(" port)
                                  (print-elements (%list-children value))
                                  (%put-char #\) port))
                 ((%record-of? value 'values) (print-elements (%list-children value)))
                 (else (print-record value))))))

  (define (print-list pair)
    (print-object (%car pair))
    (let ((rest (%cdr pair)))
      (cond ((or (null? rest) (not (below-limit?))) (%put-char #\) port))
            ((and (pair? rest) (not (get-label rest))) (%put-char #\space port)
                                                       (print-list rest))
            (else (%put-string " . " port)
                  (print-object rest)
                  (%put-char #\) port)))))

  (define (print-elements items)
    (when (and (pair? items) (below-limit?))
      (print-object (%car items))
      (when (pair? (%cdr items)) (%put-char #\space port))
      (print-elements (%cdr items))))

  (define (print-record record)
    (%put-string "#<" port)
    (%put-string (%format-record-name (%record-type record)) port)
    (for-each (lambda (name field)
                (%put-string (string-append " " (%symbol-name name) ": ") port)
                (print-object field))
              (%record-type-fields (%record-type record))
              (%list-children record))
    (%put-char #\> port))

  (print-object value))

;; `<point>` gives "point", and `%port` "port".
(define (%format-record-name type)
  (let* ((name (%symbol-name (%record-type-name type)))
         (last (%fx- (string-length name) 1)))
    (cond ((%starts-with? #\% name) (string-copy name 1))
          ((and (%starts-with? #\< name) (eq? (%string-ref name last) #\>)) (%extract-substring name 1 last))
          (else name))))

(define (%print-atom value style port)
  (define (put-text text) (%put-string text port))
  (cond ((string? value) (if (eq? style 'write) (%print-quoted value #\" port) (put-text value)))
        ((symbol? value)
         (let ((name (%symbol-name value)))
           (if (and (eq? style 'write) (%needs-bars? name)) (%print-quoted name #\| port) (put-text name))))
        ((char? value) (if (eq? style 'write) (%print-char-literal value port) (%put-char value port)))
        ((number? value) (put-text (number->string value)))
        ((null? value) (put-text "()"))
        ((boolean? value) (put-text (if value "#t" "#f")))
        ((bytevector? value)
         (put-text "#u8(")
         (%for (index 0 (bytevector-length value))
           (unless (eq? index 0) (put-text " "))
           (put-text (number->string (bytevector-u8-ref value index))))
         (put-text ")"))
        (else (put-text (string-append "#<" (%format-opaque-name value) ">")))))

(define (%format-opaque-name value)
  (cond ((procedure? value) "procedure")
        ((eof-object? value) "eof")
        ((not (%record? value)) "unspecified")
        ((%port? value) (if (%port-input? value) "input-port" "output-port"))
        ((%error-object? value) (string-append "error " (%format-briefly (%error-message value))))
        ((%record-type value) => %format-record-name)
        (else (string-append "record-type " (%format-record-name value)))))

;;; Escaping text so that `read` parses it back.

(define %character-escapes
  '((#\newline . #\n) (#\tab . #\t) (#\return . #\r) (#\alarm . #\a) (#\backspace . #\b)))

(define (%control? char)
  (or (char<? char #\space) (%between? #\delete char #\x9f)))

(define (%char->hexadecimal char)
  (number->string (char->integer char) 16))

(define (%print-char-literal char port)
  (%put-string "#\\" port)
  (cond ((assq char %character-names) => (lambda (entry) (%put-string (%cdr entry) port)))
        ((or (%control? char) (char-whitespace? char))
         (%put-string (string-append "x" (%char->hexadecimal char)) port))
        (else (%put-char char port))))

(define (%print-quoted text delimiter port)
  (define (put-escaped char)
    (%put-char #\\ port)
    (%put-char char port))
  (%put-char delimiter port)
  (string-for-each
   (lambda (char)
     (cond ((or (eq? char delimiter) (eq? char #\\)) (put-escaped char))
           ((not (%control? char)) (%put-char char port))
           ((assq char %character-escapes) => (lambda (entry) (put-escaped (%cdr entry))))
           (else (%put-string (string-append "\\x" (%char->hexadecimal char) ";") port))))
   text)
  (%put-char delimiter port))

(define (%needs-bars? name)
  (define (special? char)
    (or (%control? char)
        (%reader-space? char)
        (case char ((#\( #\) #\[ #\] #\{ #\} #\" #\; #\' #\` #\, #\| #\\) #t) (else #f))))
  (or (eq? (string-length name) 0)
      (%starts-with? #\# name)
      (and (char<=? (%string-ref name 0) #\9) (or (string=? name ".") (string->number name)))
      (let any-special? ((index 0))
        (and (%fx< index (string-length name))
             (or (special? (%string-ref name index)) (any-special? (%fx+ index 1)))))))
