; Symbols are interned, primitives are values, and the library keeps its own definitions.

(define (show value) (write value) (newline))

(show (eq? 'apple (string->symbol "apple")))                    ; prints: #t
(show (list (symbol? 'a) (symbol? "a") (eq? 'a 'A) (symbol->string 'Pear))) ; prints: (#t #f #f "Pear")
(show (list (symbol=? 'a 'a 'a) (symbol=? 'a 'b) (boolean=? #f #f))) ; prints: (#t #f #t)
(show (map (lambda (operation) (operation '(1 2))) (list car cdr pair?))) ; prints: (1 (2) #t)
(define (reverse items) 'mine)
(show (list (reverse '(1 2)) (map + '(1 2) '(3 4) '(5 6))))     ; prints: (mine (9 12))
