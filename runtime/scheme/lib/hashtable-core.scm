;;; The hash table implementation. hashtables.scm defines the public procedures.
;;;
;;; Entries are stored in one vector in insertion order, with four slots each: key, value, hash, and the index
;;; of the next entry in the same bucket. So the iteration order is deterministic.
;;;
;;; A pair in an `eq?` table is hashed by its address, which the collector changes. A minor collection moves
;;; only young objects, and only the latest entries can have young keys. So a minor collection requires
;;; rehashing the entries from `young-start` on, and a major collection all of them.

(define-record-type %hash-table
  (%make-table-record same? hash buckets entries used size young-start collection-count major-count)
  %hash-table?
  (same? %table-same?)                            ; `eq`, `eqv`, `equal` or the user's procedure
  (hash %table-hash)                              ; the user's procedure, or #f
  (buckets %table-buckets %set-table-buckets!)    ; the index of each bucket's newest entry, or #f
  (entries %table-entries %set-table-entries!)
  (used %table-used %set-table-used!)             ; the index for the next entry
  (size %table-size %set-table-size!)
  (young-start %table-young-start %set-table-young-start!)
  ;; The collector's counters at the last rehash.
  (collection-count %table-collection-count %set-table-collection-count!)
  (major-count %table-major-count %set-table-major-count!))

(define (%entry-key entries index) (vector-ref entries index))
(define (%entry-value entries index) (vector-ref entries (%fx+ index 1)))
(define (%entry-hash entries index) (%vector-ref entries (%fx+ index 2)))    ; #f once deleted
(define (%entry-next entries index) (%vector-ref entries (%fx+ index 3)))

