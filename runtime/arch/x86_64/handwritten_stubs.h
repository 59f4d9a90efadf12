/* The C declarations of handwritten_stubs.s. */
#pragma once

#include "base.h"

struct cpu_state {
    uint64_t registers[16], flags; /* `registers` is indexed by encoding */
    const void *target;            /* where execution starts */
    _Alignas(16) unsigned char fxsave_area[512];
};

_Static_assert(offsetof(struct cpu_state, flags) == 128 && offsetof(struct cpu_state, target) == 136 &&
                   offsetof(struct cpu_state, fxsave_area) == 144 && sizeof(struct cpu_state) == 656,
               "handwritten_stubs.s must agree with struct cpu_state");

/* The registers of the user's code while it is not running. */
extern INTERNAL struct cpu_state cutaway_user_state;
extern INTERNAL const void *cutaway_callee;

/* Loads `cutaway_user_state` and jumps to its target. Returns when the code jumps to `cutaway_leave_lines`. */
INTERNAL void cutaway_enter_lines(void);
/* A target that calls `cutaway_callee`, and then returns to the host. */
INTERNAL void cutaway_call_callee(void);
