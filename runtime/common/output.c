/* A line printed before an infinite loop must appear immediately, but a million lines must not cost a million
 * system calls. So stdout is line-buffered for the first LINE_BUFFERED_LINE_COUNT lines of a run and fully buffered
 * afterwards, with a timer that flushes a partly filled buffer. Hand-written code runs without the timer, because it
 * may sleep, or be inside stdio when the signal arrives. */
#include "output.h"

#include "errors.h"
#include "signal_state.h"

#include <errno.h>
#include <string.h>

#define LINE_BUFFERED_LINE_COUNT 1000

static char buffer[64 * KIB];
static long line_count;
static bool is_timer_disabled;

/* ISO C allows `setvbuf` only on an unused stream; the GNU C library allows it at any time. */
static void set_buffering(int mode) {
    setvbuf(stdout, buffer, mode, sizeof buffer);
}

static COLD_EXIT void raise_write_error(void) {
    cutaway_raise_error(NULL, NULL, MESSAGE_OUTPUT_FAILED("%s"), strerror(errno));
}

void cutaway_reset_output(void) {
    line_count = 0;
    set_buffering(_IOLBF);
}

void cutaway_disable_flush_timer(void) {
    is_timer_disabled = true;
    cutaway_reset_output();
}

/* The fences stop the C compiler from moving accesses to the stream across the store. They emit no instruction. */
void cutaway_defer_signals(void) {
    cutaway_signal_state.is_deferred = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void cutaway_resume_signals(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    cutaway_signal_state.is_deferred = false;
    if (cutaway_signal_state.is_interrupt_pending)
        cutaway_raise_interrupt(NULL);
    if (cutaway_signal_state.is_flush_pending) {
        cutaway_signal_state.is_flush_pending = false;
        cutaway_flush_output();
    }
}

void cutaway_write_line(const char *text, size_t length) {
    cutaway_defer_signals();
    fwrite_unlocked(text, 1, length, stdout);
    if (is_timer_disabled)
        fflush_unlocked(stdout);
    if (ferror_unlocked(stdout))
        raise_write_error();
    if (!is_timer_disabled) {
        if (++line_count == LINE_BUFFERED_LINE_COUNT)
            set_buffering(_IOFBF);
        if (line_count >= LINE_BUFFERED_LINE_COUNT || (length > 0 && text[length - 1] != '\n'))
            cutaway_arm_flush_timer();
    }
    cutaway_resume_signals();
}

void cutaway_flush_output(void) {
    cutaway_defer_signals();
    if (fflush_unlocked(stdout) != 0)
        raise_write_error();
    cutaway_resume_signals();
}
