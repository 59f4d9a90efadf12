;;; The tokenizer. `read-token` gives the end-of-file object, or a pair of a kind and a payload:
;;;
;;;     (datum . 42)         a number, symbol, string, character or boolean
;;;     (open . #\()         or #\[                 (close . #\))    or #\]
;;;     (vector . #\()       for #(                 (bytevector . #\()   for #u8(
;;;     (prefix . quote)     or quasiquote, unquote, unquote-splicing
;;;     (dot . #\.)                                 (comment . #\;)  for #;
;;;     (label . 0)          for #0=                (reference . 0)  for #0#

(define read-token
  (case-lambda
    (() (read-token (current-input-port)))
    ((port) (%check-text-input 'read-token port) (%scan-token port))))

(define (%scan-token port)
  (let ((char (%read-char port)))
    (cond ((eof-object? char) char)
          ((%reader-space? char) (%scan-token port))
          (else
           (case char
             ((#\( #\[) (cons 'open char))
             ((#\) #\]) (cons 'close char))
             ((#\') (cons 'prefix 'quote))
             ((#\`) (cons 'prefix 'quasiquote))
             ((#\,) (cons 'prefix (if (%take-char? #\@ port) 'unquote-splicing 'unquote)))
             ((#\") (cons 'datum (%read-quoted #\" port)))
             ((#\|) (cons 'datum (string->symbol (%read-quoted #\| port))))
             ((#\;) (read-line port) (%scan-token port))
             ((#\#) (%scan-hash-token port))
             (else (%make-word-token (%read-word (list char) port) port)))))))

;; As in the compiler's reader, the zero-width spaces also separate tokens.
(define (%reader-space? char)
  (or (char-whitespace? char)
      (case char ((#\x200b #\x2060 #\xfeff) #t) (else #f))))

;; The syntax after a # ignores case, in ASCII letters only.
(define (%downcase-ascii word)
  (string-map (lambda (char) (if (%ascii? char) (char-downcase char) char)) word))

(define (%take-char? expected port)
  (and (eq? (%peek-char port) expected) (%read-char port) #t))

(define (%delimiter? char)
  (or (eof-object? char)
      (%reader-space? char)
      (case char
        ((#\( #\) #\[ #\] #\" #\; #\' #\` #\, #\|) #t)
        (else #f))))

;; Reads up to a delimiter. `chars` holds the characters read so far, in reverse.
(define (%read-word chars port)
  (if (%delimiter? (%peek-char port))
      (list->string (reverse chars))
      (%read-word (cons (%read-char port) chars) port)))

;; The ports on which #!fold-case is in effect.
(define %folding-ports '())

(define (%fold-case-for-port port word)
  (if (memq port %folding-ports) (string-foldcase word) word))

(define (%make-word-token word port)
  (if (string=? word ".")
      (cons 'dot #\.)
      (cons 'datum (or (string->number word) (string->symbol (%fold-case-for-port port word))))))

;;; Tokens that start with #

(define (%scan-hash-token port)
  (cond ((%take-char? #\( port) (cons 'vector #\())
        ((%take-char? #\; port) (cons 'comment #\;))
        ((%take-char? #\| port) (%skip-block-comment 1 port) (%scan-token port))
        ((%take-char? #\\ port) (cons 'datum (%read-character port)))
        ((%next-is-digit? port) (%scan-label 0 port))
        (else (%scan-hash-word (%read-word (list #\#) port) port))))

(define (%scan-hash-word word port)
  (define (word-is? . spellings) (member (%downcase-ascii word) spellings))
  (cond ((word-is? "#t" "#true") (cons 'datum #t))
        ((word-is? "#f" "#false") (cons 'datum #f))
        ((and (word-is? "#u8") (%take-char? #\( port)) (cons 'bytevector #\())
        ((word-is? "#!fold-case" "#!no-fold-case")
         (set! %folding-ports (filter (lambda (other) (not (eq? other port))) %folding-ports))
         (if (word-is? "#!fold-case") (set! %folding-ports (cons port %folding-ports)))
         (%scan-token port))
        ;; A shebang line, or the #lang line that DrRacket puts at the top of every file.
        ((or (word-is? "#lang" "#!") (string=? (substring word 0 (min 3 (string-length word))) "#!/"))
         (read-line port)
         (%scan-token port))
        ((string->number word) => (lambda (number) (cons 'datum number)))
        (else (%raise-read-error "unknown syntax:" word))))

(define (%next-is-digit? port)
  (let ((char (%peek-char port)))
    (and (char? char) (char<=? #\0 char #\9))))

(define (%scan-label number port)
  (cond ((%next-is-digit? port) (%scan-label (+ (* number 10) (digit-value (%read-char port))) port))
        ((%take-char? #\= port) (cons 'label number))
        ((%take-char? #\# port) (cons 'reference number))
        (else (%raise-read-error "expected = or # after the label" number))))

(define (%skip-block-comment depth port)
  (if (> depth 0)
      (let ((char (%read-char port)))
        (cond ((eof-object? char) (%raise-read-error "the input ends inside a #| comment"))
              ((and (eq? char #\|) (%take-char? #\# port)) (%skip-block-comment (- depth 1) port))
              ((and (eq? char #\#) (%take-char? #\| port)) (%skip-block-comment (+ depth 1) port))
              (else (%skip-block-comment depth port))))))

;;; Characters and strings

(define (%read-character port)
  (let ((first (%read-char port)))
    (cond ((eof-object? first) (%raise-read-error "the input ends inside a character"))
          ((not (or (char-alphabetic? first) (%between? #\0 first #\9))) first)
          ((%delimiter? (%peek-char port)) first)
          (else (%look-up-character-name (%read-word (list first) port))))))

(define (%look-up-character-name name)
  (let ((entries (member (%downcase-ascii name)
                         (append %character-names %other-character-names)
                         (lambda (expected entry) (string=? expected (cdr entry))))))
    (or (and entries (caar entries))
        (and (memq (string-ref name 0) '(#\x #\X)) (%parse-hex-character name 1))
        (%raise-read-error "unknown character name:" name))))

;; Returns the character whose hexadecimal code is `text` from `start` to its end, or #f.
(define (%parse-hex-character text start)
  (let ((end (string-length text)))
    (and (< start end)
         (= (%skip-digits text start 16) end)
         (let ((code (%digits->integer text start end 16)))
           (and (or (< code #xd800) (< #xdfff code #x110000)) (integer->char code))))))

;; Reads the rest of a "string" or a |symbol|, after the opening `delimiter`.
(define (%read-quoted delimiter port)
  (let loop ((chars '()))
    (let ((char (%read-char port)))
      (cond ((eof-object? char) (%raise-read-error "the input ends before the closing" delimiter))
            ((eq? char delimiter) (list->string (reverse chars)))
            ((eq? char #\\)
             (let ((escaped (%read-escape port)))
               (loop (if escaped (cons escaped chars) chars))))
            ((and (eq? char #\return) (eq? (%peek-char port) #\newline)) (loop chars))
            (else (loop (cons char chars)))))))

;; Returns the character that the escape after a backslash denotes, or #f for a line continuation.
(define (%read-escape port)
  (case (%peek-char port)
    ((#\space #\tab #\return #\newline)
     (%skip-intraline-space port)
     (if (not (%take-char? #\newline port)) (%raise-read-error "only a line end may follow \\ and blanks"))
     (%skip-intraline-space port)
     #f)
    (else
     (let ((char (%read-char port)))
       (case char
         ((#\a) #\alarm)
         ((#\b) #\backspace)
         ((#\n) #\newline)
         ((#\r) #\return)
         ((#\t) #\tab)
         ((#\" #\\ #\|) char)
         ((#\x #\X)
          (let ((digits (%read-word '() port)))
            (or (and (%take-char? #\; port) (%parse-hex-character digits 0))
                (%raise-read-error "\\x needs a character's code in hexadecimal and a semicolon:" digits))))
         (else (%raise-read-error "unknown escape:" char)))))))

(define (%skip-intraline-space port)
  (if (or (%take-char? #\space port) (%take-char? #\tab port) (%take-char? #\return port))
      (%skip-intraline-space port)))
