/* Errors that terminate a Scheme program and that `guard` cannot catch. */
#pragma once

#include "call_sites.h"

/* Returns the innermost active call in the user's code, or NULL. Each error below is reported at that call. */
const struct call_site *cutaway_find_scheme_site(void);

COLD_EXIT PRINTF_FORMAT(2) void cutaway_raise_scheme_error(const char *help, const char *format, ...);
COLD_EXIT void cutaway_raise_scheme_interrupt(void);
INTERNAL COLD_EXIT void cutaway_raise_scheme_heap_limit_error(void);
INTERNAL COLD_EXIT void cutaway_raise_scheme_out_of_memory(size_t byte_count);
