/* The remembered set is a sequential store buffer.
 *
 * A minor collection does not scan the old generation, so these slots are among its roots. The write barrier appends
 * to the buffer through `cutaway_remember`, without checking for duplicates. */
#include "remembered_set.h"

#include "context.h"
#include "heap_limit.h"

#include <stdlib.h>

#define INITIAL_CAPACITY 8192
#define COLLECTION_THRESHOLD (1 << 20)

value **cutaway_remembered_set;

/* Compacts `slots` to the distinct ones that still hold a young value, and returns their count. Each kept slot is
 * temporarily zeroed, so that its duplicates fail the `is_young` test. */
static size_t remove_duplicates(value **slots, size_t count) {
    value *contents = malloc(count * sizeof *contents);
    if (!contents)
        return count;
    size_t kept_count = 0;
    for (size_t index = 0; index < count; index++)
        if (is_young(*slots[index])) {
            contents[kept_count] = *slots[index];
            slots[kept_count] = slots[index];
            *slots[kept_count++] = 0;
        }
    for (size_t index = 0; index < kept_count; index++)
        *slots[index] = contents[index];
    free(contents);
    return kept_count;
}

/* A store has no stack map, so this cannot collect. Clearing `limit` makes the next heap check do so. */
void cutaway_grow_remembered_set(void) {
    struct context *context = &cutaway_context;
    size_t capacity = context->remembered_end - cutaway_remembered_set;
    size_t count = remove_duplicates(cutaway_remembered_set, capacity);
    if (count >= capacity / 2) {
        capacity = capacity ? 2 * capacity : INITIAL_CAPACITY;
        cutaway_remembered_set = realloc(cutaway_remembered_set, capacity * sizeof *cutaway_remembered_set);
        if (!cutaway_remembered_set)
            cutaway_raise_out_of_memory(NULL, capacity * sizeof *cutaway_remembered_set);
    }
    if (count >= COLLECTION_THRESHOLD)
        context->limit = NULL;
    context->remembered_next = cutaway_remembered_set + count;
    context->remembered_end = cutaway_remembered_set + capacity;
}
