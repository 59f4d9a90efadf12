/* Finds the layout of a stack frame from its return address. */
#pragma once

#include "values.h"

/* A frame is a return address and the `word_count` slots above it. */
struct frame_layout {
    value return_address;
    const uint32_t *live_slots; /* a count, then that many slot indices */
    size_t word_count;
};

/* An open-addressing hash table of the layouts looked up so far, keyed by return address. */
extern INTERNAL struct layout_cache {
    struct frame_layout *entries;
    size_t mask, count;
} cutaway_layout_cache;

/* Must be called before the first lookup, and after a module is unloaded. */
INTERNAL void cutaway_clear_layout_cache(void);
/* The slow path of `find_frame_layout`. */
INTERNAL const struct frame_layout *cutaway_probe_layout_cache(value return_address);

static inline size_t hash_return_address(value return_address) { return return_address ^ return_address >> 9; }

/* The result is valid until the next lookup. */
static inline const struct frame_layout *find_frame_layout(value return_address) {
    size_t index = hash_return_address(return_address) & cutaway_layout_cache.mask;
    const struct frame_layout *layout = &cutaway_layout_cache.entries[index];
    return layout->return_address == return_address ? layout : cutaway_probe_layout_cache(return_address);
}
