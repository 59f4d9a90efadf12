(define (show value) (write value) (newline))

;; A macro's own variable captures none of the user's, and the user's none of the macro's.
(define-syntax swap!
  (syntax-rules () ((_ a b) (let ((held a)) (set! a b) (set! b held)))))
(show (let ((held 1) (other 2)) (swap! held other) (list held other)))   ; prints: (2 1)
(show (let ((if list) (t 3)) (or #f t)))                                 ; prints: 3
(show (let ((x 'outer))
        (let-syntax ((get (syntax-rules () ((_) x))))
          (let ((x 'inner)) (get)))))                                    ; prints: outer
(show (let ((else #f) (=> 1)) (cond (else 'no) (#t => 'yes))))           ; prints: yes

;; Ellipses: nested, flattened, followed by more, in vectors, renamed and escaped.
(define-syntax table
  (syntax-rules () ((_ (key value ...) ...) '((value ... key) ...))))
(show (table (a 1 2) (b) (c 3)))                                         ; prints: ((1 2 a) (b) (3 c))
(define-syntax flat
  (syntax-rules () ((_ (item ...) ...) '(item ... ...))))
(show (flat (1 2) () (3)))                                               ; prints: (1 2 3)
(define-syntax ends
  (syntax-rules () ((_ first middle ... last . tail) '(last first (middle ...) tail))))
(show (ends 1 2 3 4 . 5))                                                ; prints: (4 1 (2 3) 5)
(define-syntax turn
  (syntax-rules () ((_ #(first rest ...)) #(rest ... first))))
(show (turn #(1 2 3)))                                                   ; prints: #(2 3 1)
(define-syntax dots
  (syntax-rules etc () ((_ x etc) '((x ...) etc))))
(show (dots 1 2))                                                        ; prints: ((1 ...) (2 ...))
(define-syntax product
  (syntax-rules () ((_ (a ...) (b ...)) '((a b ...) ...))))
(show (product (1 2) (x y z)))                                           ; prints: ((1 x y z) (2 x y z))

;; Macros that define macros, and definitions in a body.
(define-syntax define-lister
  (syntax-rules ()
    ((_ name tag) (define-syntax name (syntax-rules () ((_ x (... ...)) (list 'tag x (... ...))))))))
(define-lister point at)
(show (point 1 (+ 1 1)))                                                 ; prints: (at 1 2)
(define-syntax define-counter
  (syntax-rules ()
    ((_ next) (begin (define count 0) (define (next) (set! count (+ count 1)) count)))))
(show (let ((count 10))
        (define-counter a)
        (define-counter b)
        (a)
        (list (a) (b) count)))                                           ; prints: (2 1 10)
(show (letrec-syntax ((odd (syntax-rules () ((_) #f) ((_ x . more) (even . more))))
                      (even (syntax-rules () ((_) #t) ((_ x . more) (odd . more)))))
        (odd a b c)))                                                    ; prints: #t

;; The library's macros keep using the library's procedures.
(define (append . lists) 'mine)
(define (eqv? a b) #f)
(show `(1 ,@(list 2) 3))                                                 ; prints: (1 2 3)
(show (case 2 ((1 2) 'small) (else 'large)))                             ; prints: small
