; Writes data to a string and reads them back.
; size: 50000

(define out (open-output-string))
(do ((n (read) (- n 1))) ((= n 0))
  (write (list n 'item "text") out))

(define in (open-input-string (get-output-string out)))
(display (do ((datum (read in) (read in)) (sum 0 (+ sum (car datum)))) ((eof-object? datum) sum)))
