;;; Higher-order iteration over lists.
;;;
;;; Results are accumulated in reverse, and then copied into order. That uses constant stack and mutates no
;;; pair, so a continuation captured during the iteration can be re-entered. The optimizer inlines each
;;; inlinable procedure, where a `lambda` argument becomes the body of a loop.

(define-inlinable map
  (case-lambda
    ((procedure items)
     (%expect 'map procedure? procedure)
     (let loop ((rest items) (results '()))
       (if (%at-end? 'map rest items)
           (%reverse-onto results '())
           (let ((result (procedure (%car rest))))
             (loop (%cdr rest) (cons result results))))))
    ((procedure lefts rights)
     (%expect 'map procedure? procedure)
     (let loop ((left lefts) (right rights) (results '()))
       (if (or (%at-end? 'map left lefts) (%at-end? 'map right rights))
           (%reverse-onto results '())
           (let ((result (procedure (%car left) (%car right))))
             (loop (%cdr left) (%cdr right) (cons result results))))))
    ((procedure items . more) (%map-rows 'map procedure (cons items more)))))

(define-inlinable for-each
  (case-lambda
    ((procedure items)
     (%expect 'for-each procedure? procedure)
     (let loop ((rest items))
       (unless (%at-end? 'for-each rest items)
         (procedure (%car rest))
         (loop (%cdr rest)))))
    ((procedure items . more) (%for-each-row 'for-each procedure (cons items more)))))

(define-inlinable (filter keep? items)
  (%expect 'filter procedure? keep?)
  (let loop ((rest items) (kept '()))
    (if (%at-end? 'filter rest items)
        (%reverse-onto kept '())
        (let* ((item (%car rest))
               (kept (if (keep? item) (cons item kept) kept)))
          (loop (%cdr rest) kept)))))

(define-inlinable fold-left
  (case-lambda
    ((combine initial items)
     (%expect 'fold-left procedure? combine)
     (let loop ((result initial) (rest items))
       (if (%at-end? 'fold-left rest items)
           result
           (loop (combine result (%car rest)) (%cdr rest)))))
    ((combine initial items . more) (%fold-rows-left combine initial (cons items more)))))

(define-inlinable fold-right
  (case-lambda
    ((combine initial items)
     (%expect 'fold-right procedure? combine)
     (let loop ((result initial) (rest (%reverse 'fold-right items)))
       (if (pair? rest)
           (loop (combine (%car rest) result) (%cdr rest))
           result)))
    ((combine initial items . more) (%fold-rows-right combine initial (cons items more)))))

;; As in SRFI 1, the element comes first: (reduce - 0 '(1 2 3)) is (- 3 (- 2 1)).
(define-inlinable (reduce combine default items)
  (%expect 'reduce procedure? combine)
  (if (%at-end? 'reduce items items)
      default
      (let loop ((result (%car items)) (rest (%cdr items)))
        (if (%at-end? 'reduce rest items)
            result
            (loop (combine (%car rest) result) (%cdr rest))))))

;;; Iteration over several lists. A row holds one element of each, and the shortest list ends the iteration.

(define (%fold-rows who step initial lists)
  (let loop ((result initial) (rests lists))
    (if (%any-at-end? who rests lists)
        result
        (loop (step result (map car rests)) (map cdr rests)))))

(define (%any-at-end? who rests lists)
  (and (pair? rests)
       (or (%at-end? who (%car rests) (%car lists))
           (%any-at-end? who (%cdr rests) (%cdr lists)))))

(define (%map-rows who procedure lists)
  (%expect who procedure? procedure)
  (reverse (%fold-rows who (lambda (results row) (cons (apply procedure row) results)) '() lists)))

(define (%for-each-row who procedure lists)
  (%expect who procedure? procedure)
  (%fold-rows who (lambda (ignored row) (apply procedure row)) #f lists)
  (%unspecified))

(define (%fold-rows-left combine initial lists)
  (%expect 'fold-left procedure? combine)
  (%fold-rows 'fold-left (lambda (result row) (apply combine result row)) initial lists))

(define (%fold-rows-right combine initial lists)
  (%expect 'fold-right procedure? combine)
  (fold-right (lambda (row result) (apply combine (append row (list result))))
              initial
              (%map-rows 'fold-right list lists)))

;; Converts vectors or strings to lists, for the procedures above.
(define (%convert-to-lists who type? type convert sequences)
  (map (lambda (sequence) (if (type? sequence) (convert sequence) (%wrong-type who sequence type)))
       sequences))

;; For variadic comparisons such as `char<?`: whether `related?` holds between each value and its successor.
(define (%all-related? who type? type related? first more)
  (for-each (lambda (value) (unless (type? value) (%wrong-type who value type))) (cons first more))
  (let loop ((left first) (rest more))
    (or (null? rest)
        (and (related? left (%car rest)) (loop (%car rest) (%cdr rest))))))
