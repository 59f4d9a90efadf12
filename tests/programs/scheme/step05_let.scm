; Local variables. An initializer is evaluated in the scope outside its `let`.

(define (show value) (write value) (newline))

(show (let ([width 6] [height 7]) (* width height)))            ; prints: 42
(show (let ((x 1)) (let ((x (+ x 1)) (y x)) (list x y))))       ; prints: (2 1)
(show (let () 'nothing-bound))                                  ; prints: nothing-bound
