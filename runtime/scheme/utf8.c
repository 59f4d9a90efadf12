/* UTF-8 as in RFC 3629: overlong encodings, surrogates and code points above U+10FFFF are invalid. */
#include "utf8.h"

#define REPLACEMENT_CHARACTER 0xfffd

size_t cutaway_encode_utf8(uint32_t code, char *bytes) {
    if (code < 0x80) {
        bytes[0] = code;
        return 1;
    }
    size_t length = code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t index = length - 1; index > 0; index--, code >>= 6)
        bytes[index] = 0x80 | (code & 0x3f);
    bytes[0] = 0xf00 >> length | code;
    return length;
}

uint32_t cutaway_decode_utf8(const char **text, const char *end) {
    static const uint32_t min_code[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)*(*text)++;
    if (code < 0x80)
        return code;
    if (code < 0xc0 || code >= 0xf8)
        return REPLACEMENT_CHARACTER;
    int continuation_count = code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
    code &= 0x3f >> continuation_count;
    for (int index = 0; index < continuation_count; index++) {
        if (*text == end || (**text & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (*(*text)++ & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < min_code[continuation_count] || code > 0x10ffff || is_surrogate ? REPLACEMENT_CHARACTER : code;
}
