/* The handlers for the signals that reach running code: crashes, SIGINT and the flush timer's SIGVTALRM. */
#pragma once

#include "base.h"

#include <signal.h>

/* If set, is called first on a crash, with the handler's arguments. It returns if it has no diagnosis. */
extern void (*cutaway_crash_hook)(const siginfo_t *info, const void *context);

/* The instruction that SIGINT interrupted. The REPL process maps it to a source span. */
extern const void *cutaway_interrupt_address;

/* Called at the start of a run. The first call installs the handlers. */
void cutaway_enable_signals(void);
