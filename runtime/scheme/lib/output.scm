;;; Writing characters and bytes to ports.
;;;
;;; An in-memory port doubles its buffer when it is full. Any other port flushes its buffer to C's stdio at the
;;; end of each operation, so that its output stays in order with that of foreign calls.

(define (%check-text-output who port) (%expect-open who output-port? textual-port? port))
(define (%check-binary-output who port) (%expect-open who output-port? binary-port? port))

(define (%put-char char port)
  (when (eq? (%port-position port) (string-length (%port-buffer port)))
    (%flush-or-grow-buffer! port))
  (let ((position (%port-position port)))
    (%string-set! (%port-buffer port) position char)
    (%set-port-position! port (%fx+ position 1))))

(define (%put-string text port)
  (%for (index 0 (string-length text)) (%put-char (%string-ref text index) port)))

(define (%put-byte byte port)
  (when (eq? (%port-position port) (bytevector-length (%port-buffer port)))
    (%flush-or-grow-buffer! port))
  (bytevector-u8-set! (%port-buffer port) (%port-position port) byte)
  (%set-port-position! port (%fx+ (%port-position port) 1)))

(define (%flush-or-grow-buffer! port)
  (let ((buffer (%port-buffer port)))
    (cond ((%port-device port) (%flush-buffer! port))
          ((string? buffer) (%set-port-buffer! port (string-append buffer buffer)))
          (else (%set-port-buffer! port (bytevector-append buffer buffer))))))

(define (%flush-buffer! port)
  (let ((device (%port-device port))
        (buffer (%port-buffer port))
        (count (%port-position port)))
    (when device
      (%set-port-position! port 0)
      (if (symbol? device)
          (%c-call "cutaway_write_console" (eq? device 'errors) buffer count)
          (%check-write-result #f (%c-call "cutaway_write_file" device buffer count)))
      (%unspecified))))

(define (%write-char who char port)
  (%expect who char? char)
  (%expect-open who output-port? textual-port? port)
  (%put-char char port)
  (when (%port-device port) (%flush-buffer! port)))

(define write-char
  (case-lambda
    ((char) (%write-char 'write-char char (current-output-port)))
    ((char port) (%write-char 'write-char char port))))

(define newline
  (case-lambda
    (() (%write-char 'newline #\newline (current-output-port)))
    ((port) (%write-char 'newline #\newline port))))

(define write-string
  (case-lambda
    ((text) (write-string text (current-output-port)))
    ((text port) (write-string text port 0))
    ((text port start) (write-string text port start (and (string? text) (string-length text))))
    ((text port start end)
     (%expect 'write-string string? text)
     (%check-text-output 'write-string port)
     (%check-range 'write-string text (string-length text) start end)
     (%for (index start end) (%put-char (%string-ref text index) port))
     (%flush-buffer! port))))

(define write-u8
  (case-lambda
    ((byte) (write-u8 byte (current-output-port)))
    ((byte port)
     (%expect 'write-u8 %byte? byte)
     (%check-binary-output 'write-u8 port)
     (%put-byte byte port)
     (%flush-buffer! port))))

(define write-bytevector
  (case-lambda
    ((bytes) (write-bytevector bytes (current-output-port)))
    ((bytes port) (write-bytevector bytes port 0))
    ((bytes port start)
     (write-bytevector bytes port start (and (bytevector? bytes) (bytevector-length bytes))))
    ((bytes port start end)
     (%expect 'write-bytevector bytevector? bytes)
     (%check-binary-output 'write-bytevector port)
     (%check-range 'write-bytevector bytes (bytevector-length bytes) start end)
     (%for (index start end) (%put-byte (bytevector-u8-ref bytes index) port))
     (%flush-buffer! port))))

(define flush-output-port
  (case-lambda
    (() (flush-output-port (current-output-port)))
    ((port)
     (%expect-open 'flush-output-port output-port? port? port)
     (when (%port-device port)
       (%check-write-result 'flush-output-port (%c-call "cutaway_flush_files"))))))
