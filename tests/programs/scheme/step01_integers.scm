; Integers, up to the boundaries of the fixnum range.

(define (show value) (write value) (newline))

(show 0)                                                        ; prints: 0
(show -17)                                                      ; prints: -17
(show 1152921504606846975)                                      ; prints: 1152921504606846975
(show -1152921504606846976)                                     ; prints: -1152921504606846976
42 ; prints: 42
