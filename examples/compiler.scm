;;; A compiler in Scheme, from a small language of integers and functions to x86-64.
;;;
;;;     cutaway run examples/compiler.scm < program > program.s && cc program.s && ./a.out
;;;
;;;     program    = { (define (name parameter ...) expression) } expression
;;;     expression = integer | name | (operator expression expression) | (name expression ...)
;;;                | (if expression expression expression) | (let ((name expression)) expression)
;;;
;;; Each expression leaves its value in %rax. Arguments and variables live on the stack, and an
;;; environment gives each one's offset from %rbp. Zero is false.

(define (emit . parts)
  (display "  ")
  (for-each display parts)
  (newline))

(define (emit-label label)
  (display label)
  (display ":\n"))

(define labels 0)

(define (new-label)
  (set! labels (+ labels 1))
  (string-append ".L" (number->string labels)))

;; The left operand is in %rax, and the right in %rcx.
(define operators
  '((+ "addq %rcx, %rax")
    (- "subq %rcx, %rax")
    (* "imulq %rcx, %rax")
    (< "cmpq %rcx, %rax" "setl %al" "movzbq %al, %rax")
    (= "cmpq %rcx, %rax" "sete %al" "movzbq %al, %rax")))

;; Each function's name, label and number of parameters.
(define functions '())

(define (look-up name table)
  (cdr (or (assq name table) (error "unknown name:" name))))

;; `depth` counts the words that have been pushed since %rbp.
(define (compile form environment depth)
  (cond ((exact-integer? form) (emit "movq $" form ", %rax"))
        ((symbol? form) (emit "movq " (look-up form environment) "(%rbp), %rax"))
        ((eq? (car form) 'if) (apply compile-if environment depth (cdr form)))
        ((eq? (car form) 'let) (compile-let environment depth (caadr form) (caddr form)))
        ((assq (car form) operators) (apply compile-operator environment depth form))
        (else (compile-call environment depth (car form) (cdr form)))))

(define (compile-if environment depth test consequent alternative)
  (let* ((otherwise (new-label)) (end (new-label)))
    (compile test environment depth)
    (emit "testq %rax, %rax")
    (emit "jz " otherwise)
    (compile consequent environment depth)
    (emit "jmp " end)
    (emit-label otherwise)
    (compile alternative environment depth)
    (emit-label end)))

(define (compile-let environment depth binding body)
  (compile (cadr binding) environment depth)
  (emit "pushq %rax")
  (compile body (cons (cons (car binding) (* -8 (+ depth 1))) environment) (+ depth 1))
  (emit "addq $8, %rsp"))

(define (compile-operator environment depth operator left right)
  (compile right environment depth)
  (emit "pushq %rax")
  (compile left environment (+ depth 1))
  (emit "popq %rcx")
  (for-each emit (look-up operator operators)))

(define (compile-call environment depth name arguments)
  (let ((function (look-up name functions)) (count (length arguments)))
    (unless (= count (cadr function)) (error "wrong number of arguments for" name))
    (for-each (lambda (argument pushed)
                (compile argument environment (+ depth pushed))
                (emit "pushq %rax"))
              (reverse arguments)
              (iota count))
    (emit "call " (car function))
    (emit "addq $" (* 8 count) ", %rsp")))

(define (compile-function label parameters body . afterwards)
  (emit-label label)
  (emit "pushq %rbp")
  (emit "movq %rsp, %rbp")
  (compile body (map cons parameters (iota (length parameters) 16 8)) 0)
  (for-each emit afterwards)
  (emit "popq %rbp")
  (emit "ret"))

(define (compile-program definitions expression)
  (set! functions
        (map (lambda (definition) (list (caadr definition) (new-label) (length (cdadr definition))))
             definitions))
  (for-each (lambda (definition function) (compile-function (cadr function) (cdadr definition) (caddr definition)))
            definitions
            functions)
  (emit ".globl main")
  (compile-function "main" '() expression
                    "leaq format(%rip), %rdi" "movq %rax, %rsi" "xorl %eax, %eax" "call printf@PLT" "xorl %eax, %eax")
  (emit-label "format")
  (emit ".string \"%ld\\n\"")
  (emit ".section .note.GNU-stack, \"\", @progbits"))

(let loop ((definitions '()))
  (let ((form (read)))
    (cond ((eof-object? form) (error "the program must end with an expression"))
          ((and (pair? form) (eq? (car form) 'define)) (loop (cons form definitions)))
          (else (compile-program (reverse definitions) form)))))

;; For example, it
;; reads: (* 6 7)
;; prints:   .globl main
;; prints: main:
;; prints:   pushq %rbp
;; prints:   movq %rsp, %rbp
;; prints:   movq $7, %rax
;; prints:   pushq %rax
;; prints:   movq $6, %rax
;; prints:   popq %rcx
;; prints:   imulq %rcx, %rax
;; prints:   leaq format(%rip), %rdi
;; prints:   movq %rax, %rsi
;; prints:   xorl %eax, %eax
;; prints:   call printf@PLT
;; prints:   xorl %eax, %eax
;; prints:   popq %rbp
;; prints:   ret
;; prints: format:
;; prints:   .string "%ld\n"
;; prints:   .section .note.GNU-stack, "", @progbits
