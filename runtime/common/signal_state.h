/* The flags that the signal handlers share with the code that they interrupt, and the flush timer. */
#pragma once

#include "base.h"

#include <signal.h>

extern INTERNAL volatile struct signal_state {
    sig_atomic_t is_enabled;  /* a program is running, so SIGINT and the timer take effect */
    sig_atomic_t is_deferred; /* stdio is in use, so a handler only sets its pending flag */
    sig_atomic_t is_interrupt_pending, is_flush_pending;
    sig_atomic_t is_timer_armed;
} cutaway_signal_state;

/* Schedules one SIGVTALRM, unless the timer is already armed. */
INTERNAL void cutaway_arm_flush_timer(void);
INTERNAL void cutaway_cancel_flush_timer(void);

/* Called at the end of a run, so that a late SIGINT does not affect the next one. */
INTERNAL void cutaway_disable_signals(void);
