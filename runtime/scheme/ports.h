/* The system calls that implement Scheme's ports, files and clock. */
#pragma once

#include "values.h"

/* File ports call these instead of `open` and `unlink`, so that the worker can redirect them. */
extern int (*cutaway_open_hook)(const char *path, int flags);
extern int (*cutaway_unlink_hook)(const char *path);

/* Flushes every output stream. Returns the unspecified value, or an error message. */
value cutaway_flush_files(void);
