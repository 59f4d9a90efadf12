/* The memory for array elements, counted against the heap limit. */
#pragma once

#include "base.h"

/* Returns zeroed memory. The result is never NULL, even if `word_count` is 0. */
void *cutaway_allocate_block(const void *caller, size_t word_count);
void cutaway_free_block(void *block, size_t word_count);

/* Returns free pages to the kernel, so that they do not slow down every later `fork` of the worker. */
void cutaway_release_heap(void);
