; Only #f is false, and only one branch runs.

(define (show value) (write value) (newline))

(show (list (if 0 'yes 'no) (if '() 'yes 'no) (if #f 'yes 'no))) ; prints: (yes yes no)
(show (if (< 1 2) 'safe (car 0)))                               ; prints: safe
(show (if (if (> 1 2) #t #f) 1 (if #t 2 3)))                    ; prints: 2
