;;; `equal?`, which terminates on cyclic data.
;;;
;;; The algorithm is Adams and Dybvig's, from "Efficient Nondestructive Equality Checking for Trees and Graphs".
;;; Two objects that are compared a second time may be assumed equal, since the first comparison finds any
;;; difference. Recording every comparison in a union-find structure would be slow, so the traversal alternates
;;; between many fast steps, which record nothing, and a few slow steps. Small data needs no slow step.

(define (symbol=? first . more) (%all-related? 'symbol=? symbol? 'symbol eq? first more))
(define (boolean=? first . more) (%all-related? 'boolean=? boolean? 'boolean eq? first more))

;; Common values that are `equal?` only to themselves.
(define-inlinable (%atom? value)
  (or (fixnum? value) (symbol? value) (char? value)))

(define-inlinable (equal? left right)
  (or (eq? left right)
      (and (not (fixnum? left)) (not (symbol? left)) (%equal? left right))))

(define %fast-step-count 2000)
(define %slow-step-count 20)

;; #f, or a union-find forest: a table from an object to another that is assumed equal to it.
(define %assumptions #f)

(define (%equal? left right)
  (let ((fuel (%compare-structures left right %fast-step-count)))
    (set! %assumptions #f)
    (and fuel #t)))

;; Returns #f if `left` and `right` differ, and otherwise the remaining fuel. Steps are fast while `fuel` is
;; positive.
(define (%compare-structures left right fuel)
  (cond ((eq? left right) fuel)
        ((pair? left)
         (and (pair? right)
              (if (and (%fx<= fuel 0) (%already-assumed? left right))
                  0
                  (let ((fuel (if (eq? (%car left) (%car right))
                                  (%consume-fuel fuel)
                                  (%compare-structures (%car left) (%car right) (%consume-fuel fuel)))))
                    (and fuel (%compare-structures (%cdr left) (%cdr right) fuel))))))
        ((vector? left)
         (and (vector? right)
              (eq? (vector-length left) (vector-length right))
              (if (and (%fx<= fuel 0) (%already-assumed? left right))
                  0
                  (%compare-elements left right (%consume-fuel fuel)))))
        ((string? left) (and (string? right) (eq? (%compare-strings left right) 0) fuel))
        ((bytevector? left) (and (bytevector? right) (%same-bytes? left right) fuel))
        (else (and (eqv? left right) fuel))))

(define-inlinable (%consume-fuel fuel)
  (if (%fx> (%fx+ fuel %slow-step-count) 0) (%fx- fuel 1) %fast-step-count))

(define (%compare-elements left right fuel)
  (let loop ((index 0) (fuel fuel))
    (if (and fuel (%fx< index (vector-length left)))
        (loop (%fx+ index 1) (%compare-structures (%vector-ref left index) (%vector-ref right index) fuel))
        fuel)))

(define (%same-bytes? left right)
  (and (eq? (bytevector-length left) (bytevector-length right))
       (let loop ((index 0))
         (or (eq? index (bytevector-length left))
             (and (eq? (bytevector-u8-ref left index) (bytevector-u8-ref right index))
                  (loop (%fx+ index 1)))))))

;; Whether `left` and `right` are in the same equivalence class. If they are not, merges their classes.
(define (%already-assumed? left right)
  (unless %assumptions (set! %assumptions (make-eq-hashtable)))
  (let ((left (%find-representative left))
        (right (%find-representative right)))
    (or (eq? left right)
        (begin (%table-set! %assumptions left right) #f))))

(define (%find-representative object)
  (let ((parent (%table-ref %assumptions object #f)))
    (if parent
        (let ((root (%find-representative parent)))
          (%table-set! %assumptions object root)
          root)
        object)))
