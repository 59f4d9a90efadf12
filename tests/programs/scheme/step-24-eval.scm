;; Step 24: an interpreter, written in Scheme, that shares its globals with compiled code.
(define (run form) (eval form (interaction-environment)))
(define (show form) (write (run form)) (newline))

(define base 10)
(define (add-base n) (+ n base))
(run '(set! base 20))
(run '(define (twice f x) (f (f x))))
(write (twice add-base 1)) (newline)        ; prints: 41

(show '(let loop ((i 0)) (if (< i 300) (loop (+ i 1)) i)))  ; prints: 300
(show '((lambda (a b c d e . rest) (list a e rest)) 1 2 3 4 5 6))  ; prints: (1 5 (6))
(show '(map (case-lambda ((a) 'one) (all 'many)) '(1) '(2)))  ; prints: (many)
(show '(let () (define (even n) (or (= n 0) (odd (- n 1)))) (define (odd n) (and (> n 0) (even (- n 1)))) (even 10)))  ; prints: #t
(show '(do ((i 0 (+ i 1)) (all '() `(,i ,@all))) ((= i 3) all)))  ; prints: (2 1 0)
(show '(let-values (((q r) (floor/ 7 2))) (case q ((3) => -) (else r))))  ; prints: -3
(show '(begin (define-record-type point (point* x) point? (x point-x)) (point-x (point* 4))))  ; prints: 4
(show '(guard (e ((symbol? e) e)) (dynamic-wind list (lambda () (raise 'up)) list)))  ; prints: up

;; Each return of a continuation creates new bindings.
(show '(let ((again #f) (seen '()))
         (let ((x (call/cc (lambda (k) (set! again k) 1))))
           (set! seen (cons (lambda () x) seen))
           (if (< x 3) (again (+ x 1)) (map (lambda (f) (f)) seen)))))  ; prints: (3 2 1)

;; Hygiene, in both directions, with a macro that the compiler defined.
(define-syntax swap!
  (syntax-rules () ((_ a b) (let ((old a)) (set! a b) (set! b old)))))
(show '(let ((old 1) (let 2)) (swap! old let) (list old let)))  ; prints: (2 1)
(show '(let ((else #f)) (cond (else 1) (#t 2))))  ; prints: 2
(show '(let ((x 'outer)) (let-syntax ((m (syntax-rules () ((_) x)))) (let ((x 'inner)) (m)))))  ; prints: outer
(show '(letrec-syntax ((flat (syntax-rules () ((_ (k v ...) ... #(z)) '((k k ...) ... v ... ... z)))))
         (flat (a 1 2) (b) (c 3) #(end))))  ; prints: ((a a b c) (b a b c) (c a b c) 1 2 3 end)
(show '(let ()
         (define-syntax define-lister
           (syntax-rules () ((_ name) (define-syntax name (syntax-rules () ((_ x (... ...)) (list x (... ...))))))))
         (define-lister items)
         (items 1 2)))                      ; prints: (1 2)

;; Redefinition affects earlier callers, but neither the library's macros nor the report's environment.
(run '(define (second items) (cadr items)))
(run '(define (cadr items) 'mine))
(run '(define (memv . any) #f))
(show '(list (second '(1 2)) (case 1 ((1 2) 'found))))  ; prints: (mine found)
(write (list (eval '(cadr '(1 2)) (scheme-report-environment 5))
             (eval '(if 1 2) (null-environment 5))
             (eval '(* 2 3) (environment '(scheme base)))))
(newline)                                   ; prints: (2 2 6)

(define path (string-append "loaded" ".scm"))
(call-with-output-file path (lambda (port) (write '(define loaded (add-base 1)) port)))
(load path)
(delete-file path)
(show 'loaded)                              ; prints: 21
