(define (show value) (write value) (newline))
(define (catch-message thunk) (guard (e (#t (error-object-message e))) (thunk)))

;; A record type's procedures do not depend on the variable that is named after it.
(define-record-type point (make-point x y) point? (x point-x) (y point-y set-point-y!))
(define point (make-point 1 2))
(show (list (point-x point) (make-point 3 4)))       ; prints: (1 #<point x: 3 y: 4>)
(define-record-type box (box content) box? (content unbox))
(show (list (box 1) (unbox (box 2))))                ; prints: (#<box content: 1> 2)

;; A redefined record type is distinct, also for the remaining procedures of the old one.
(define old-point? point?)
(define-record-type point (make-point x) point? (x point-x))
(show (list (old-point? (make-point 1)) (point? (make-point 1))))  ; prints: (#f #t)
(show (catch-message (lambda () (set-point-y! (make-point 1) 0))))
; prints: "`set-point-y!` needs a point, but was given #<point x: 1>"

;; The constructor's parameters may be some of the fields, in any order, and have the type's name.
(define-record-type node (make-node right node) node? (node node-value) (left node-left) (right node-right))
(show (make-node 1 2))                               ; prints: #<node node: 2 left: #f right: 1>
(show (catch-message (lambda () (make-node 1))))     ; prints: "`make-node` takes 2 arguments, but was given 1"

;; Each `define-record-type` creates a distinct type, even if one macro expands to several.
(define-syntax define-markers
  (syntax-rules () ((_ (make is?) ...) (begin (define-record-type marker (make) is?) ...))))
(define-markers (make-red red?) (make-green green?))
(show (list (red? (make-red)) (red? (make-green)) (green? (make-green))))  ; prints: (#t #f #t)
(define (new-type) (define-record-type local make is?) (cons (make) is?))
(show (let ((one (new-type)) (other (new-type))) (list ((cdr one) (car one)) ((cdr one) (car other)))))
; prints: (#t #f)
