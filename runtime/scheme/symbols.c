/* A chained hash table with a load factor of at most 1. Its references are weak: see `cutaway_sweep_symbols`. */
#include "symbols.h"

#include "scheme_errors.h"
#include "utf8.h"

#include <stdlib.h>
#include <string.h>

#define INITIAL_BUCKET_COUNT 2048

struct symbol_table cutaway_symbols;

/* FNV-1a, with the well-mixed high bits folded into the low ones. It is independent of addresses, so the order of a
 * hash table's buckets is deterministic. */
static value hash_name(const uint32_t *characters, size_t length) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ characters[index]) * 0x100000001b3;
    return encode_fixnum((uint32_t)(hash ^ hash >> 32));
}

static size_t compute_symbol_size(size_t length) {
    return sizeof(struct symbol) + length * sizeof(uint32_t);
}

static struct symbol **get_bucket(value hash) {
    return &cutaway_symbols.buckets[decode_fixnum(hash) & (cutaway_symbols.bucket_count - 1)];
}

static void insert_symbol(struct symbol *symbol) {
    symbol->next = *get_bucket(symbol->hash);
    *get_bucket(symbol->hash) = symbol;
}

static void grow_table(void) {
    struct symbol_table old_table = cutaway_symbols;
    cutaway_symbols.bucket_count = old_table.bucket_count ? 2 * old_table.bucket_count : INITIAL_BUCKET_COUNT;
    cutaway_symbols.buckets = calloc(cutaway_symbols.bucket_count, sizeof *old_table.buckets);
    if (!cutaway_symbols.buckets)
        cutaway_raise_scheme_out_of_memory(cutaway_symbols.bucket_count * sizeof *old_table.buckets);
    for (size_t index = 0; index < old_table.bucket_count; index++)
        for (struct symbol *symbol = old_table.buckets[index], *next; symbol; symbol = next) {
            next = symbol->next;
            insert_symbol(symbol);
        }
    free(old_table.buckets);
}

value cutaway_intern_characters(const uint32_t *characters, size_t length) {
    if (cutaway_symbols.count == cutaway_symbols.bucket_count)
        grow_table();
    value hash = hash_name(characters, length);
    size_t bytes = length * sizeof *characters;
    for (struct symbol *candidate = *get_bucket(hash); candidate; candidate = candidate->next)
        if (candidate->hash == hash && get_length(candidate->name) == length &&
            !memcmp(candidate->characters, characters, bytes))
            return (value)candidate + TAG_SYMBOL;

    struct symbol *symbol = malloc(compute_symbol_size(length));
    if (!symbol)
        cutaway_raise_scheme_out_of_memory(compute_symbol_size(length));
    *symbol = (struct symbol){.global_value = SCHEME_UNBOUND,
                              .library_value = SCHEME_UNBOUND,
                              .hash = hash,
                              .name = (value)&symbol->name_header + TAG_OBJECT,
                              .owner = symbol,
                              .name_header = encode_header(TYPE_STRING, length)};
    memcpy(symbol->characters, characters, bytes);
    insert_symbol(symbol);
    cutaway_symbols.count++;
    cutaway_symbols.byte_count += compute_symbol_size(length);
    return (value)symbol + TAG_SYMBOL;
}

value cutaway_intern_utf8(const char *name) {
    const char *end = name + strlen(name);
    size_t size = (end - name + 1) * sizeof(uint32_t);
    uint32_t *characters = malloc(size);
    if (!characters)
        cutaway_raise_scheme_out_of_memory(size);
    size_t length = 0;
    while (name < end) {
        /* The decoder consumes both bytes of C0 80, but rejects them as an overlong encoding. */
        bool is_nul = name[0] == '\xc0';
        uint32_t code = cutaway_decode_utf8(&name, end);
        characters[length++] = is_nul ? 0 : code;
    }
    value symbol = cutaway_intern_characters(characters, length);
    free(characters);
    return symbol;
}

void cutaway_sweep_symbols(void) {
    for (size_t index = 0; index < cutaway_symbols.bucket_count; index++)
        for (struct symbol **link = &cutaway_symbols.buckets[index], *symbol; (symbol = *link);) {
            if (symbol->is_marked || symbol->global_value != SCHEME_UNBOUND ||
                symbol->library_value != SCHEME_UNBOUND) {
                symbol->is_marked = false;
                link = &symbol->next;
            } else {
                *link = symbol->next;
                cutaway_symbols.count--;
                cutaway_symbols.byte_count -= compute_symbol_size(get_length(symbol->name));
                free(symbol);
            }
        }
}
