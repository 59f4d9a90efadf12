/* The stack of hand-written assembly, which persists between inputs. */
#pragma once

#include "call_sites.h"

/* The size of the inaccessible region at each end. */
#define HANDWRITTEN_GUARD_BYTES MIB

extern INTERNAL struct handwritten_stack {
    uintptr_t bottom, top; /* both 0 until the stack is mapped */
    bool is_in_use;
} cutaway_handwritten_stack;

INTERNAL void cutaway_map_handwritten_stack(void);
INTERNAL bool cutaway_is_in_handwritten_stack(uintptr_t address);
/* Raises an error at `site`, which may be NULL, unless `stack_pointer` points into the stack. */
INTERNAL void cutaway_check_stack_pointer(const struct call_site *site, uintptr_t stack_pointer);
