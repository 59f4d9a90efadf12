/* Runs compiled code. In a standalone executable the caller is main.c, and in the REPL it is the worker process,
 * whose src/exec/worker/runtime_ffi.rs repeats the declarations that it needs from the runtime's headers. */
#pragma once

#include "base.h"

/* Calls `entry` on the private stack, flushes its output and returns its result. A run-time error does not return. */
long cutaway_run(long (*entry)(void));

/* If set, calls `entry`, for a language whose code does not follow the C calling convention. */
extern long (*cutaway_launcher)(long (*entry)(void));
/* The status that the last run passed to `exit`, or -1 if `entry` returned normally. */
extern int cutaway_exit_status;
