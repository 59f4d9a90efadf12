/* The symbol table. A symbol contains the global variable of its name, so it is allocated outside the collected
 * spaces and never moves, and compiled code can hold its address. */
#pragma once

#include "values.h"

struct symbol {
    value global_value, library_value, hash, name;
    struct symbol *next; /* in the same bucket */
    bool is_marked;
    /* `name` points to the string object that starts at `name_header`. The word before it points back to the
     * symbol, which lets the collector mark a symbol whose name is reachable. */
    struct symbol *owner;
    value name_header;
    uint32_t characters[];
};

_Static_assert(offsetof(struct symbol, global_value) == SYMBOL_VALUE_INDEX * sizeof(value) &&
                   offsetof(struct symbol, library_value) == SYMBOL_LIBRARY_VALUE_INDEX * sizeof(value) &&
                   offsetof(struct symbol, hash) == SYMBOL_HASH_INDEX * sizeof(value) &&
                   offsetof(struct symbol, name) == SYMBOL_NAME_INDEX * sizeof(value),
               "struct symbol must agree with the indices that compiled code uses");

static inline struct symbol *get_symbol(value word) { return (struct symbol *)get_words(word); }

extern INTERNAL struct symbol_table {
    struct symbol **buckets;
    size_t bucket_count, count;
    size_t byte_count; /* the total size of the symbols, which counts as part of the old generation */
} cutaway_symbols;

/* Neither function triggers a collection. `name` is modified UTF-8: NUL is encoded as C0 80. */
INTERNAL value cutaway_intern_characters(const uint32_t *characters, size_t length);
INTERNAL value cutaway_intern_utf8(const char *name);

/* After a major collection: frees each symbol that is unmarked and unbound, and clears the marks. */
INTERNAL void cutaway_sweep_symbols(void);
