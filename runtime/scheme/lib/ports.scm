;;; The port type, and the opening and closing of ports. input.scm and output.scm transfer the data.
;;;
;;; A port is a buffer and a position in it. The buffer is a string in a textual port and a bytevector in a
;;; binary one. An input file is read completely when it is opened, so its position is Scheme data, which the
;;; REPL can roll back.

(define-record-type %port
  (%make-port input? open? buffer position device)
  %port?
  (input? %port-input?)
  (open? %port-open? %set-port-open!)
  (buffer %port-buffer %set-port-buffer!)
  (position %port-position %set-port-position!)
  (device %port-device))    ; #f for memory, `console`, `errors`, or C's handle of an output file

(define (%make-input-port buffer device) (%make-port #t #t buffer 0 device))
(define (%make-output-port buffer device) (%make-port #f #t buffer 0 device))

(define (port? value) (%port? value))
(define (input-port? value) (and (%port? value) (%port-input? value)))
(define (output-port? value) (and (%port? value) (not (%port-input? value))))
(define (textual-port? value) (and (%port? value) (string? (%port-buffer value))))
(define (binary-port? value) (and (%port? value) (bytevector? (%port-buffer value))))

(define (input-port-open? port)
  (%expect 'input-port-open? port? port)
  (and (%port-input? port) (%port-open? port)))

(define (output-port-open? port)
  (%expect 'output-port-open? port? port)
  (and (not (%port-input? port)) (%port-open? port)))

(define-syntax %expect-open
  (syntax-rules ()
    ((_ who direction? kind? port)
     (begin (%expect who direction? port)
            (%expect who kind? port)
            (unless (%port-open? port) (%raise-error who "was given a port that is closed"))))))

;;; The current ports.

(define %console-input (%make-input-port "" 'console))
(define %console-output (%make-output-port (make-string 256) 'console))

(define (%make-port-parameter port type? type)
  (make-parameter port (lambda (port) (if (type? port) port (%wrong-type 'parameterize port type)))))

(define current-input-port (%make-port-parameter %console-input input-port? 'input-port))
(define current-output-port (%make-port-parameter %console-output output-port? 'output-port))
(define current-error-port
  (%make-port-parameter (%make-output-port (make-string 256) 'errors) output-port? 'output-port))

;;; Closing. The console stays open, since the REPL still uses it.

(define (close-port port)
  (%expect 'close-port port? port)
  (let ((device (%port-device port)))
    (when (and (%port-open? port) (not (symbol? device)))
      (%set-port-open! port #f)
      (when device (%check-write-result 'close-port (%c-call "cutaway_close_file" device))))))

(define (close-input-port port)
  (%expect 'close-input-port input-port? port)
  (close-port port))

(define (close-output-port port)
  (%expect 'close-output-port output-port? port)
  (close-port port))

(define (call-with-port port procedure)
  (%expect 'call-with-port port? port)
  (%expect 'call-with-port procedure? procedure)
  (let ((result (procedure port)))
    (close-port port)
    result))

;;; Ports in memory.

(define (open-input-string text)
  (%expect 'open-input-string string? text)
  (%make-input-port (string-copy text) #f))

(define (open-input-bytevector bytes)
  (%expect 'open-input-bytevector bytevector? bytes)
  (%make-input-port (bytevector-copy bytes) #f))

(define (open-output-string) (%make-output-port (make-string 32) #f))
(define (open-output-bytevector) (%make-output-port (make-bytevector 32) #f))

(define (%output-string-port? port)
  (and (output-port? port) (textual-port? port) (not (%port-device port))))

(define (%output-bytevector-port? port)
  (and (output-port? port) (binary-port? port) (not (%port-device port))))

(define (get-output-string port)
  (%expect 'get-output-string %output-string-port? port)
  (%extract-substring (%port-buffer port) 0 (%port-position port)))

(define (get-output-bytevector port)
  (%expect 'get-output-bytevector %output-bytevector-port? port)
  (bytevector-copy (%port-buffer port) 0 (%port-position port)))

(define (call-with-output-string procedure)
  (%expect 'call-with-output-string procedure? procedure)
  (let ((port (open-output-string)))
    (procedure port)
    (get-output-string port)))

(define (with-output-to-string thunk)
  (%expect 'with-output-to-string procedure? thunk)
  (call-with-output-string (lambda (port) (parameterize ((current-output-port port)) (thunk)))))

;;; Files. A C function that fails returns the system's error message, as a string.

(define (%raise-file-error who . strings)
  (raise (%make-error 'file #f (%format-message who strings) '())))

(define (%check-file-result who verb name result)
  (if (string? result)
      (%raise-file-error who "cannot " verb " " (%abbreviate-value name 'write 400) ": " result)
      result))

(define (%check-write-result who result)
  (when (string? result) (%raise-file-error who "cannot write to the file: " result)))

;; Returns `name` as a NUL-terminated UTF-8 bytevector.
(define (%encode-path who name)
  (%expect who string? name)
  (when (memq #\null (string->list name)) (%wrong-type who name 'file-name))
  (string->utf8 (string-append name (string #\null))))

(define (%read-file-bytes who name)
  (%check-file-result who "read" name (%c-call "cutaway_read_file" (%encode-path who name))))

(define (%open-input-file who name)
  (let* ((bytes (%check-file-result who "read" name (%c-call "cutaway_convert_to_utf8" (%read-file-bytes who name))))
         (port (%make-input-port (utf8->string bytes) #f)))
    (%skip-byte-order-mark port)
    port))

(define (%open-output-file who name buffer)
  (%make-output-port buffer
                     (%check-file-result who "write" name (%c-call "cutaway_create_file" (%encode-path who name)))))

(define (open-input-file name) (%open-input-file 'open-input-file name))
(define (open-binary-input-file name) (%make-input-port (%read-file-bytes 'open-binary-input-file name) #f))

(define open-output-file
  (case-lambda
    ((name) (%open-output-file 'open-output-file name (make-string 256)))
    ((name mode)
     (unless (memq mode '(replace truncate))
       (%raise-error 'open-output-file "knows the modes replace and truncate, but was given " (%format-briefly mode)))
     (open-output-file name))))

(define (open-binary-output-file name)
  (%open-output-file 'open-binary-output-file name (make-bytevector 256)))

(define (call-with-input-file name procedure)
  (%expect 'call-with-input-file procedure? procedure)
  (call-with-port (%open-input-file 'call-with-input-file name) procedure))

(define (call-with-output-file name procedure)
  (%expect 'call-with-output-file procedure? procedure)
  (call-with-port (%open-output-file 'call-with-output-file name (make-string 256)) procedure))

(define (with-input-from-file name thunk)
  (%expect 'with-input-from-file procedure? thunk)
  (call-with-port (%open-input-file 'with-input-from-file name)
                  (lambda (port) (parameterize ((current-input-port port)) (thunk)))))

(define (with-output-to-file name thunk)
  (%expect 'with-output-to-file procedure? thunk)
  (call-with-port (%open-output-file 'with-output-to-file name (make-string 256))
                  (lambda (port) (parameterize ((current-output-port port)) (thunk)))))

(define (file-exists? name)
  (%c-call "cutaway_file_exists" (%encode-path 'file-exists? name)))

(define (delete-file name)
  (%check-file-result 'delete-file "delete" name (%c-call "cutaway_delete_file" (%encode-path 'delete-file name))))
