;;; `syntax-rules`, for `eval`.
;;;
;;; Matching returns a list of (variable depth . form). A variable under n ellipses has depth n, and its form is
;;; a list nested n deep.

;;; Expansion may not terminate, so each top-level form has a budget of steps.

(define %expansion-budget 0)

(define (%refill-expansion-budget!)
  (set! %expansion-budget 100000000))

(define-inlinable (%consume-budget! work)
  (set! %expansion-budget (- %expansion-budget work)))

(define (%expand-macro macro form scope)
  (%consume-budget! 200)
  (if (< %expansion-budget 0) (%raise-syntax-error "this macro's expansion does not end:" (car form)))
  (let try-rules ((rules (%macro-rules macro)))
    (if (null? rules) (%raise-syntax-error "no rule of the macro matches" form))
    (let ((matches (%match-pattern macro (cdaar rules) (cdr form) scope '())))
      (if matches
          (%instantiate-template macro (cadar rules) matches)
          (try-rules (cdr rules))))))

;; transformer = ("syntax-rules" [ ellipsis ] (literal ...) (pattern template) ...)
(define (%parse-macro form scope)
  (define (raise-malformed-error)
    (%raise-syntax-error "expected (syntax-rules (literal ...) (pattern template) ...), but found" form))
  (define (parse-rules ellipsis rest)
    (if (not (and (pair? rest) (list? (car rest)) (%every? %identifier? (car rest)) (%every? rule? (cdr rest))))
        (raise-malformed-error))
    (%make-macro ellipsis (car rest) (cdr rest) scope))
  (define (rule? rule) (and (list? rule) (= (length rule) 2) (pair? (car rule))))
  (let ((keyword (%resolve-form-keyword form scope)))
    (cond ((%macro? keyword) (%parse-macro (%expand-macro keyword form scope) scope))
          ((not (and (%core-form-named? keyword 'syntax-rules) (list? form) (pair? (cdr form))))
           (raise-malformed-error))
          ((%identifier? (cadr form)) (parse-rules (cadr form) (cddr form)))
          (else (parse-rules #f (cdr form))))))

(define (%every? satisfies? items)
  (or (null? items) (and (satisfies? (car items)) (%every? satisfies? (cdr items)))))

(define (%literal? macro x)
  (memq x (%macro-literals macro)))

(define (%ellipsis? macro x)
  (and (if (%macro-ellipsis macro) (eq? x (%macro-ellipsis macro)) (eq? (%get-base-name x) '...))
       (not (%literal? macro x))))

;; Whether the first element of a pattern or a template has an ellipsis after it.
(define (%repeats? macro pair)
  (and (pair? (cdr pair)) (%ellipsis? macro (cadr pair))))

(define (%pattern-variable? macro x)
  (and (%identifier? x) (not (%literal? macro x)) (not (eq? (%get-base-name x) '_))))

;;; Matching

;; Returns `matches` extended by the variables of `pattern`, or #f if `form` does not match.
(define (%match-pattern macro pattern form scope matches)
  (cond ((%pattern-variable? macro pattern) (cons (cons pattern (cons 0 form)) matches))
        ((%identifier? pattern)
         (and (or (not (%literal? macro pattern))
                  (and (%identifier? form)
                       (%same-denotation? (%resolve-identifier form scope)
                                          (%resolve-identifier pattern (%macro-scope macro)))))
              matches))
        ((vector? pattern)
         (and (vector? form) (%match-pattern macro (vector->list pattern) (vector->list form) scope matches)))
        ((not (pair? pattern)) (and (equal? pattern form) matches))
        ((%repeats? macro pattern) (%match-repetition macro (car pattern) (cddr pattern) form scope matches))
        (else
         (let ((matches (and (pair? form) (%match-pattern macro (car pattern) (car form) scope matches))))
           (and matches (%match-pattern macro (cdr pattern) (cdr form) scope matches))))))

;; The repeated pattern takes every element that the patterns after it do not need.
(define (%match-repetition macro repeated after form scope matches)
  (if (and (null? after) (%pattern-variable? macro repeated))
      ;; Sharing the list, here and in the template, saves a recursive macro one copy for each step.
      (and (list? form)
           (begin (%consume-budget! (length form)) (cons (cons repeated (cons 1 form)) matches)))
      (let loop ((count (- (%count-pairs form) (%count-pairs after))) (form form) (iterations '()))
        (%consume-budget! 10)
        (cond ((< count 0) #f)
              ((= count 0)
               (%match-pattern macro after form scope (%merge-iterations macro repeated iterations matches)))
              (else
               (let ((iteration (%match-pattern macro repeated (car form) scope '())))
                 (and iteration (loop (- count 1) (cdr form) (cons iteration iterations)))))))))

(define (%count-pairs form)
  (let loop ((rest form) (pair-count 0))
    (cond ((not (pair? rest)) pair-count)
          ((> pair-count 16777216) (%raise-syntax-error "a form cannot be a circular list"))
          (else (loop (cdr rest) (+ pair-count 1))))))

;; Binds each variable of `pattern` to the list of the forms that it matched. `iterations` is in reverse order.
(define (%merge-iterations macro pattern iterations matches)
  (let visit-pattern ((pattern pattern) (depth 1) (matches matches))
    (cond ((%ellipsis? macro pattern) matches)
          ((%pattern-variable? macro pattern)
           (let ((forms (fold-left (lambda (forms iteration) (cons (cddr (assq pattern iteration)) forms)) '()
                                   iterations)))
             (cons (cons pattern (cons depth forms)) matches)))
          ((vector? pattern) (visit-pattern (vector->list pattern) depth matches))
          ((pair? pattern)
           (visit-pattern (cdr pattern) depth
                          (visit-pattern (car pattern) (if (%repeats? macro pattern) (+ depth 1) depth) matches)))
          (else matches))))

;;; Template instantiation

(define (%instantiate-template macro template matches)
  (define aliases '())
  (define (rename-identifier name)
    (if (not (assq name aliases))
        (set! aliases (cons (cons name (%make-alias name (%macro-scope macro))) aliases)))
    (cdr (assq name aliases)))
  ;; Inside (... template), an ellipsis is an ordinary name.
  (define (fill-template template matches escaped?)
    (%consume-budget! 10)
    (cond ((%identifier? template)
           (cond ((%find-match template 0 matches) => cddr)
                 ((assq template matches) (%raise-syntax-error "the template needs more ellipses after" template))
                 (else (rename-identifier template))))
          ((vector? template) (list->vector (fill-template (vector->list template) matches escaped?)))
          ((not (pair? template)) template)
          ((and (not escaped?) (%ellipsis? macro (car template)) (pair? (cdr template)))
           (fill-template (cadr template) matches #t))
          ((and (not escaped?) (%repeats? macro template))
           (let count-ellipses ((ellipses 1) (last (cdr template)))
             (if (%repeats? macro last)
                 (count-ellipses (+ ellipses 1) (cdr last))
                 (let ((forms (repeat-template (car template) ellipses matches)))
                   (if (null? (cdr last))
                       forms
                       (begin (%consume-budget! (* 10 (length forms)))
                              (append forms (fill-template (cdr last) matches #f))))))))
          (else (cons (fill-template (car template) matches escaped?)
                      (fill-template (cdr template) matches escaped?)))))
  (define (repeat-template template ellipses matches)
    (let ((drivers (%find-driving-matches macro template (- ellipses 1) matches)))
      (cond ((null? drivers) (%raise-syntax-error "no pattern variable has the right number of ellipses in" template))
            ((and (%identifier? template) (eq? (cadar drivers) 1)) (cddar drivers))
            ((= ellipses 1)
             (%map-iterations (lambda (iteration) (fill-template template iteration #f)) drivers matches))
            (else (apply append
                         (%map-iterations (lambda (iteration) (repeat-template template (- ellipses 1) iteration))
                                                 drivers matches))))))
  (fill-template template matches #f))

(define (%find-match variable depth matches)
  (cond ((null? matches) #f)
        ((and (eq? (caar matches) variable) (eq? (cadar matches) depth)) (car matches))
        (else (%find-match variable depth (cdr matches)))))

;; Returns the matches that an ellipsis iterates over: those whose depth is one more than the ellipses nested in
;; it.
(define (%find-driving-matches macro template inner matches)
  (let visit-template ((template template) (inner inner) (found '()))
    (cond ((%identifier? template)
           (let ((match (%find-match template (+ inner 1) matches)))
             (if (and match (not (memq match found))) (cons match found) found)))
          ((vector? template) (visit-template (vector->list template) inner found))
          ((pair? template)
           (let count-ellipses ((depth inner) (last template))
             (if (%repeats? macro last)
                 (count-ellipses (+ depth 1) (cdr last))
                 (visit-template (cdr last) inner (visit-template (car template) depth found)))))
          (else found))))

;; Calls `fill-template` for each index of the drivers' lists, with each driver bound to its element at that
;; index.
(define (%map-iterations fill-template drivers matches)
  (let ((count (length (cddar drivers))))
    (if (not (%every? (lambda (driver) (= (length (cddr driver)) count)) drivers))
        (%raise-syntax-error "these pattern variables matched different numbers of forms:" (map car drivers))))
  (let loop ((lists (map cddr drivers)) (forms '()))
    (if (null? (car lists))
        (reverse forms)
        (let ((iteration (map (lambda (driver items) (cons (car driver) (cons (- (cadr driver) 1) (car items))))
                              drivers lists)))
          (loop (map cdr lists) (cons (fill-template (append iteration matches)) forms))))))
