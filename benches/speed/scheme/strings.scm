; Strings: splits a text into words, changes them and joins them.
; size: 3000

(define (words text)
  (let loop ((i 0) (start 0) (found '()))
    (cond ((= i (string-length text)) (reverse (cons (substring text start i) found)))
          ((char=? (string-ref text i) #\space) (loop (+ i 1) (+ i 1) (cons (substring text start i) found)))
          (else (loop (+ i 1) start found)))))

(define (mirror word) (list->string (map char-upcase (reverse (string->list word)))))

(define (join words)
  (apply string-append (car words) (map (lambda (word) (string-append " " word)) (cdr words))))

(define (occurrences word words)
  (length (filter (lambda (other) (string=? word other)) words)))

(define text
  (join (map (lambda (n) (string-append (list-ref '("pair" "lambda" "continuation") (modulo n 3)) (number->string n)))
             (iota 400))))

(display (do ((n (read) (- n 1))
              (text text (join (map mirror (words text))))
              (sum 0 (+ sum (occurrences "LAMBDA7" (words text)))))
             ((= n 0) (list sum (substring text 0 30)))))
