;;; Characters. ASCII is handled here, and the rest of Unicode by the tables of unicode.c.

(define-syntax %make-char-comparison
  (syntax-rules ()
    ((_ who related? key)
     (case-lambda
       ((left right)
        (%expect 'who char? left)
        (%expect 'who char? right)
        (related? (key left) (key right)))
       ((first . more) (%all-related? 'who char? 'char who first more))))))

(define char=? (%make-char-comparison char=? %fx= char->integer))
(define char<? (%make-char-comparison char<? %fx< char->integer))
(define char>? (%make-char-comparison char>? %fx> char->integer))
(define char<=? (%make-char-comparison char<=? %fx<= char->integer))
(define char>=? (%make-char-comparison char>=? %fx>= char->integer))

(define char-ci=? (%make-char-comparison char-ci=? %fx= %get-folded-code))
(define char-ci<? (%make-char-comparison char-ci<? %fx< %get-folded-code))
(define char-ci>? (%make-char-comparison char-ci>? %fx> %get-folded-code))
(define char-ci<=? (%make-char-comparison char-ci<=? %fx<= %get-folded-code))
(define char-ci>=? (%make-char-comparison char-ci>=? %fx>= %get-folded-code))

(define (%get-folded-code char) (char->integer (char-foldcase char)))

(define-inlinable (%ascii? char) (char<? char #\x80))
(define-inlinable (%between? low char high) (and (char<=? low char) (char<=? char high)))

;; The standard's names, which `write` uses, and the other names that `read` accepts.
(define %character-names
  '((#\space . "space") (#\newline . "newline") (#\tab . "tab") (#\return . "return") (#\null . "null")
    (#\alarm . "alarm") (#\backspace . "backspace") (#\escape . "escape") (#\delete . "delete")))

(define %other-character-names
  '((#\null . "nul") (#\newline . "linefeed") (#\vtab . "vtab") (#\page . "page") (#\escape . "esc")))

;;; Classes.

(define-inlinable (char-alphabetic? char)
  (%expect 'char-alphabetic? char? char)
  (if (%ascii? char)
      (or (%between? #\a char #\z) (%between? #\A char #\Z))
      (%unicode-letter? char)))

(define-inlinable (char-numeric? char)
  (%expect 'char-numeric? char? char)
  (if (%ascii? char) (%between? #\0 char #\9) (and (digit-value char) #t)))

(define-inlinable (char-whitespace? char)
  (%expect 'char-whitespace? char? char)
  (if (%ascii? char)
      (or (eq? char #\space) (%between? #\tab char #\return))
      (%unicode-space? char)))

(define (char-upper-case? char)
  (%expect 'char-upper-case? char? char)
  (if (%ascii? char) (%between? #\A char #\Z) (%c-call "cutaway_is_upper_case" char)))

(define (char-lower-case? char)
  (%expect 'char-lower-case? char? char)
  (if (%ascii? char) (%between? #\a char #\z) (%c-call "cutaway_is_lower_case" char)))

(define (%unicode-letter? char) (%c-call "cutaway_is_letter" char))
(define (%unicode-space? char) (%c-call "cutaway_is_space" char))

;; The first code point of each run of ten decimal digits (general category Nd), in Unicode 17.0.
(define %zero-digits
  '(#x30 #x660 #x6f0 #x7c0 #x966 #x9e6 #xa66 #xae6 #xb66 #xbe6 #xc66 #xce6 #xd66 #xde6 #xe50 #xed0 #xf20
    #x1040 #x1090 #x17e0 #x1810 #x1946 #x19d0 #x1a80 #x1a90 #x1b50 #x1bb0 #x1c40 #x1c50 #xa620 #xa8d0 #xa900
    #xa9d0 #xa9f0 #xaa50 #xabf0 #xff10 #x104a0 #x10d30 #x10d40 #x11066 #x110f0 #x11136 #x111d0 #x112f0 #x11450
    #x114d0 #x11650 #x116c0 #x116d0 #x116da #x11730 #x118e0 #x11950 #x11bf0 #x11c50 #x11d50 #x11da0 #x11de0
    #x11f50 #x16130 #x16a60 #x16ac0 #x16b50 #x16d70 #x1ccf0 #x1d7ce #x1d7d8 #x1d7e2 #x1d7ec #x1d7f6 #x1e140
    #x1e2f0 #x1e4f0 #x1e5f1 #x1e950 #x1fbf0))

(define (digit-value char)
  (%expect 'digit-value char? char)
  (let loop ((zeros %zero-digits))
    (and (pair? zeros)
         (let ((offset (%fx- (char->integer char) (%car zeros))))
           (cond ((%fx< offset 0) #f)
                 ((%fx< offset 10) offset)
                 (else (loop (%cdr zeros))))))))

;;; Case. Index 0 of a mapping in C is the simple mapping, from one character to one.

(define (char-upcase char)
  (%expect 'char-upcase char? char)
  (cond ((%between? #\a char #\z) (%fixnum->char (%fx- (char->integer char) 32)))
        ((%ascii? char) char)
        (else (%c-call "cutaway_map_to_upper_case" char 0))))

(define (char-downcase char)
  (%expect 'char-downcase char? char)
  (cond ((%between? #\A char #\Z) (%fixnum->char (%fx+ (char->integer char) 32)))
        ((%ascii? char) char)
        (else (%c-call "cutaway_map_to_lower_case" char 0))))

(define (char-foldcase char)
  (%expect 'char-foldcase char? char)
  (if (%ascii? char) (char-downcase char) (%c-call "cutaway_fold_case" char 0)))
