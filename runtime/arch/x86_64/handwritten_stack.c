/* Hand-written code has its own stack, so that an unbalanced push or pop cannot corrupt the runtime's frames. */
#include "handwritten_stack.h"

#include "errors.h"
#include "stack.h"

/* A hint to `mmap`. If the kernel honors it, %rsp has few digits and the same value in every session. */
#define PREFERRED_STACK_TOP 0x70000000

struct handwritten_stack cutaway_handwritten_stack;

void cutaway_map_handwritten_stack(void) {
    void *address_hint = (void *)(PREFERRED_STACK_TOP - STACK_BYTES - HANDWRITTEN_GUARD_BYTES);
    char *bottom = cutaway_map_guarded_stack(address_hint, HANDWRITTEN_GUARD_BYTES, HANDWRITTEN_GUARD_BYTES);
    cutaway_handwritten_stack.bottom = (uintptr_t)bottom;
    cutaway_handwritten_stack.top = (uintptr_t)bottom + STACK_BYTES;
}

bool cutaway_is_in_handwritten_stack(uintptr_t address) {
    return cutaway_handwritten_stack.bottom <= address && address <= cutaway_handwritten_stack.top;
}

void cutaway_check_stack_pointer(const struct call_site *site, uintptr_t stack_pointer) {
    if (!cutaway_is_in_handwritten_stack(stack_pointer))
        cutaway_raise_error_at(site, "every push needs its pop, and every `sub` from %rsp its `add`",
                               "invalid stack pointer: %%rsp is 0x%lx, outside the stack", stack_pointer);
}
