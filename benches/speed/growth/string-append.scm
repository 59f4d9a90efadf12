; Joins many strings in one call.
; size: 100000

(display (string-length (apply string-append (map number->string (iota (read))))))
