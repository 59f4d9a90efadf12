; Characters and strings, in ASCII and beyond.

(define (show value) (write value) (newline))

(show (list (char->integer #\λ) (integer->char 65)))            ; prints: (955 #\A)
(show (list (char=? #\a #\a #\b) (char<? #\a #\b #\c) (char>? #\b #\a))) ; prints: (#f #t #t)
(show (list (char<=? #\a #\a) (char>=? #\a #\b)))               ; prints: (#t #f)
(show (list (char-ci=? #\ä #\Ä) (char-ci<? #\a #\B) (char-ci>? #\a #\B))) ; prints: (#t #t #f)
(show (list (char-ci<=? #\Z #\z) (char-ci>=? #\a #\Z)))         ; prints: (#t #f)
(define (filter-sample test?) (list->string (filter test? (string->list "aZ5 éЖ٣!"))))
(show (map filter-sample (list char-alphabetic? char-numeric? char-whitespace?))) ; prints: ("aZéЖ" "5٣" " ")
(show (map filter-sample (list char-upper-case? char-lower-case?))) ; prints: ("ZЖ" "aé")
(show (map digit-value '(#\7 #\٣ #\x)))                         ; prints: (7 3 #f)
(show (list (char-upcase #\é) (char-downcase #\Q) (char-foldcase #\ς))) ; prints: (#\É #\q #\σ)

(show (list (string) (string #\a #\b) (string-append "a" "" "bc"))) ; prints: ("" "ab" "abc")
(show (list (substring "cutaway" 3 7) (string-copy "cutaway" 4) (string->list "abc" 1 2)))
; prints: ("away" "way" (#\b))
(show (list (string->vector "ab") (vector->string #(#\x #\y #\z) 1))) ; prints: (#(#\a #\b) "yz")
(define line (string-copy "abcde"))
(string-copy! line 1 line 0 3)
(string-fill! line #\- 4)
(show line)                                                     ; prints: "aabc-"
(show (list (string-upcase "straße") (string-downcase "ΣΟΦΟΣ") (string-foldcase "Maß")))
; prints: ("STRASSE" "σοφος" "mass")
(show (list (string=? "a" "a" "a") (string<? "ab" "abc") (string>? "b" "abc"))) ; prints: (#t #t #t)
(show (list (string<=? "b" "a") (string>=? "b" "b" "a")))       ; prints: (#f #t)
(show (list (string-ci=? "Straße" "STRASSE") (string-ci<? "a" "B") (string-ci>? "a" "B")))
; prints: (#t #t #f)
(show (list (string-ci<=? "A" "a") (string-ci>=? "a" "B")))     ; prints: (#t #f)
(show (list (string-map char-upcase "abc") (string-map (lambda (a b) b) "abc" "xy"))) ; prints: ("ABC" "xy")
(string-for-each write "hi")
(string-for-each (lambda (a b) (display (char<? a b))) "az" "mm")
(newline) ; prints: #\h#\i#t#f
