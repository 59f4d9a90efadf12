(display "before\n")   ; prints: before
(foreign-call "exit" 0)
(display "after\n")
