;;; The executable form of `eval`'s code: a node is a closure that maps a frame to a value.
;;;
;;; A form is analyzed once, however often its node runs (Feeley and Lapalme, "Using Closures for Code
;;; Generation"). A node calls its last child in tail position, which preserves proper tail calls. An
;;; interpreted procedure is an ordinary closure, which compiled code can call.

(define (%make-constant-node value)
  (lambda (frame) value))

(define (%make-if-node test consequent alternative)
  (lambda (frame) (if (test frame) (consequent frame) (alternative frame))))

(define (%make-or-node nodes)
  (if (null? (cdr nodes))
      (car nodes)
      (let ((first (car nodes)) (rest (%make-or-node (cdr nodes))))
        (lambda (frame) (or (first frame) (rest frame))))))

(define (%make-sequence-node nodes)
  (if (null? (cdr nodes))
      (car nodes)
      (let ((first (car nodes)) (rest (%make-sequence-node (cdr nodes))))
        (lambda (frame) (first frame) (rest frame)))))

;;; Variables

(define (%get-outer-frame frame count)
  (if (eq? count 0) frame (%get-outer-frame (%vector-ref frame 0) (%fx- count 1))))

;; Makes a node that evaluates `result` with `value` bound to a local variable's value. Depths 0 and 1 are
;; unrolled.
(define-syntax %make-slot-node
  (syntax-rules ()
    ((_ depth index value result)
     (case depth
       ((0) (lambda (frame) (let ((value (%vector-ref frame index))) result)))
       ((1) (lambda (frame) (let ((value (%vector-ref (%vector-ref frame 0) index))) result)))
       (else (lambda (frame) (let ((value (%vector-ref (%get-outer-frame frame depth) index))) result)))))))

(define (%make-local-node depth index)
  (%make-slot-node depth index value value))

(define (%make-recursive-local-node depth index name)
  (%make-slot-node depth index value (if (%unbound? value) (%used-too-early name) value)))

(define (%make-set-local-node depth index value)
  (lambda (frame)
    (%vector-set! (%get-outer-frame frame depth) index (value frame))
    (%unspecified)))

(define-inlinable (%get-global-value name)
  (let ((value (%symbol-value name)))
    (if (%unbound? value) (%report-missing-global name) value)))

;; The names that an interpreted program defines at its top level.
(define %declared-globals '())

(define (%declare-globals names)
  (set! %declared-globals names))

(define (%report-missing-global name)
  (if (memq name %declared-globals) (%used-too-early name) (%unbound-variable name)))

(define (%make-global-node name)
  (lambda (frame) (%get-global-value name)))

(define (%make-define-global-node name value)
  (lambda (frame)
    (%set-symbol-value! name (value frame))
    (%unspecified)))

(define (%make-set-global-node name value)
  (%make-define-global-node name (lambda (frame)
                                   (let ((new (value frame)))
                                     (%get-global-value name)
                                     new))))

;;; Frames. Every value is computed before its frame is allocated, since a continuation may be re-entered.

(define (%run-nodes nodes frame)
  (if (null? nodes)
      '()
      (let ((first ((car nodes) frame)))
        (cons first (%run-nodes (cdr nodes) frame)))))

(define (%make-let-node values body)
  (apply (case-lambda
           (() body)
           ((a) (lambda (frame) (body (vector frame (a frame)))))
           ((a b) (lambda (frame) (body (vector frame (a frame) (b frame)))))
           ((a b c) (lambda (frame) (body (vector frame (a frame) (b frame) (c frame)))))
           (many (lambda (frame) (body (list->vector (cons frame (%run-nodes many frame)))))))
         values))

(define (%make-recursive-frame-node size body)
  (case size
    ((0) body)
    ((1) (lambda (frame) (body (vector frame (%unbound)))))
    (else
     (lambda (frame)
       (let ((inner (make-vector (+ size 1) (%unbound))))
         (%vector-set! inner 0 frame)
         (body inner))))))

;;; Procedures

;; One arity of a procedure. If `rest?`, the remaining arguments are passed as a list. The first clause holds
;; the procedure's name for error messages, or #f.
(define-record-type %clause (%make-clause required rest? body) %clause?
  (required %clause-required)
  (rest? %clause-rest?)
  (body %clause-body)
  (name %clause-name %set-clause-name!))

(define (%make-procedure-node clauses)
  (define-syntax make-fixed-arity-node
    (syntax-rules ()
      ((_ frame inner parameter ...)
       (let ((body (%clause-body (car clauses))))
         (lambda (frame)
           (case-lambda
             ((parameter ...) (body inner))
             (arguments (%raise-arity-error clauses (length arguments)))))))))
  (case (and (= (length clauses) 1) (not (%clause-rest? (car clauses))) (%clause-required (car clauses)))
    ((0) (make-fixed-arity-node frame frame))
    ((1) (make-fixed-arity-node frame (vector frame a) a))
    ((2) (make-fixed-arity-node frame (vector frame a b) a b))
    ((3) (make-fixed-arity-node frame (vector frame a b c) a b c))
    ((4) (make-fixed-arity-node frame (vector frame a b c d) a b c d))
    (else (lambda (frame) (lambda arguments (%enter-clause clauses frame arguments))))))

(define (%enter-clause clauses frame arguments)
  (let ((count (length arguments)))
    (let try-clauses ((remaining clauses))
      (if (null? remaining)
          (%raise-arity-error clauses count)
          (let* ((clause (car remaining)) (required (%clause-required clause)))
            (if (if (%clause-rest? clause) (>= count required) (= count required))
                ((%clause-body clause) (%make-argument-frame frame required (%clause-rest? clause) arguments))
                (try-clauses (cdr remaining))))))))

(define (%make-argument-frame outer required rest? arguments)
  (if (and (eq? required 0) (not rest?))
      outer
      (let ((frame (make-vector (+ required (if rest? 2 1)) outer)))
        (let loop ((index 1) (arguments arguments))
          (cond ((<= index required)
                 (vector-set! frame index (car arguments))
                 (loop (+ index 1) (cdr arguments)))
                (rest? (vector-set! frame index arguments))))
        frame)))

(define (%raise-arity-error clauses count)
  (let ((counts (map %clause-required clauses)))
    (%wrong-count (%clause-name (car clauses)) count (apply min counts)
                  (and (null? (filter %clause-rest? clauses)) (apply max counts)))))

;;; Calls

(define (%make-call-node operator operands)
  (apply (case-lambda
           (() (lambda (frame) ((operator frame))))
           ((a) (lambda (frame) ((operator frame) (a frame))))
           ((a b) (lambda (frame) ((operator frame) (a frame) (b frame))))
           ((a b c) (lambda (frame) ((operator frame) (a frame) (b frame) (c frame))))
           ((a b c d) (lambda (frame) ((operator frame) (a frame) (b frame) (c frame) (d frame))))
           (many (lambda (frame)
                   (let* ((procedure (operator frame)) (arguments (%run-nodes many frame)))
                     (if (procedure? procedure) (apply procedure arguments) (%not-a-procedure procedure))))))
         operands))

;; A call of a global variable. The most common primitives are inlined, guarded by a check that the variable
;; still has its original value.
(define (%make-global-call-node name operands)
  (define general-node (%make-call-node (%make-global-node name) operands))
  (define original (%library-value name))
  (define-syntax inline-primitives
    (syntax-rules ()
      ((_ arguments primitive ...)
       (case name
         ((primitive) (lambda (frame)
                        (if (eq? (%symbol-value name) original)
                            (run-operands primitive frame . arguments)
                            (general-node frame))))
         ...
         (else general-node)))))
  (define-syntax run-operands
    (syntax-rules ()
      ((_ primitive frame operand ...) (primitive (operand frame) ...))))
  (apply (case-lambda
           ((a) (inline-primitives (a) car cdr cadr cddr null? pair? not zero?))
           ((a b) (inline-primitives (a b) + - * = < > <= >= eq? cons vector-ref))
           (others general-node))
         operands))
