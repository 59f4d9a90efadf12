/* Calls Scheme code from C: a program's entry point, and the library procedures that the REPL uses. */
#pragma once

#include "values.h"

/* If set, run-time errors use lisp's names and notation. */
extern bool cutaway_input_is_lisp;

/* The `cutaway_launcher` of Scheme programs. The first call also initializes the library. */
INTERNAL long cutaway_launch_scheme(long (*entry)(void));
/* Ends the run with the fixnum `status`. This is not an error, so in the REPL the input's effects are kept. */
COLD_EXIT void cutaway_exit_scheme(value status);

/* `format` is FORMAT_SCHEME or FORMAT_LISP. The caller frees the result, which is NULL for a value that is not
 * printed and for an unbound `name`. */
char *cutaway_describe_scheme_value(long word, uint32_t format);
char *cutaway_describe_global(const char *name, uint32_t format);
