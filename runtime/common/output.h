/* Buffered standard output. */
#pragma once

#include "base.h"

/* Restores line buffering at the start of a run. */
void cutaway_reset_output(void);
/* Flushes every later write immediately. An executable with a hand-written `main` calls this from .init_array. */
void cutaway_disable_flush_timer(void);

/* `text` is a line with its terminator, or a partial line, which the timer flushes if no terminator follows. */
void cutaway_write_line(const char *text, size_t length);
void cutaway_flush_output(void);

/* The signal handlers flush stdout, and stdio is not reentrant, so these two bracket every use of an output stream.
 * The second handles the signals that arrived in between. */
INTERNAL void cutaway_defer_signals(void);
INTERNAL void cutaway_resume_signals(void);
