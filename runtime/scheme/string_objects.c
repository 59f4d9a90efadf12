/* The operations on string objects that are implemented in C. */
#include "string_objects.h"

#include "objects.h"
#include "scheme_errors.h"
#include "utf8.h"

#include <stdlib.h>
#include <string.h>

value cutaway_decode_string(const char *text, size_t length) {
    value string = cutaway_make_raw_object(TYPE_STRING, length);
    size_t count = 0;
    for (const char *end = text + length; text < end;)
        get_characters(string)[count++] = cutaway_decode_utf8(&text, end);
    get_words(string)[0] = encode_header(TYPE_STRING, count);
    return string;
}

char *cutaway_make_c_string(value string) {
    char *text = malloc(4 * get_length(string) + 1), *end = text;
    if (!text)
        cutaway_raise_scheme_out_of_memory(4 * get_length(string) + 1);
    for (size_t index = 0; index < get_length(string); index++)
        end += cutaway_encode_utf8(get_characters(string)[index], end);
    *end = '\0';
    return text;
}

/* The library has checked both ranges, which may overlap. */
value cutaway_copy_string(value target, value target_start, value source, value start, value end) {
    memmove(get_characters(target) + decode_fixnum(target_start), get_characters(source) + decode_fixnum(start),
            decode_fixnum(end - start) * sizeof(uint32_t));
    return SCHEME_UNSPECIFIED;
}
