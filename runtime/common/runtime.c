/* The set-up and tear-down of one run: the stack, output buffering and signal handling. */
#include "runtime.h"

#include "machine_context.h"
#include "output.h"
#include "signal_state.h"
#include "signals.h"
#include "stack.h"

long (*cutaway_launcher)(long (*entry)(void));
int cutaway_exit_status;

/* The argument and the result of `call_entry`, since `cutaway_call_on_stack` passes neither. */
static long (*current_entry)(void);
static long result;

static void call_entry(void) {
    cutaway_exit_status = -1;
    result = cutaway_launcher ? cutaway_launcher(current_entry) : current_entry();
}

long cutaway_run(long (*entry)(void)) {
    char *stack = cutaway_get_stack();
    cutaway_reset_output();
    cutaway_enable_signals();

    current_entry = entry;
    cutaway_call_on_stack(call_entry, stack, STACK_BYTES);

    cutaway_flush_output();
    cutaway_disable_signals();
    return result;
}
