;;; Building, measuring and searching lists.

(define (list . items) items)

(define make-list
  (case-lambda
    ((count) (make-list count 0))
    ((count fill)
     (%expect 'make-list %non-negative-integer? count)
     (do ((remaining count (%fx- remaining 1))
          (items '() (cons fill items)))
         ((eq? remaining 0) items)))))

(define iota
  (case-lambda
    ((count) (iota count 0 1))
    ((count start) (iota count start 1))
    ((count start step)
     (%expect 'iota %non-negative-integer? count)
     (%expect 'iota number? start)
     (%expect 'iota number? step)
     (do ((index (%fx- count 1) (%fx- index 1))
          (items '() (cons (+ start (* index step)) items)))
         ((%fx< index 0) items)))))

;; Returns the length of `items`, or #f if the list is improper or circular. This is Floyd's cycle detection:
;; `fast` advances two pairs for each one of `slow`, so they meet in a cycle.
(define (%count-proper-list items)
  (let loop ((fast items) (slow items) (count 0))
    (if (pair? fast)
        (let ((fast (%cdr fast)))
          (if (pair? fast)
              (and (not (eq? fast slow))
                   (loop (%cdr fast) (%cdr slow) (%fx+ count 2)))
              (and (null? fast) (%fx+ count 1))))
        (and (null? fast) count))))

(define-inlinable (%get-list-length who items)
  (or (%count-proper-list items) (%wrong-type who items 'proper-list)))

(define (length items) (%get-list-length 'length items))
(define (list? value) (and (%count-proper-list value) #t))

;; Whether a traversal of `items` has reached `()` at `rest`. An improper tail is an error.
(define-syntax %at-end?
  (syntax-rules ()
    ((_ who rest items)
     (cond ((pair? rest) #f)
           ((null? rest) #t)
           (else (%wrong-type who items 'proper-list))))))

(define (%reverse-onto items tail)
  (if (pair? items)
      (%reverse-onto (%cdr items) (cons (%car items) tail))
      tail))

(define (%reverse who items)
  (let loop ((rest items) (reversed '()))
    (if (%at-end? who rest items)
        reversed
        (loop (%cdr rest) (cons (%car rest) reversed)))))

(define (reverse items) (%reverse 'reverse items))

(define append
  (case-lambda
    ((front back) (%append-two-lists front back))
    (() '())
    (lists (let ((reversed (%reverse-onto lists '())))
             (fold-left (lambda (back front) (%append-two-lists front back)) (%car reversed) (%cdr reversed))))))

;; Recursion is fastest, but its depth is limited so that a long list cannot overflow the stack.
(define (%append-two-lists front back)
  (let copy-list ((rest front) (depth 0))
    (cond ((%at-end? 'append rest front) back)
          ((%fx< depth 1000) (cons (%car rest) (copy-list (%cdr rest) (%fx+ depth 1))))
          (else (%get-list-length 'append front)
                (%reverse-onto (%reverse-onto rest '()) back)))))

(define (list-copy items)
  (let loop ((rest items) (reversed '()))
    (if (pair? rest)
        (loop (%cdr rest) (cons (%car rest) reversed))
        (%reverse-onto reversed rest))))

(define (last-pair items)
  (%expect 'last-pair pair? items)
  (let loop ((rest items))
    (if (pair? (%cdr rest)) (loop (%cdr rest)) rest)))

;;; Access by index.

(define (%drop-elements who items index)
  (unless (%non-negative-integer? index) (%raise-list-index-error who items index))
  (let loop ((rest items) (remaining index))
    (cond ((eq? remaining 0) rest)
          ((pair? rest) (loop (%cdr rest) (%fx- remaining 1)))
          (else (%raise-list-index-error who items index)))))

(define (%get-pair-at who items index)
  (let ((rest (%drop-elements who items index)))
    (if (pair? rest) rest (%raise-list-index-error who items index))))

(define (%raise-list-index-error who items index)
  (if (or (pair? items) (null? items))
      (%bad-index who items index)
      (%wrong-type who items 'list)))

(define (list-tail items index) (%drop-elements 'list-tail items index))
(define (list-ref items index) (%car (%get-pair-at 'list-ref items index)))
(define (list-set! items index value) (set-car! (%get-pair-at 'list-set! items index) value))

;;; Search.

(define-syntax %find-tail
  (syntax-rules ()
    ((_ who same? key items)
     (let search ((rest items))
       (cond ((%at-end? who rest items) #f)
             ((same? key (%car rest)) rest)
             (else (search (%cdr rest))))))))

(define-syntax %find-entry
  (syntax-rules ()
    ((_ who same? key entries)
     (let search ((rest entries))
       (if (%at-end? who rest entries)
           #f
           (let ((entry (%car rest)))
             (cond ((not (pair? entry)) (%wrong-type who entries 'list-of-pairs))
                   ((same? key (%car entry)) entry)
                   (else (search (%cdr rest))))))))))

(define-inlinable (memq key items) (%find-tail 'memq eq? key items))
(define-inlinable (memv key items) (%find-tail 'memv eqv? key items))
(define-inlinable (assq key entries) (%find-entry 'assq eq? key entries))
(define-inlinable (assv key entries) (%find-entry 'assv eqv? key entries))

(define member
  (case-lambda
    ((key items)
     (if (%atom? key) (%find-tail 'member eq? key items) (%find-tail 'member equal? key items)))
    ((key items same?)
     (%expect 'member procedure? same?)
     (%find-tail 'member same? key items))))

(define assoc
  (case-lambda
    ((key entries)
     (if (%atom? key) (%find-entry 'assoc eq? key entries) (%find-entry 'assoc equal? key entries)))
    ((key entries same?)
     (%expect 'assoc procedure? same?)
     (%find-entry 'assoc same? key entries))))
