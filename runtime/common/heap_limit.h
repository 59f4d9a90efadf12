/* The limit on the heap size, and the errors for an allocation that fails. */
#pragma once

#include "base.h"

/* The heap limit in bytes. */
extern size_t cutaway_heap_limit;

COLD_EXIT void cutaway_raise_heap_limit_error(const void *caller, const char *help);
/* Raises the error for a failed `malloc` or `mmap` of `byte_count` bytes. */
COLD_EXIT void cutaway_raise_out_of_memory(const void *caller, size_t byte_count);
