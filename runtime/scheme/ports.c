/* lib/ports.scm checks every argument before it calls these functions.
 *
 * A path is a NUL-terminated bytevector. A function that fails returns the error message as a string. An output file
 * is a `FILE *`, whose alignment gives it the fixnum tag, so the collector ignores it. */
#include "ports.h"

#include "input.h"
#include "objects.h"
#include "output.h"
#include "scheme_errors.h"
#include "string_objects.h"
#include "utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_CONSOLE_LINE_BYTES (16 * MIB)

static value make_error_message(void) {
    const char *reason = strerror(errno);
    return cutaway_decode_string(reason, strlen(reason));
}

static const char *get_path(value path) { return (const char *)get_bytes(path); }

static int open_file(const char *path, int flags) { return open(path, flags, 0666); }

int (*cutaway_open_hook)(const char *path, int flags) = open_file;
int (*cutaway_unlink_hook)(const char *path) = unlink;

static FILE *open_stream(value path, int flags, const char *mode) {
    int descriptor = cutaway_open_hook(get_path(path), flags | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

/* Output. `count` is at most the size of a port's buffer, so the variable-length arrays are small. */

static size_t encode_characters(value string, size_t count, char *bytes) {
    size_t length = 0;
    for (size_t index = 0; index < count; index++)
        length += cutaway_encode_utf8(get_characters(string)[index], bytes + length);
    return length;
}

value cutaway_write_console(value is_stderr, value string, value count) {
    char bytes[4 * decode_fixnum(count) + 1];
    size_t length = encode_characters(string, decode_fixnum(count), bytes);
    if (is_stderr == SCHEME_FALSE) {
        cutaway_write_line(bytes, length);
    } else {
        cutaway_flush_output();
        fwrite(bytes, 1, length, stderr);
    }
    return SCHEME_UNSPECIFIED;
}

/* Uses append mode, so that the output of an input that the REPL rolled back is not overwritten. */
value cutaway_create_file(value path) {
    FILE *file = open_stream(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, "a");
    return file ? (value)file : make_error_message();
}

value cutaway_write_file(value file, value buffer, value count) {
    char text[4 * decode_fixnum(count) + 1];
    bool is_textual = has_type(buffer, TYPE_STRING);
    size_t length = is_textual ? encode_characters(buffer, decode_fixnum(count), text) : (size_t)decode_fixnum(count);
    const void *bytes = is_textual ? (void *)text : get_bytes(buffer);
    cutaway_defer_signals();
    bool is_written = fwrite_unlocked(bytes, 1, length, (FILE *)file) == length;
    cutaway_resume_signals();
    return is_written ? SCHEME_UNSPECIFIED : make_error_message();
}

value cutaway_flush_files(void) {
    cutaway_flush_output();
    cutaway_defer_signals();
    bool is_flushed = fflush(NULL) == 0;
    cutaway_resume_signals();
    return is_flushed ? SCHEME_UNSPECIFIED : make_error_message();
}

value cutaway_close_file(value file) {
    cutaway_defer_signals();
    bool is_closed = fclose((FILE *)file) == 0;
    cutaway_resume_signals();
    return is_closed ? SCHEME_UNSPECIFIED : make_error_message();
}

/* Input. */

/* Returns the next line with its terminator, or #f at the end of input. */
value cutaway_read_console(void) {
    static char line[MAX_CONSOLE_LINE_BYTES];
    long length = cutaway_read_line(line, sizeof line);
    if (length == LINE_INTERRUPTED)
        cutaway_raise_scheme_interrupt();
    return length < 0 ? SCHEME_FALSE : cutaway_decode_string(line, length);
}

static value double_buffer(value bytes) {
    ROOT(bytes);
    value larger = cutaway_make_raw_object(TYPE_BYTEVECTOR, 2 * get_length(bytes));
    memcpy(get_bytes(larger), get_bytes(bytes), get_length(bytes));
    return larger;
}

/* Returns the whole file as a bytevector. A pipe has no size, so the buffer doubles until the end of the file. */
value cutaway_read_file(value path) {
    FILE *file = open_stream(path, O_RDONLY, "r");
    if (!file)
        return make_error_message();
    value bytes = cutaway_make_raw_object(TYPE_BYTEVECTOR, 4096);
    size_t length = 0;
    while ((length += fread(get_bytes(bytes) + length, 1, get_length(bytes) - length, file)) == get_length(bytes))
        bytes = double_buffer(bytes);
    get_words(bytes)[0] = encode_header(TYPE_BYTEVECTOR, length);
    value result = ferror(file) ? make_error_message() : bytes;
    fclose(file);
    return result;
}

/* Converts `bytes` to UTF-8 if they start with a UTF-16 byte order mark, and otherwise returns them unchanged. */
value cutaway_convert_to_utf8(value bytes) {
    size_t length = get_length(bytes), capacity = 2 * length, free_bytes = capacity;
    if (length < 2 || (memcmp(get_bytes(bytes), "\xFF\xFE", 2) && memcmp(get_bytes(bytes), "\xFE\xFF", 2)))
        return bytes;
    ROOT(bytes);
    value text = cutaway_make_raw_object(TYPE_BYTEVECTOR, capacity);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return make_error_message();
    char *source = (char *)get_bytes(bytes), *target = (char *)get_bytes(text);
    bool is_converted = iconv(converter, &source, &length, &target, &free_bytes) != (size_t)-1;
    get_words(text)[0] = encode_header(TYPE_BYTEVECTOR, capacity - free_bytes);
    value result = is_converted ? text : make_error_message();
    iconv_close(converter);
    return result;
}

value cutaway_file_exists(value path) {
    int descriptor = cutaway_open_hook(get_path(path), O_PATH | O_CLOEXEC);
    return encode_boolean(descriptor >= 0 && close(descriptor) == 0);
}

value cutaway_delete_file(value path) {
    return cutaway_unlink_hook(get_path(path)) == 0 ? SCHEME_UNSPECIFIED : make_error_message();
}

/* Returns the Unix time, or the monotonic clock if `is_wall_clock` is #f. */
value cutaway_get_microseconds(value is_wall_clock) {
    struct timespec now;
    clock_gettime(is_wall_clock == SCHEME_FALSE ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now);
    return encode_fixnum(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}
