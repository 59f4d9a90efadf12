; Huffman coding: builds a tree from association lists, then encodes and decodes.
; size: 300

(define (frequencies message)
  (fold-left (lambda (counts item)
               (let ((entry (assv item counts)))
                 (cond (entry (set-cdr! entry (+ (cdr entry) 1)) counts)
                       (else (cons (cons item 1) counts)))))
             '()
             message))

(define (leaf entry) (list (cdr entry) (list (car entry))))
(define (leaf? tree) (null? (cddr tree)))
(define weight car)
(define items cadr)
(define left caddr)
(define right cadddr)
(define (branch a b) (list (+ (weight a) (weight b)) (append (items a) (items b)) a b))

(define (adjoin trees tree)
  (if (or (null? trees) (< (weight tree) (weight (car trees))))
      (cons tree trees)
      (cons (car trees) (adjoin (cdr trees) tree))))

(define (combine trees)
  (if (null? (cdr trees)) (car trees) (combine (adjoin (cddr trees) (branch (car trees) (cadr trees))))))

(define (code item tree)
  (cond ((leaf? tree) '())
        ((memv item (items (left tree))) (cons 0 (code item (left tree))))
        (else (cons 1 (code item (right tree))))))

(define (decode bits root)
  (let walk ((bits bits) (tree root))
    (cond ((leaf? tree) (cons (car (items tree)) (walk bits root)))
          ((null? bits) '())
          (else (walk (cdr bits) (if (= (car bits) 0) (left tree) (right tree)))))))

(define (round-trip message)
  (let* ((tree (combine (fold-left adjoin '() (map leaf (frequencies message)))))
         (bits (apply append (map (lambda (item) (code item tree)) message))))
    (if (equal? (decode bits tree) message) (length bits) (error 'huffman "the message changed"))))

(define (message seed) (map (lambda (i) (integer->char (+ 48 (modulo (* i (+ i seed)) 61)))) (iota 3000)))

(display (do ((n (read) (- n 1)) (total 0 (+ total (round-trip (message n))))) ((= n 0) total)))
