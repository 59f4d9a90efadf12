;;; Hash tables under the names of SRFI 69, MIT Scheme and R6RS. All make the same kind of table.

(define (make-equal-hash-table . size) (%make-table 'equal #f))
(define (make-strong-eqv-hash-table . size) (%make-table 'eqv #f))
(define (make-string-hash-table . size) (%make-table 'equal #f))
(define (make-eq-hashtable . size) (%make-table 'eq #f))
(define (make-eqv-hashtable . size) (%make-table 'eqv #f))
(define (make-hashtable hash same? . size) (%make-table-for-equivalence 'make-hashtable same? hash))

(define make-hash-table
  (case-lambda
    (() (%make-table 'equal #f))
    ((same?) (%make-table-for-equivalence 'make-hash-table same? (%select-default-hash same?)))
    ((same? hash . size) (%make-table-for-equivalence 'make-hash-table same? hash))))

(define (%select-default-hash same?)
  (cond ((eq? same? string-ci=?) string-ci-hash)
        ((eq? same? =) (lambda (number) (if (zero? number) 0 (equal-hash (inexact number)))))
        (else equal-hash)))

;; For the standard equivalences, the built-in hash function is correct and faster, so `hash` is ignored.
(define (%make-table-for-equivalence who same? hash)
  (%expect who procedure? same?)
  (%expect who procedure? hash)
  (cond ((eq? same? eq?) (%make-table 'eq #f))
        ((eq? same? eqv?) (%make-table 'eqv #f))
        ((or (eq? same? equal?) (eq? same? string=?)) (%make-table 'equal #f))
        (else (%make-table same? hash))))

(define alist->hash-table
  (case-lambda
    ((entries) (alist->hash-table entries equal?))
    ((entries same?) (alist->hash-table entries same? (%select-default-hash same?)))
    ((entries same? hash . size)
     (%get-list-length 'alist->hash-table entries)
     (let ((table (%make-table-for-equivalence 'alist->hash-table same? hash)))
       (for-each (lambda (entry)
                   (%expect 'alist->hash-table pair? entry)
                   (unless (%table-has? table (%car entry))
                     (%table-set! table (%car entry) (%cdr entry))))
                 entries)
       table))))

(define (string-hash text)
  (%expect 'string-hash string? text)
  (equal-hash text))

(define (string-ci-hash text)
  (%expect 'string-ci-hash string? text)
  (equal-hash (string-foldcase text)))

(define (symbol-hash symbol)
  (%expect 'symbol-hash symbol? symbol)
  (equal-hash symbol))

(define (%check-table who value)
  (%expect who %hash-table? value)
  value)

(define (%table-has? table key)
  (and (%find-entry-index table key (%hash-key table key)) #t))

(define (%list-table-keys table) (%table->list table (lambda (key value) key)))
(define (%list-table-values table) (%table->list table (lambda (key value) value)))

;; `missing` is a thunk, or #f to make a missing key an error.
(define (%look-up-key who table key missing)
  (let ((value (%table-ref (%check-table who table) key (%unbound))))
    (when missing (%expect who procedure? missing))
    (cond ((not (%unbound? value)) value)
          (missing (missing))
          (else (%raise-error who "found no key " (%format-briefly key) " in the table")))))

(define (%update-entry! who table key update default)
  (%expect who procedure? update)
  (%table-set! table key (update (%table-ref (%check-table who table) key default))))

;; Iterates over a copy of the entries, so `visit` may mutate the table.
(define (%walk-table who table visit)
  (%expect who procedure? visit)
  (for-each (lambda (entry) (visit (%car entry) (%cdr entry)))
            (%table->list (%check-table who table) cons)))

;;; SRFI 69 and MIT Scheme.

(define (hash-table? value) (%hash-table? value))
(define (hash-table-set! table key value) (%table-set! (%check-table 'hash-table-set! table) key value))
(define (hash-table-delete! table key) (%table-delete! (%check-table 'hash-table-delete! table) key))
(define (hash-table-contains? table key) (%table-has? (%check-table 'hash-table-contains? table) key))
(define (hash-table-exists? table key) (%table-has? (%check-table 'hash-table-exists? table) key))
(define (hash-table-size table) (%table-size (%check-table 'hash-table-size table)))
(define (hash-table-count table) (%table-size (%check-table 'hash-table-count table)))
(define (hash-table-keys table) (%list-table-keys (%check-table 'hash-table-keys table)))
(define (hash-table-values table) (%list-table-values (%check-table 'hash-table-values table)))
(define (hash-table->alist table) (%table->list (%check-table 'hash-table->alist table) cons))
(define (hash-table-walk table visit) (%walk-table 'hash-table-walk table visit))
(define (hash-table-copy table . mutable?) (%copy-table (%check-table 'hash-table-copy table)))
(define (hash-table-clear! table) (%clear-table! (%check-table 'hash-table-clear! table)))
(define (hash-table/put! table key value) (%table-set! (%check-table 'hash-table/put! table) key value))
(define (hash-table/get table key default) (%table-ref (%check-table 'hash-table/get table) key default))

(define (hash-table-ref/default table key default)
  (%table-ref (%check-table 'hash-table-ref/default table) key default))

(define hash-table-ref
  (case-lambda
    ((table key) (%look-up-key 'hash-table-ref table key #f))
    ((table key missing) (%look-up-key 'hash-table-ref table key missing))
    ((table key missing found)
     (%expect 'hash-table-ref procedure? found)
     (let* ((present? (%table-has? (%check-table 'hash-table-ref table) key))
            (value (%look-up-key 'hash-table-ref table key missing)))
       (if present? (found value) value)))))

(define hash-table-update!
  (case-lambda
    ((table key update) (hash-table-update! table key update #f))
    ((table key update missing)
     (%expect 'hash-table-update! procedure? update)
     (%table-set! table key (update (%look-up-key 'hash-table-update! table key missing))))))

(define (hash-table-update!/default table key update default)
  (%update-entry! 'hash-table-update!/default table key update default))

(define (hash-table-fold table combine initial)
  (%expect 'hash-table-fold procedure? combine)
  (fold-left (lambda (result entry) (combine (%car entry) (%cdr entry) result))
             initial
             (%table->list (%check-table 'hash-table-fold table) cons)))

;;; R6RS.

(define (hashtable? value) (%hash-table? value))
(define (hashtable-ref table key default) (%table-ref (%check-table 'hashtable-ref table) key default))
(define (hashtable-set! table key value) (%table-set! (%check-table 'hashtable-set! table) key value))
(define (hashtable-delete! table key) (%table-delete! (%check-table 'hashtable-delete! table) key))
(define (hashtable-contains? table key) (%table-has? (%check-table 'hashtable-contains? table) key))
(define (hashtable-size table) (%table-size (%check-table 'hashtable-size table)))
(define (hashtable-keys table) (list->vector (%list-table-keys (%check-table 'hashtable-keys table))))
(define (hashtable-copy table . mutable?) (%copy-table (%check-table 'hashtable-copy table)))
(define (hashtable-clear! table) (%clear-table! (%check-table 'hashtable-clear! table)))

(define (hashtable-update! table key update default)
  (%update-entry! 'hashtable-update! table key update default))

(define (hashtable-entries table)
  (%expect 'hashtable-entries %hash-table? table)
  (values (list->vector (%list-table-keys table)) (list->vector (%list-table-values table))))