(define (%make-table same? hash)
  (let ((table (%make-table-record same? hash #f #f 0 0 0 -1 -1)))
    (%clear-table! table)
    table))

(define %min-table-capacity 8)

(define (%clear-table! table) (%reset-table! table %min-table-capacity))

;; The capacity is a power of two.
(define (%reset-table! table capacity)
  (%set-table-buckets! table (make-vector capacity #f))
  (%set-table-entries! table (make-vector (%fx* capacity 4) #f))
  (%set-table-used! table 0)
  (%set-table-size! table 0)
  (%set-table-young-start! table 0))

;; Fibonacci hashing: multiplies by the golden ratio, in fixed point. That spreads keys that differ by a power
;; of two, as addresses do, but preserves cache locality for consecutive keys.
(define (%compute-bucket-index buckets hash)
  (let ((folded (%fxand (%fxxor hash (%fx>> hash 30)) #x3fffffff)))
    (%fxand (%fx>> (%fx* folded 868675383) 29) (%fx- (vector-length buckets) 1))))

;;; Finding and changing entries.

(define (%find-entry-index table key hash)
  (let ((entries (%table-entries table))
        (buckets (%table-buckets table)))
    (let loop ((index (%vector-ref buckets (%compute-bucket-index buckets hash))))
      (and index
           (if (and (eq? hash (%entry-hash entries index))
                    (let ((candidate (%vector-ref entries index)))
                      (or (eq? key candidate) (%same-key? (%table-same? table) key candidate))))
               index
               (loop (%entry-next entries index)))))))

(define (%same-key? same? key candidate)
  (case same?
    ((eq) #f)
    ((eqv) (eqv? key candidate))
    ((equal) (equal? key candidate))
    (else (same? key candidate))))

(define (%table-ref table key default)
  (let ((index (%find-entry-index table key (%hash-key table key))))
    (if index (%entry-value (%table-entries table) index) default)))

(define (%table-set! table key value)
  (let* ((hash (%hash-key table key))
         (index (%find-entry-index table key hash)))
    (if index
        (vector-set! (%table-entries table) (%fx+ index 1) value)
        (%add-entry! table key value hash))))

(define (%add-entry! table key value hash)
  (when (eq? (%table-used table) (vector-length (%table-entries table)))
    (%rebuild-table! table))
  (let ((entries (%table-entries table))
        (index (%table-used table)))
    (%vector-set! entries index key)
    (%vector-set! entries (%fx+ index 1) value)
    (%link-entry! (%table-buckets table) entries index hash)
    (%set-table-used! table (%fx+ index 4))
    (%set-table-size! table (%fx+ (%table-size table) 1))))

(define (%link-entry! buckets entries index hash)
  (let ((bucket (%compute-bucket-index buckets hash)))
    (%vector-set! entries (%fx+ index 2) hash)
    (%vector-set! entries (%fx+ index 3) (%vector-ref buckets bucket))
    (%vector-set! buckets bucket index)))

(define (%table-delete! table key)
  (let* ((hash (%hash-key table key))
         (index (%find-entry-index table key hash)))
    (when index
      (let* ((entries (%table-entries table))
             (buckets (%table-buckets table))
             (bucket (%compute-bucket-index buckets hash)))
        (let unlink-entry ((container buckets) (slot bucket))
          (let ((next (vector-ref container slot)))
            (cond ((eq? next index) (%vector-set! container slot (%entry-next entries index)))
                  (next (unlink-entry entries (%fx+ next 3))))))
        (vector-fill! entries #f index (%fx+ index 4))
        (%set-table-size! table (%fx- (%table-size table) 1))))))

;; Removes the deleted entries, and resizes the table to at least twice the number of remaining ones.
(define (%rebuild-table! table)
  (let ((entries (%table-entries table))
        (used (%table-used table)))
    (do ((capacity %min-table-capacity (%fx* capacity 2)))
        ((%fx>= capacity (%fx* (%table-size table) 2)) (%reset-table! table capacity)))
    (%add-entries! table entries used)))

(define (%add-entries! table entries used)
  (do ((index 0 (%fx+ index 4)))
      ((eq? index used))
    (when (%entry-hash entries index)
      (%add-entry! table (%entry-key entries index) (%entry-value entries index) (%entry-hash entries index)))))

(define (%copy-table table)
  (let ((copy (%make-table (%table-same? table) (%table-hash table))))
    (%add-entries! copy (%table-entries table) (%table-used table))
    copy))

;; Returns the list of `(select key value)` for each entry, in insertion order.
(define (%table->list table select)
  (let ((entries (%table-entries table)))
    (do ((index (%fx- (%table-used table) 4) (%fx- index 4))
         (items '() (if (%entry-hash entries index)
                        (cons (select (%entry-key entries index) (%entry-value entries index)) items)
                        items)))
        ((%fx< index 0) items))))

;;; Hashes, which are fixnums and never negative.

(define (%hash-key table key)
  (cond ((%table-hash table) (%normalize-hash ((%table-hash table) key)))
        ((fixnum? key) (%fxand key #xfffffffffffffff))
        ((symbol? key) (%fxand (%symbol-hash key) #xfffffffffffffff))
        (else (%hash-object table key))))

(define (%hash-object table key)
  (cond ((%hashed-by-address? table key)
         (%rehash-moved-keys! table)
         (%address key))
        (else (equal-hash key))))

(define (%normalize-hash hash)
  (unless (exact-integer? hash)
    (%raise-error #f "a hash function must give an exact integer, but this one gave " (%format-briefly hash)))
  (modulo hash #xfffffffffffffff))

(define (%hashed-by-address? table key)
  (cond ((or (pair? key) (vector? key) (string? key) (bytevector? key))
         (not (eq? (%table-same? table) 'equal)))
        (else (or (%record? key) (procedure? key)))))

;; Nothing allocates between this call and the end of the lookup, so no key moves in that interval.
(define (%rehash-moved-keys! table)
  (let ((collection-count (%c-call "cutaway_count_collections"))
        (major-count (%c-call "cutaway_count_major_collections")))
    (unless (and (eq? collection-count (%table-collection-count table)) (eq? major-count (%table-major-count table)))
      (%rehash-entries! table (if (eq? major-count (%table-major-count table)) (%table-young-start table) 0))
      (%set-table-collection-count! table collection-count)
      (%set-table-major-count! table major-count))))

(define (%rehash-entries! table start)
  (let ((entries (%table-entries table))
        (buckets (%table-buckets table))
        (used (%table-used table)))
    ;; In reverse insertion order, each entry is at the head of its bucket when it is unlinked.
    (do ((index (%fx- used 4) (%fx- index 4)))
        ((%fx< index start))
      (when (%entry-hash entries index)
        (%vector-set! buckets (%compute-bucket-index buckets (%entry-hash entries index))
                      (%entry-next entries index))))
    (%set-table-young-start! table used)
    (do ((index start (%fx+ index 4)))
        ((eq? index used))
      (let ((key (%entry-key entries index))
            (hash (%entry-hash entries index)))
        (cond ((not hash))
              ((%hashed-by-address? table key)
               (%link-entry! buckets entries index (%address key))
               (when (and (%fx< index (%table-young-start table)) (%c-call "cutaway_is_young" key))
                 (%set-table-young-start! table index)))
              (else (%link-entry! buckets entries index hash)))))))

;; The number of further pairs and vectors that `equal-hash` may traverse, which makes it terminate on a cycle.
(define %hash-fuel 0)

(define (equal-hash value)
  (set! %hash-fuel 1000)
  (%hash-value value 0))

(define (%combine-hashes hash part)
  (%fxand (%fx+ (%fx* hash 1000003) (%fxand part #xffffffffff)) #x7fffffffff))

(define (%hash-value value hash)
  (cond ((fixnum? value) (%combine-hashes hash (%fxxor value (%fx>> value 39))))
        ((symbol? value) (%combine-hashes hash (%symbol-hash value)))
        ((char? value) (%combine-hashes hash (char->integer value)))
        ((or (pair? value) (vector? value))
         (set! %hash-fuel (%fx- %hash-fuel 1))
         (cond ((%fx< %hash-fuel 0) hash)
               ((pair? value) (%hash-value (%cdr value) (%hash-value (%car value) (%combine-hashes hash 1))))
               (else (do ((index 0 (%fx+ index 1))
                          (hash hash (%hash-value (%vector-ref value index) hash)))
                         ((eq? index (vector-length value)) hash)))))
        ;; All NaNs are `eqv?`, whatever their bits.
        ((and (%flonum? value) (nan? value)) hash)
        ((or (string? value) (bytevector? value) (%flonum? value) (%bignum? value))
         (%combine-hashes hash (%c-call "cutaway_hash_contents" value)))
        ((%ratio? value) (%hash-value (%ratio-numerator value) (%hash-value (%ratio-denominator value) hash)))
        (else (%combine-hashes hash (if value 2 3)))))
