/* Bulk operations on the contents of bytevectors and other raw objects. The library checks every range first. */
#include "objects.h"
#include "utf8.h"

#include <string.h>

value cutaway_copy_bytes(value target, value target_start, value source, value start, value end) {
    memmove(get_bytes(target) + decode_fixnum(target_start), get_bytes(source) + decode_fixnum(start),
            decode_fixnum(end - start));
    return SCHEME_UNSPECIFIED;
}

/* Both conversions allocate the maximum possible length, and then truncate the result. */

value cutaway_decode_bytes(value bytes, value start, value end) {
    ROOT(bytes);
    value string = cutaway_make_raw_object(TYPE_STRING, decode_fixnum(end - start));
    const char *next = (const char *)get_bytes(bytes) + decode_fixnum(start);
    const char *limit = next + decode_fixnum(end - start);
    size_t length = 0;
    while (next < limit)
        get_characters(string)[length++] = cutaway_decode_utf8(&next, limit);
    get_words(string)[0] = encode_header(TYPE_STRING, length);
    return string;
}

value cutaway_encode_string(value string, value start, value end) {
    ROOT(string);
    value bytes = cutaway_make_raw_object(TYPE_BYTEVECTOR, 4 * decode_fixnum(end - start));
    size_t length = 0;
    for (long index = decode_fixnum(start); index < decode_fixnum(end); index++)
        length += cutaway_encode_utf8(get_characters(string)[index], (char *)get_bytes(bytes) + length);
    get_words(bytes)[0] = encode_header(TYPE_BYTEVECTOR, length);
    return bytes;
}

/* FNV-1a over a string's characters, or over the bytes of a bytevector, flonum or bignum. */
value cutaway_hash_contents(value object) {
    bool is_string = get_type(object) == TYPE_STRING;
    size_t count = is_string || get_type(object) == TYPE_BYTEVECTOR ? get_length(object) : 8 * get_length(object);
    uint32_t hash = 2166136261;
    for (size_t index = 0; index < count; index++)
        hash = (hash ^ (is_string ? get_characters(object)[index] : get_bytes(object)[index])) * 16777619;
    return encode_fixnum(hash);
}
