/* Every handler flushes stdout, which is safe only outside stdio. So while `is_deferred` is set, SIGINT and the
 * timer only set a pending flag, which `cutaway_resume_signals` handles. */
#include "signals.h"

#include "errors.h"
#include "input.h"
#include "machine_context.h"
#include "output.h"
#include "signal_state.h"
#include "stack.h"

#include <errno.h>

void (*cutaway_crash_hook)(const siginfo_t *info, const void *context);
const void *cutaway_interrupt_address;

static void handle_crash(int signal_number, siginfo_t *info, void *context) {
    if (cutaway_crash_hook)
        cutaway_crash_hook(info, context);
    if (signal_number == SIGSEGV && cutaway_is_stack_guard(info->si_addr))
        cutaway_raise_error(cutaway_find_recursive_call((const void *)cutaway_get_stack_pointer(context)),
                            HELP_STACK_OVERFLOW, MESSAGE_STACK_OVERFLOW("%zu"), STACK_BYTES / MIB);
    cutaway_raise_error(NULL, NULL, "the program crashed: %s",
                        signal_number == SIGFPE   ? "arithmetic trap (SIGFPE)"
                        : signal_number == SIGILL ? "illegal instruction (SIGILL)"
                        : signal_number == SIGBUS ? "bus error (SIGBUS)"
                                                  : "segmentation fault (SIGSEGV)");
}

static void handle_interrupt(int signal_number, siginfo_t *info, void *context) {
    (void)signal_number, (void)info;
    if (cutaway_signal_state.is_enabled && !cutaway_signal_state.is_deferred) {
        cutaway_interrupt_address = (const void *)cutaway_get_instruction_pointer(context);
        cutaway_raise_interrupt(NULL);
    }
    cutaway_signal_state.is_interrupt_pending = true;
}

static void handle_timer(int signal_number) {
    (void)signal_number;
    int saved_errno = errno;
    cutaway_signal_state.is_timer_armed = false;
    if (cutaway_signal_state.is_deferred)
        cutaway_signal_state.is_flush_pending = true;
    else if (cutaway_signal_state.is_enabled)
        cutaway_flush_output();
    errno = saved_errno;
}

static void install_handlers(void) {
    struct sigaction crash = {.sa_sigaction = handle_crash, .sa_flags = SA_ONSTACK | SA_SIGINFO};
    sigaction(SIGSEGV, &crash, NULL);
    sigaction(SIGBUS, &crash, NULL);
    sigaction(SIGILL, &crash, NULL);
    sigaction(SIGFPE, &crash, NULL);

    /* A write past `ulimit -f` then fails with EFBIG, as it does in the worker, which blocks this signal. */
    if (!cutaway_error_hook)
        signal(SIGXFSZ, SIG_IGN);

    int flags = SA_ONSTACK | SA_RESTART;
    /* A standalone executable keeps SIGINT's default action, so that a script that runs it stops too. A whole
     * program that inherits SIGINT as ignored, as a script's background job does, keeps ignoring it. */
    struct sigaction inherited;
    sigaction(SIGINT, NULL, &inherited);
    if (cutaway_line_hook || (cutaway_error_hook && inherited.sa_handler != SIG_IGN))
        sigaction(SIGINT, &(struct sigaction){.sa_sigaction = handle_interrupt, .sa_flags = flags | SA_SIGINFO}, NULL);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = handle_timer, .sa_flags = flags}, NULL);
}

void cutaway_enable_signals(void) {
    /* After a stack overflow a handler needs an alternate stack. `sigaltstack` is per thread, so it is set each run. */
    static char handler_stack[256 * KIB];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);

    static bool are_handlers_installed;
    if (!are_handlers_installed)
        install_handlers();
    are_handlers_installed = true;
    cutaway_signal_state.is_interrupt_pending = false;
    cutaway_signal_state.is_flush_pending = false;
    cutaway_signal_state.is_enabled = true;
}
