/* mini's print_int, print_bool and read_int, and bob's print_char. */
#include "errors.h"
#include "input.h"
#include "output.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Several times faster than `printf`, which parses its format string on every call. */
void print_int(long number) {
    char text[sizeof "-9223372036854775808"];
    char *end = text + sizeof text, *start = end;
    unsigned long magnitude = number < 0 ? -(unsigned long)number : (unsigned long)number;
    *--start = '\n';
    do
        *--start = '0' + magnitude % 10;
    while (magnitude /= 10);
    if (number < 0)
        *--start = '-';
    cutaway_write_line(start, end - start);
}

void print_bool(long is_true) {
    const char *text = is_true ? "true\n" : "false\n";
    cutaway_write_line(text, strlen(text));
}

void print_char(long code) {
    char byte = (char)code;
    cutaway_write_line(&byte, 1);
}

/* Removes the whitespace around a line, and the byte order mark that some editors put before a file's first line. */
static char *trim_line(char *start, char *end) {
    if (end - start >= 3 && memcmp(start, BYTE_ORDER_MARK, 3) == 0)
        start += 3;
    for (char *byte = start; byte + 1 < end; byte++)
        if (memcmp(byte, NO_BREAK_SPACE, 2) == 0)
            memset(byte, ' ', 2);
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    /* The line may be quoted in an error message, which must not contain terminal control characters. */
    for (char *byte = start; byte < end; byte++)
        if (iscntrl((unsigned char)*byte))
            *byte = '?';
    *end = '\0';
    return start;
}

static long parse_int(const void *caller, const char *text) {
    const char *ellipsis = strlen(text) > MAX_QUOTED_BYTES ? "..." : "";
    if (!*text)
        cutaway_raise_error(caller, NULL, MESSAGE_EMPTY_LINE);
    char *rest;
    errno = 0;
    long number = strtol(text, &rest, 10);
    if (*rest || *text == '+')
        cutaway_raise_error(caller, NULL, MESSAGE_NOT_AN_INTEGER("%.*s%s"), MAX_QUOTED_BYTES, text, ellipsis);
    if (errno == ERANGE)
        cutaway_raise_error(caller, NULL, MESSAGE_INTEGER_TOO_LARGE("%.*s%s"), MAX_QUOTED_BYTES, text, ellipsis);
    return number;
}

long read_int(void) {
    static char line[LINE_CAPACITY];
    long length = cutaway_read_line(line, sizeof line);
    if (length == LINE_INTERRUPTED)
        cutaway_raise_interrupt(CALLER);
    if (length == LINE_END_OF_INPUT)
        cutaway_raise_error(CALLER, NULL, MESSAGE_END_OF_INPUT);
    if (length == sizeof line)
        cutaway_raise_error(CALLER, NULL, MESSAGE_LINE_TOO_LONG("%ld"), length);
    return parse_int(CALLER, trim_line(line, line + length));
}
