/* The representation of Scheme values, which docs/scheme-machine.md tabulates. The TAG_, TYPE_ and SCHEME_
 * constants that the compiler also uses come from runtime_constants.h.
 *
 * A function that the library calls with `%c-call` takes and returns tagged values. */
#pragma once

#include "base.h"

typedef uint64_t value;

/* An immediate that marks a moved object. The object's second word is then the forwarding pointer. */
#define SCHEME_FORWARDED 0x36

/* The low byte of a header is a TYPE_ constant. It has the tag of an immediate, so the collector can scan memory
 * word by word. The length in the header counts:
 *
 *     vector, procedure, record, box, ratio    the words after the header, each of which is a value
 *     stack segment                            the words after the header; see stack_segment.h
 *     string                                   4-byte characters
 *     bytevector                               bytes
 *     flonum                                   words: 1
 *     bignum                                   64-bit limbs, least significant first, the last one nonzero
 *
 * The last four are raw types: they contain no values, and the collector skips their contents. */
typedef unsigned object_type;
#define TYPE_STACK_SEGMENT 0x6e
#define LENGTH_SHIFT (TYPE_BITS + TAG_BITS)

#define FIXNUM_MAX (INT64_MAX >> TAG_BITS)
#define FIXNUM_MIN (-FIXNUM_MAX - 1)

static inline unsigned get_tag(value word) { return word & TAG_MASK; }
static inline bool is_fixnum(value word) { return get_tag(word) == TAG_FIXNUM; }

/* A bit set of the tags, so that `is_pointer` is one shift. */
#define POINTER_TAGS (0xff & ~(1 << TAG_FIXNUM | 1 << TAG_IMMEDIATE))
static inline bool is_pointer(value word) { return POINTER_TAGS >> get_tag(word) & 1; }

static inline value encode_fixnum(long number) { return (value)number << TAG_BITS; }
static inline long decode_fixnum(value word) { return (long)word >> TAG_BITS; }
static inline value encode_boolean(bool is_true) { return is_true ? SCHEME_TRUE : SCHEME_FALSE; }
static inline value encode_character(uint32_t code) { return (value)code << TYPE_BITS | SCHEME_CHARACTER; }
static inline uint32_t decode_character(value word) { return word >> TYPE_BITS; }

/* The untagged address of `object`, which is that of its header. A pair has no header. */
static inline value *get_words(value object) { return (value *)(object & ~(value)TAG_MASK); }
static inline value get_car(value pair) { return get_words(pair)[0]; }
static inline value get_cdr(value pair) { return get_words(pair)[1]; }

/* A header holds the length, as a fixnum, above the type byte. */
static inline value encode_header(object_type type, size_t length) { return encode_fixnum(length) << TYPE_BITS | type; }
static inline object_type get_type(value object) { return get_words(object)[0] & 0xff; }
static inline size_t get_length(value object) { return get_words(object)[0] >> LENGTH_SHIFT; }
static inline bool has_type(value word, object_type type) {
    return get_tag(word) == TAG_OBJECT && get_type(word) == type;
}

/* Only the header of a raw type has both the immediate tag and bit 7 set. */
static inline bool is_raw_header(value word) { return (word & (0x80 | TAG_MASK)) == (0x80 | TAG_IMMEDIATE); }

/* The size of the object with this `header`, including the header and padding. The minimum is 2, which a
 * forwarding pointer needs. */
static inline size_t count_object_words(value header) {
    size_t length = header >> LENGTH_SHIFT;
    if ((header & 0xff) == TYPE_STRING)
        length = (length + 1) / 2;
    else if ((header & 0xff) == TYPE_BYTEVECTOR)
        length = (length + 7) / 8;
    return 1 + (length ? length : 1);
}

/* These interior pointers are valid until the next allocation. */
static inline value *get_elements(value object) { return get_words(object) + 1; }
static inline uint32_t *get_characters(value string) { return (uint32_t *)get_elements(string); }
static inline uint8_t *get_bytes(value bytevector) { return (uint8_t *)get_elements(bytevector); }
static inline uint64_t *get_limbs(value bignum) { return get_elements(bignum); }

static inline double unbox_flonum(value flonum) {
    double number;
    __builtin_memcpy(&number, get_elements(flonum), sizeof number);
    return number;
}
