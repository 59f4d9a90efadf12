;;; Reading characters and bytes from ports.

(define (%check-text-input who port) (%expect-open who input-port? textual-port? port))
(define (%check-binary-input who port) (%expect-open who input-port? binary-port? port))

;;; Text. The console's buffer holds one line at a time.

(define (%peek-char port)
  (let ((buffer (%port-buffer port))
        (position (%port-position port)))
    (if (%fx< position (string-length buffer)) (%string-ref buffer position) (%peek-next-line port))))

;; U+FEFF is a byte order mark only at the start of the first line, before which the buffer is empty.
(define (%peek-next-line port)
  (let ((first-line? (eq? (string-length (%port-buffer port)) 0))
        (line (and (%port-device port) (%c-call "cutaway_read_console"))))
    (cond (line (%set-port-buffer! port line)
                (%set-port-position! port 0)
                (when first-line? (%skip-byte-order-mark port))
                (%peek-char port))
          (else (eof-object)))))

(define (%skip-byte-order-mark port)
  (when (%starts-with? #\xfeff (%port-buffer port)) (%set-port-position! port 1)))

(define (%read-char port)
  (let ((char (%peek-char port)))
    (when (char? char) (%set-port-position! port (%fx+ (%port-position port) 1)))
    char))

(define peek-char
  (case-lambda
    (() (peek-char (current-input-port)))
    ((port) (%expect-open 'peek-char input-port? textual-port? port)
            (%peek-char port))))

(define read-char
  (case-lambda
    (() (read-char (current-input-port)))
    ((port) (%expect-open 'read-char input-port? textual-port? port)
            (%read-char port))))

(define char-ready?
  (case-lambda
    (() (char-ready? (current-input-port)))
    ((port) (%check-text-input 'char-ready? port)
            (or (not (%port-device port))
                (%fx< (%port-position port) (string-length (%port-buffer port)))))))

;; A line ends with LF, CR LF or CR.
(define read-line
  (case-lambda
    (() (read-line (current-input-port)))
    ((port)
     (%check-text-input 'read-line port)
     (let loop ((chars '()))
       (let ((char (%read-char port)))
         (cond ((and (eof-object? char) (null? chars)) char)
               ((or (eof-object? char) (eq? char #\newline) (eq? char #\return))
                (when (and (eq? char #\return) (eq? (%peek-char port) #\newline)) (%read-char port))
                (list->string (reverse chars)))
               (else (loop (cons char chars)))))))))

(define read-string
  (case-lambda
    ((count) (read-string count (current-input-port)))
    ((count port)
     (%expect 'read-string %non-negative-integer? count)
     (%check-text-input 'read-string port)
     (let loop ((remaining count) (chars '()))
       (let ((char (and (%fx> remaining 0) (%read-char port))))
         (cond ((char? char) (loop (%fx- remaining 1) (cons char chars)))
               ((and char (null? chars)) char)
               (else (list->string (reverse chars)))))))))

;;; Bytes.

(define (%count-remaining-bytes port)
  (%fx- (bytevector-length (%port-buffer port)) (%port-position port)))

(define (%peek-byte who port)
  (%check-binary-input who port)
  (if (eq? (%count-remaining-bytes port) 0)
      (eof-object)
      (bytevector-u8-ref (%port-buffer port) (%port-position port))))

(define (%take-bytes who count port)
  (%check-binary-input who port)
  (let* ((start (%port-position port))
         (end (%fx+ start (min count (%count-remaining-bytes port)))))
    (%set-port-position! port end)
    (if (and (eq? start end) (%fx> count 0))
        (eof-object)
        (bytevector-copy (%port-buffer port) start end))))

(define peek-u8
  (case-lambda
    (() (peek-u8 (current-input-port)))
    ((port) (%peek-byte 'peek-u8 port))))

(define read-u8
  (case-lambda
    (() (read-u8 (current-input-port)))
    ((port) (let ((byte (%peek-byte 'read-u8 port)))
              (when (fixnum? byte) (%set-port-position! port (%fx+ (%port-position port) 1)))
              byte))))

(define u8-ready?
  (case-lambda
    (() (u8-ready? (current-input-port)))
    ((port) (%check-binary-input 'u8-ready? port)
            #t)))

(define read-bytevector
  (case-lambda
    ((count) (read-bytevector count (current-input-port)))
    ((count port) (%expect 'read-bytevector %non-negative-integer? count)
                  (%take-bytes 'read-bytevector count port))))

(define read-bytevector!
  (case-lambda
    ((target) (read-bytevector! target (current-input-port)))
    ((target port) (read-bytevector! target port 0))
    ((target port start)
     (read-bytevector! target port start (and (bytevector? target) (bytevector-length target))))
    ((target port start end)
     (%expect 'read-bytevector! bytevector? target)
     (%check-range 'read-bytevector! target (bytevector-length target) start end)
     (let ((bytes (%take-bytes 'read-bytevector! (%fx- end start) port)))
       (cond ((eof-object? bytes) bytes)
             (else (bytevector-copy! target start bytes)
                   (bytevector-length bytes)))))))
