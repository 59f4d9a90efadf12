;;; Strings and symbols. A string holds one Unicode code point in each four bytes.

(define make-string
  (case-lambda
    ((size) (make-string size #\space))
    ((size fill)
     (%expect 'make-string %non-negative-integer? size)
     (%expect 'make-string char? fill)
     (%c-call "cutaway_make_string" size fill))))

(define (string . chars) (%list->string 'string chars))
(define (list->string chars) (%list->string 'list->string chars))

(define (%list->string who chars)
  (let ((result (make-string (%get-list-length who chars))))
    (do ((index 0 (%fx+ index 1))
         (rest chars (%cdr rest)))
        ((null? rest) result)
      (let ((char (%car rest)))
        (%expect who char? char)
        (%string-set! result index char)))))

(define string->list
  (%lambda-with-range (string->list text) (start end) (string? string-length text)
    (do ((index (%fx- end 1) (%fx- index 1))
         (chars '() (cons (%string-ref text index) chars)))
        ((%fx< index start) chars))))

(define string->vector
  (%lambda-with-range (string->vector text) (start end) (string? string-length text)
    (list->vector (string->list text start end))))

(define vector->string
  (%lambda-with-range (vector->string chars) (start end) (vector? vector-length chars)
    (%list->string 'vector->string (vector->list chars start end))))

;;; Copying.

;; `target` and `source` are distinct strings. A call to C is faster only for 12 characters or more.
(define (%copy-chars! target target-start source start end)
  (if (%fx< (%fx- end start) 12)
      (let ((offset (%fx- target-start start)))
        (%for (index start end) (%string-set! target (%fx+ index offset) (%string-ref source index))))
      (%c-call "cutaway_copy_string" target target-start source start end)))

(define (%extract-substring text start end)
  (let ((result (make-string (%fx- end start))))
    (%copy-chars! result 0 text start end)
    result))

(define substring
  (%lambda-with-range (substring text) (start end) (string? string-length text)
    (%extract-substring text start end)))

(define string-copy
  (%lambda-with-range (string-copy text) (start end) (string? string-length text)
    (%extract-substring text start end)))

(define string-copy!
  (%lambda-with-range (string-copy! target target-start source) (start end) (string? string-length source)
    (%expect 'string-copy! string? target)
    (%check-capacity 'string-copy! target (string-length target) target-start (%fx- end start))
    (%c-call "cutaway_copy_string" target target-start source start end)
    (%unspecified)))

(define string-fill!
  (%lambda-with-range (string-fill! target fill) (start end) (string? string-length target)
    (%expect 'string-fill! char? fill)
    (%for (index start end) (%string-set! target index fill))))

(define (string-append . parts) (%join-strings parts))

(define (%join-strings parts)
  (let ((result (make-string (%sum-lengths parts 0))))
    (do ((rest parts (%cdr rest))
         (target-start 0 (%fx+ target-start (string-length (%car rest)))))
        ((null? rest) result)
      (%copy-chars! result target-start (%car rest) 0 (string-length (%car rest))))))

(define (%sum-lengths strings total)
  (if (null? strings)
      total
      (let ((text (%car strings)))
        (%expect 'string-append string? text)
        (%sum-lengths (%cdr strings) (%fx+ total (string-length text))))))

;;; Mapping.

(define (string-map procedure text . more)
  (%list->string 'string-map
                 (if (and (null? more) (string? text) (procedure? procedure))
                     (map procedure (string->list text))
                     (%map-rows 'string-map procedure (%strings->lists 'string-map (cons text more))))))

(define-inlinable string-for-each
  (case-lambda
    ((procedure text)
     (%expect 'string-for-each procedure? procedure)
     (%expect 'string-for-each string? text)
     (%for (index 0 (string-length text)) (procedure (%string-ref text index))))
    ((procedure text . more)
     (%for-each-row 'string-for-each procedure (%strings->lists 'string-for-each (cons text more))))))

(define (%strings->lists who strings)
  (%convert-to-lists who string? 'string string->list strings))

;;; Case. Strings use Unicode's full mappings, in which one character maps to up to three: German's sharp s
;;; becomes "SS". Greek's sigma has a separate form at the end of a word.

(define (string-upcase text)
  (%expect 'string-upcase string? text)
  (%map-case char-upcase (lambda (char position index) (%c-call "cutaway_map_to_upper_case" char index)) text))

(define (string-foldcase text)
  (%expect 'string-foldcase string? text)
  (%map-case char-downcase (lambda (char position index) (%c-call "cutaway_fold_case" char index)) text))

(define (string-downcase text)
  (define (letter-at? position)
    (and (%fx>= position 0) (%fx< position (string-length text)) (char-alphabetic? (%string-ref text position))))
  (define (map-unicode char position index)
    (if (and (eq? char #\x3a3) (eq? index 1) (letter-at? (%fx- position 1)) (not (letter-at? (%fx+ position 1))))
        #\x3c2
        (%c-call "cutaway_map_to_lower_case" char index)))
  (%expect 'string-downcase string? text)
  (%map-case char-downcase map-unicode text))

;; `map-unicode` takes a character, its position in `text` and an index from 1. It returns that character of
;; the full mapping, or #f past the last.
(define (%map-case map-ascii map-unicode text)
  (let ((port (open-output-string)))
    (%for (position 0 (string-length text))
      (let ((char (%string-ref text position)))
        (if (%ascii? char)
            (%put-char (map-ascii char) port)
            (let loop ((index 1))
              (let ((target (map-unicode char position index)))
                (when target
                  (%put-char target port)
                  (loop (%fx+ index 1))))))))
    (get-output-string port)))

;;; Comparing.

;; Returns a negative number, zero or a positive number if `left` is less than, equal to or greater than
;; `right`.
(define (%compare-strings left right)
  (let* ((length-difference (%fx- (string-length left) (string-length right)))
         (common-length (if (%fx< length-difference 0) (string-length left) (string-length right))))
    (let loop ((index 0))
      (cond ((eq? index common-length) length-difference)
            ((eq? (%string-ref left index) (%string-ref right index)) (loop (%fx+ index 1)))
            ((char<? (%string-ref left index) (%string-ref right index)) -1)
            (else 1)))))

(define (%compare-folded-strings left right)
  (%compare-strings (string-foldcase left) (string-foldcase right)))

(define-syntax %make-string-comparison
  (syntax-rules ()
    ((_ who related? order)
     (case-lambda
       ((left right)
        (%expect 'who string? left)
        (%expect 'who string? right)
        (related? (order left right) 0))
       ((first . more) (%all-related? 'who string? 'string who first more))))))

(define string=? (%make-string-comparison string=? %fx= %compare-strings))
(define string<? (%make-string-comparison string<? %fx< %compare-strings))
(define string>? (%make-string-comparison string>? %fx> %compare-strings))
(define string<=? (%make-string-comparison string<=? %fx<= %compare-strings))
(define string>=? (%make-string-comparison string>=? %fx>= %compare-strings))

(define string-ci=? (%make-string-comparison string-ci=? %fx= %compare-folded-strings))
(define string-ci<? (%make-string-comparison string-ci<? %fx< %compare-folded-strings))
(define string-ci>? (%make-string-comparison string-ci>? %fx> %compare-folded-strings))
(define string-ci<=? (%make-string-comparison string-ci<=? %fx<= %compare-folded-strings))
(define string-ci>=? (%make-string-comparison string-ci>=? %fx>= %compare-folded-strings))

;;; Symbols.

(define (string->symbol name)
  (%expect 'string->symbol string? name)
  (%c-call "cutaway_intern_string" name))

;; Returns a copy, since `string-set!` could otherwise change the symbol's name.
(define (symbol->string symbol)
  (%expect 'symbol->string symbol? symbol)
  (string-copy (%symbol-name symbol)))
