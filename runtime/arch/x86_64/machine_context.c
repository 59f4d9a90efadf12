/* The x86-64 registers in a Linux `ucontext_t`. */
#include "machine_context.h"

#include <ucontext.h>

uintptr_t cutaway_get_stack_pointer(const void *context) {
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
}

uintptr_t cutaway_get_instruction_pointer(const void *context) {
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

void cutaway_call_on_stack(void (*function)(void), char *stack, size_t stack_size) {
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_size};
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    /* The caller's values in the callee-saved registers differ between builds, and the stepper would show them. */
    greg_t *registers = callee.uc_mcontext.gregs;
    registers[REG_RBP] = registers[REG_R12] = registers[REG_R13] = registers[REG_R14] = registers[REG_R15] = 0;
    swapcontext(&caller, &callee);
}
