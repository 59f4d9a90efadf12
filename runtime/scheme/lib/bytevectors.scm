;;; Bytevectors, and their conversion to and from text.

(define (%byte? value)
  (and (%non-negative-integer? value) (%fx< value 256)))

(define make-bytevector
  (case-lambda
    ((size) (make-bytevector size 0))
    ((size fill)
     (%expect 'make-bytevector %non-negative-integer? size)
     (%expect 'make-bytevector %byte? fill)
     (%c-call "cutaway_make_bytevector" size fill))))

(define (bytevector . bytes)
  (let ((result (make-bytevector (length bytes))))
    (fold-left (lambda (index byte)
                 (%expect 'bytevector %byte? byte)
                 (bytevector-u8-set! result index byte)
                 (%fx+ index 1))
               0 bytes)
    result))

(define (%copy-bytes! target target-start source start end)
  (%c-call "cutaway_copy_bytes" target target-start source start end)
  (%unspecified))

(define bytevector-copy
  (%lambda-with-range (bytevector-copy source) (start end) (bytevector? bytevector-length source)
    (let ((result (make-bytevector (%fx- end start))))
      (%copy-bytes! result 0 source start end)
      result)))

(define bytevector-copy!
  (%lambda-with-range (bytevector-copy! target target-start source) (start end) (bytevector? bytevector-length source)
    (%expect 'bytevector-copy! bytevector? target)
    (%check-capacity 'bytevector-copy! target (bytevector-length target) target-start (%fx- end start))
    (%copy-bytes! target target-start source start end)))

(define (bytevector-append . parts)
  (define (add-length total part)
    (%expect 'bytevector-append bytevector? part)
    (%fx+ total (bytevector-length part)))
  (let ((result (make-bytevector (fold-left add-length 0 parts))))
    (fold-left (lambda (target-start part)
                 (%copy-bytes! result target-start part 0 (bytevector-length part))
                 (%fx+ target-start (bytevector-length part)))
               0 parts)
    result))

(define utf8->string
  (%lambda-with-range (utf8->string bytes) (start end) (bytevector? bytevector-length bytes)
    (%c-call "cutaway_decode_bytes" bytes start end)))

(define string->utf8
  (%lambda-with-range (string->utf8 text) (start end) (string? string-length text)
    (%c-call "cutaway_encode_string" text start end)))
