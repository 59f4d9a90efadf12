; A rest parameter is a fresh list of the remaining arguments.

(define (show value) (write value) (newline))

(show ((lambda all all)))                                       ; prints: ()
(show ((lambda (first . rest) (list first rest)) 1 2 3 4 5 6 7 8)) ; prints: (1 (2 3 4 5 6 7 8))
(show ((lambda (a b c d e f g . rest) (cons g rest)) 1 2 3 4 5 6 7 8)) ; prints: (7 8)
(define area (case-lambda ((side) (* side side)) ((w h) (* w h)) (sides sides)))
(show (list (area 3) (area 3 4) (area 1 2 3)))                  ; prints: (9 12 (1 2 3))
