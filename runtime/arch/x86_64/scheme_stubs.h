/* The C declarations of scheme_stubs.s. */
#pragma once

#include "values.h"

/* Calls the Scheme code at `code` on the current stack. `argument_count` is 0 or 1. */
INTERNAL value cutaway_enter_scheme(const void *code, value procedure, long argument_count, value argument);
/* For C that Scheme called: discards every frame, so that `cutaway_enter_scheme` returns `result`. */
INTERNAL COLD_EXIT void cutaway_leave_scheme(value result);
