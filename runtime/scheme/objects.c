/* Compiled code allocates fixed-size objects inline, and calls these functions for the others. The library passes
 * each length, and a bytevector's `fill`, as a fixnum. */
#include "objects.h"

#include "generations.h"
#include "scheme_errors.h"
#include "symbols.h"

#include <string.h>

/* This length exceeds any heap, but fits in the length field of a header. */
#define MAX_LENGTH ((size_t)1 << 48)

static value *allocate_object(object_type type, size_t length) {
    if (length > MAX_LENGTH)
        cutaway_raise_scheme_heap_limit_error();
    size_t word_count = count_object_words(encode_header(type, length));
    value *object = allocate_words(word_count);
    object[0] = encode_header(type, length);
    object[word_count - 1] = 0; /* may be padding */
    return object;
}

static void fill_words(value *words, size_t count, value fill) {
    for (size_t index = 0; index < count; index++)
        words[index] = fill;
}

value cutaway_make_raw_object(object_type type, size_t length) {
    return (value)allocate_object(type, length) + (type == TYPE_FLONUM ? TAG_FLONUM : TAG_OBJECT);
}

value cutaway_make_flonum(double number) {
    value flonum = cutaway_make_raw_object(TYPE_FLONUM, 1);
    memcpy(get_elements(flonum), &number, sizeof number);
    return flonum;
}

static value make_pair(value head, value tail) {
    ROOT(head);
    ROOT(tail);
    value *pair = allocate_words(2);
    pair[0] = head;
    pair[1] = tail;
    return (value)pair + TAG_PAIR;
}

value cutaway_make_vector(value length, value fill) {
    ROOT(fill);
    value *vector = allocate_object(TYPE_VECTOR, decode_fixnum(length));
    fill_words(vector + 1, decode_fixnum(length), fill);
    return (value)vector + TAG_VECTOR;
}

value cutaway_make_record(value type, value field_count, value fill) {
    ROOT(type);
    ROOT(fill);
    value *record = allocate_object(TYPE_RECORD, 1 + decode_fixnum(field_count));
    record[1] = type;
    fill_words(record + 2, decode_fixnum(field_count), fill);
    return (value)record + TAG_OBJECT;
}

value cutaway_make_string(value length, value fill) {
    value string = cutaway_make_raw_object(TYPE_STRING, decode_fixnum(length));
    value two_characters = (value)decode_character(fill) << 32 | decode_character(fill);
    fill_words(get_elements(string), (get_length(string) + 1) / 2, two_characters);
    return string;
}

value cutaway_make_bytevector(value length, value fill) {
    value bytevector = cutaway_make_raw_object(TYPE_BYTEVECTOR, decode_fixnum(length));
    memset(get_bytes(bytevector), decode_fixnum(fill), decode_fixnum(length));
    return bytevector;
}

value cutaway_intern_string(value string) {
    size_t count_before = cutaway_symbols.count;
    value symbol = cutaway_intern_characters(get_characters(string), get_length(string));
    /* A loop that creates symbols need not allocate in the nursery, so it would otherwise never collect. */
    if (!cutaway_context.limit || (cutaway_symbols.count > count_before && cutaway_is_major_collection_due())) {
        ROOT(symbol);
        cutaway_collect_garbage();
    }
    return symbol;
}

/* The slow path of `cutaway_gather_rest`, for a list that does not fit in the nursery. Returns `procedure`, which a
 * collection may have moved. */
INTERNAL value cutaway_build_rest_list(size_t count, size_t required_count, value procedure) {
    struct context *context = &cutaway_context;
    value rest = SCHEME_NULL;
    ROOT(procedure);
    for (context->live_argument_count = count; context->live_argument_count > required_count;
         context->live_argument_count--)
        rest = make_pair(context->arguments[context->live_argument_count - 1], rest);
    context->arguments[required_count] = rest;
    context->live_argument_count = 0;
    return procedure;
}
