/* The operations on `ucontext_t` that depend on the architecture. */
#pragma once

#include "base.h"

/* `context` is the third argument of a signal handler. */
uintptr_t cutaway_get_stack_pointer(const void *context);
uintptr_t cutaway_get_instruction_pointer(const void *context);

/* Calls `function` on the `stack_size` bytes that start at `stack`. */
void cutaway_call_on_stack(void (*function)(void), char *stack, size_t stack_size);
