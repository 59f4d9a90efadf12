/* Allocation, and the policy that sizes the generations and schedules collections. */
#pragma once

#include "context.h"

INTERNAL void cutaway_initialize_heap(void);

/* The slow path of `allocate_words`: collects, then allocates. A large object is allocated in the old generation.
 * The nursery is then empty, so the stores that initialize it need no write barrier. */
INTERNAL value *cutaway_collect_and_allocate(size_t word_count);

/* Bump-pointer allocation. It may collect. */
static inline value *allocate_words(size_t word_count) {
    char *start = cutaway_context.free;
    if ((uintptr_t)start + word_count * sizeof(value) > (uintptr_t)cutaway_context.limit)
        return cutaway_collect_and_allocate(word_count);
    cutaway_context.free = start + word_count * sizeof(value);
    return (value *)start;
}

INTERNAL void cutaway_collect_garbage(void);
/* Whether the old generation, including the symbols, has passed the threshold for a major collection. */
INTERNAL bool cutaway_is_major_collection_due(void);

/* Between inputs: returns unused pages to the kernel, so that they do not slow down every later `fork`. */
void cutaway_release_scheme_heap(void);

struct heap_statistics {
    uint64_t bytes_allocated, collection_count, major_collection_count, collection_nanoseconds;
};

INTERNAL void cutaway_reset_heap_statistics(void);
/* Returns the totals since the last reset, which is at the start of each run. */
struct heap_statistics cutaway_get_heap_statistics(void);
