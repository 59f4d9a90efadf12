/* The private stack that compiled code runs on. */
#pragma once

#include "base.h"

/* Maps STACK_BYTES between two inaccessible guard regions of the given sizes, and returns the stack's lowest
 * address. `address_hint` is the preferred start of the lower guard, or NULL. */
char *cutaway_map_guarded_stack(void *address_hint, size_t lower_guard_bytes, size_t upper_guard_bytes);

/* Returns the lowest address of the private stack, which the first call maps. */
char *cutaway_get_stack(void);
/* Returns the stack's pages to the kernel, so that one deep recursion does not slow down every later `fork`. */
void cutaway_release_stack(void);

bool cutaway_is_stack_guard(const void *address);
/* Returns the return address of the call that a stack overflow is reported at, or NULL. */
const void *cutaway_find_recursive_call(const void *stack_pointer);
