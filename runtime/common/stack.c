/*     low addresses | guard: no access | stack, growing leftwards | high addresses
 *
 * The stack's size does not depend on `ulimit -s`, and the fault address distinguishes an overflow from other
 * crashes. Compiled code has no stack checks: the guard is larger than the largest frame, so no frame can skip it. */
#include "stack.h"

#include "errors.h"

#include <sys/mman.h>

#define GUARD_BYTES (130 * MIB)
#define SMALL_PAGE_BYTES (2 * MIB)

static char *guard, *stack;

char *cutaway_map_guarded_stack(void *address_hint, size_t lower_guard_bytes, size_t upper_guard_bytes) {
    size_t size = lower_guard_bytes + STACK_BYTES + upper_guard_bytes;
    char *start = mmap(address_hint, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + lower_guard_bytes, STACK_BYTES, PROT_READ | PROT_WRITE) != 0)
        cutaway_raise_error(NULL, HELP_STACK_ALLOCATION_FAILED, MESSAGE_STACK_ALLOCATION_FAILED("%zu"), size);
    return start + lower_guard_bytes;
}

char *cutaway_get_stack(void) {
    if (!stack) {
        stack = cutaway_map_guarded_stack(NULL, GUARD_BYTES, 0);
        guard = stack - GUARD_BYTES;
        /* Huge pages save a deep recursion most of its page faults. The first SMALL_PAGE_BYTES to be used are
         * excluded, so that a shallow one avoids the cost of zeroing a huge page. */
        madvise(stack, STACK_BYTES - SMALL_PAGE_BYTES, MADV_HUGEPAGE);
    }
    return stack;
}

void cutaway_release_stack(void) {
    if (stack)
        madvise(stack, STACK_BYTES, MADV_DONTNEED);
}

bool cutaway_is_stack_guard(const void *address) {
    return (uintptr_t)address - (uintptr_t)guard < GUARD_BYTES;
}

/* Selects the first return address near the top of the stack that occurs twice, since the innermost call may be to
 * a non-recursive helper. If the top has no call site, the recursion is inside Scheme's library, and the user's
 * call into it is near the bottom. */
const void *cutaway_find_recursive_call(const void *stack_pointer) {
    enum { MAX_CALLS = 64, WORDS_AT_EACH_END = 1 << 18 };
    const void *calls[MAX_CALLS] = {NULL};
    int call_count = 0;

    uintptr_t top = (uintptr_t)stack_pointer & -sizeof(void *);
    const void **word = (const void **)(top > (uintptr_t)stack ? top : (uintptr_t)stack);
    const void **end = (const void **)(stack + STACK_BYTES), **middle = word + WORDS_AT_EACH_END;
    for (; word < end && call_count < MAX_CALLS; word++) {
        if (word == middle && call_count == 0 && middle < end - WORDS_AT_EACH_END)
            word = end - WORDS_AT_EACH_END;
        if (!*word || !cutaway_find_site(*word))
            continue;
        for (int index = 0; index < call_count; index++)
            if (calls[index] == *word)
                return *word;
        calls[call_count++] = *word;
    }
    return calls[0];
}
