/* Run-time errors. Each one terminates the process. */
#pragma once

#include "call_sites.h"

struct runtime_error {
    const char *message;
    const char *help;             /* or NULL */
    const struct call_site *site; /* or NULL */
};

/* If set, receives the error instead of standard error. It may be called from a signal handler. */
extern void (*cutaway_error_hook)(const struct runtime_error *error);

/* If set, is called before foreign C or hand-written code runs, which the worker forbids. It does not return. */
extern void (*cutaway_foreign_code_hook)(void);

/* `caller` is the return address of the call that the error is reported at. All three of `caller`, `site` and
 * `help` may be NULL. */
COLD_EXIT PRINTF_FORMAT(3) void cutaway_raise_error(const void *caller, const char *help, const char *format, ...);
COLD_EXIT PRINTF_FORMAT(3) void cutaway_raise_error_at(const struct call_site *site, const char *help,
                                                       const char *format, ...);
COLD_EXIT void cutaway_raise_interrupt(const void *caller);
