/* Separate from signals.c, because errors.c and output.c update this state, and the handlers call both. */
#include "signal_state.h"

#include <sys/time.h>

#define FLUSH_DELAY_MICROSECONDS 20000

volatile struct signal_state cutaway_signal_state;

/* ITIMER_VIRTUAL counts CPU time, so it interrupts no system call and leaves `alarm` available to the program. */
void cutaway_arm_flush_timer(void) {
    if (cutaway_signal_state.is_timer_armed)
        return;
    cutaway_signal_state.is_timer_armed = true;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = FLUSH_DELAY_MICROSECONDS}, NULL);
}

void cutaway_cancel_flush_timer(void) {
    if (cutaway_signal_state.is_timer_armed)
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    cutaway_signal_state.is_timer_armed = false;
}

void cutaway_disable_signals(void) {
    cutaway_signal_state.is_enabled = false;
    /* `fork` does not copy timers, so `is_timer_armed` must be false in a checkpoint process. */
    cutaway_cancel_flush_timer();
}
