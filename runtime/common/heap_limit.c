/* mini's heap and Scheme's each count their own allocations against the same limit. */
#include "heap_limit.h"

#include "errors.h"

/* A weak symbol, so that the assembly of a program built with `--heap-limit` can override the definition. */
__attribute__((weak)) size_t cutaway_heap_limit = DEFAULT_HEAP_LIMIT;

void cutaway_raise_heap_limit_error(const void *caller, const char *help) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    size_t limit = cutaway_heap_limit, unit = 0;
    for (; limit && limit % 1024 == 0 && unit < 3; unit++)
        limit /= 1024;
    cutaway_raise_error(caller, help, MESSAGE_HEAP_LIMIT_EXCEEDED("%zu %s"), limit, units[unit]);
}

void cutaway_raise_out_of_memory(const void *caller, size_t byte_count) {
    cutaway_raise_error(caller, NULL, MESSAGE_OUT_OF_MEMORY("%zu"), byte_count);
}
