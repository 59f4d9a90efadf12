/* The functions that the generated `entry` of a hand-written input calls.
 *
 * The host's whole register state is saved first, so the code may violate any rule of the calling convention. */
#include "handwritten.h"

#include "handwritten_stack.h"
#include "handwritten_stubs.h"
#include "runtime.h"

#include <string.h>
#include <unistd.h>

enum { RAX = 0, RDX = 2, RSP = 4, RSI = 6, RDI = 7, XMM_OFFSET = 160 };

static const char *const REGISTER_NAMES[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                             "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};
/* Indexed by the bit's position in %rflags. */
static const char *const FLAG_NAMES[] = {[0] = "CF", [2] = "PF", [4] = "AF", [6] = "ZF",
                                         [7] = "SF", [10] = "DF", [11] = "OF"};

static struct cpu_state previous_state;
/* The C library clobbers the XMM registers, so their changes are shown only for lines that name one. */
static bool is_xmm_shown;

static void initialize_state(void) {
    if (cutaway_handwritten_stack.top)
        return;
    cutaway_map_handwritten_stack();
    cutaway_user_state.registers[RSP] = cutaway_handwritten_stack.top;
    __builtin_ia32_fxsave(cutaway_user_state.fxsave_area);
    memset(cutaway_user_state.fxsave_area + XMM_OFFSET, 0, 16 * 16);
}

static void run_user_code(const void *target) {
    cutaway_user_state.target = target;
    cutaway_handwritten_stack.is_in_use = true;
    cutaway_enter_lines();
    cutaway_handwritten_stack.is_in_use = false;
    cutaway_check_stack_pointer(NULL, cutaway_user_state.registers[RSP]);
}

long cutaway_run_lines(const void *first_instruction, bool uses_xmm) {
    is_xmm_shown = uses_xmm;
    initialize_state();
    previous_state = cutaway_user_state;
    run_user_code(first_instruction);
    return 0;
}

/* Calls `function` with the arguments of `main`, and then restores the session's registers. */
long cutaway_call_by_hand(const void *function) {
    static char *arguments[] = {"program", NULL};
    initialize_state();
    previous_state = cutaway_user_state;
    cutaway_user_state.flags = 0;
    cutaway_callee = function;
    cutaway_user_state.registers[RDI] = 1;
    cutaway_user_state.registers[RSI] = (uintptr_t)arguments;
    cutaway_user_state.registers[RDX] = (uintptr_t)environ;
    cutaway_user_state.registers[RSP] &= -16;
    run_user_code(cutaway_call_callee);
    long result = cutaway_user_state.registers[RAX];
    cutaway_user_state = previous_state;
    return result;
}

/* A whole program's exit status is the result of its `main`. */
long cutaway_call_main(const void *function) {
    cutaway_exit_status = cutaway_call_by_hand(function) & 0xff;
    return 0;
}

long cutaway_call_and_print(const void *function) {
    printf("%ld\n", cutaway_call_by_hand(function));
    return 0;
}

void cutaway_describe_changes(FILE *stream) {
    int count = 0;
    for (int index = 0; index < 16; index++) {
        uint64_t value = cutaway_user_state.registers[index];
        if (value != previous_state.registers[index])
            fprintf(stream, "%s%s = %ld (0x%lx)", count++ ? ", " : "", REGISTER_NAMES[index], (long)value, value);
    }
    for (int index = 0; is_xmm_shown && index < 16; index++) {
        size_t offset = XMM_OFFSET + 16 * index;
        union { double number; uint64_t halves[2]; } value;
        memcpy(&value, cutaway_user_state.fxsave_area + offset, sizeof value);
        if (memcmp(&value, previous_state.fxsave_area + offset, sizeof value) == 0)
            continue;
        fprintf(stream, "%sxmm%d = %g (0x", count++ ? ", " : "", index, value.number);
        if (value.halves[1])
            fprintf(stream, "%lx%016lx)", value.halves[1], value.halves[0]);
        else
            fprintf(stream, "%lx)", value.halves[0]);
    }
    for (size_t bit = 0; bit < sizeof FLAG_NAMES / sizeof *FLAG_NAMES; bit++)
        if (FLAG_NAMES[bit] && (cutaway_user_state.flags ^ previous_state.flags) >> bit & 1)
            fprintf(stream, "%s%s = %lu", count++ ? ", " : "", FLAG_NAMES[bit], cutaway_user_state.flags >> bit & 1);
    if (count == 0)
        fputs("no register changed", stream);
}
