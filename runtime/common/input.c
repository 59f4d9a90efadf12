/* Standard input is UTF-8, unless it starts with a UTF-16 byte order mark. */
#include "input.h"

#include "errors.h"
#include "output.h"

#include <iconv.h>

long (*cutaway_line_hook)(char *line, size_t capacity);

/* Set if standard input starts with a UTF-16 byte order mark, as a file from PowerShell's `>` does. */
static iconv_t utf16_converter;

static void detect_utf16(void) {
    int first = getchar_unlocked();
    if (first == 0xFF || first == 0xFE) {
        int second = ungetc(getchar_unlocked(), stdin);
        if (first + second == 0xFF + 0xFE && (utf16_converter = iconv_open("UTF-8", "UTF-16")) == (iconv_t)-1)
            cutaway_raise_error(NULL, "save it as UTF-8", "the C library cannot convert the input from UTF-16");
    }
    ungetc(first, stdin);
}

/* Returns the next byte of the input, converted to UTF-8. It reads ahead at most one character, so that it does not
 * block after a line terminator. */
static int read_converted_byte(void) {
    static char converted[4], *next = converted, *end = converted;
    char code_units[4];
    for (size_t byte_count = 0; next == end;) {
        if (byte_count == sizeof code_units)
            cutaway_raise_error(NULL, "save it as UTF-8", "the input is not valid UTF-16");
        if (fread(code_units + byte_count, 2, 1, stdin) != 1)
            return EOF;
        char *source = code_units;
        size_t free_bytes = sizeof converted;
        byte_count += 2;
        next = end = converted;
        iconv(utf16_converter, &source, &byte_count, &end, &free_bytes);
    }
    return (unsigned char)*next++;
}

static bool can_stdin_block(void) {
#ifdef __GLIBC__
    return stdin->_IO_read_ptr >= stdin->_IO_read_end;
#else
    return true;
#endif
}

long cutaway_read_line(char *line, size_t capacity) {
    /* A prompt must be flushed before the read blocks. */
    if (cutaway_line_hook || can_stdin_block())
        cutaway_flush_output();
    if (cutaway_line_hook)
        return cutaway_line_hook(line, capacity);

    static bool is_encoding_known;
    if (!is_encoding_known)
        detect_utf16();
    is_encoding_known = true;

    size_t length = 0;
    int byte = 0;
    while (length < capacity && byte != '\n' &&
           (byte = utf16_converter ? read_converted_byte() : getchar_unlocked()) != EOF)
        line[length++] = byte;
    return length ? (long)length : LINE_END_OF_INPUT;
}
