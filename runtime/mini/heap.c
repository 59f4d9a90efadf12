/* A wrapper around `calloc` and `free` that tracks the bytes in use. */
#include "heap.h"

#include "heap_limit.h"

#include <malloc.h>
#include <stdlib.h>

static size_t bytes_in_use, bytes_freed;

static size_t compute_block_size(size_t word_count) {
    return word_count * sizeof(long) + ARRAY_OVERHEAD_BYTES;
}

void *cutaway_allocate_block(const void *caller, size_t word_count) {
    if (word_count > PTRDIFF_MAX / sizeof(long) || compute_block_size(word_count) > cutaway_heap_limit - bytes_in_use)
        cutaway_raise_heap_limit_error(caller, HELP_HEAP_LIMIT_EXCEEDED);
    void *block = calloc(word_count ? word_count : 1, sizeof(long));
    if (!block)
        cutaway_raise_out_of_memory(caller, word_count * sizeof(long));
    bytes_in_use += compute_block_size(word_count);
    return block;
}

void cutaway_free_block(void *block, size_t word_count) {
    free(block);
    bytes_in_use -= compute_block_size(word_count);
    bytes_freed += compute_block_size(word_count);
}

void cutaway_release_heap(void) {
    if (bytes_freed < MIB)
        return;
    bytes_freed = 0;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
