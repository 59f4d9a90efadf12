/* Each rule matches the signal, the fault address and the registers against one common programming error. */
#include "crash_diagnosis.h"

#include "errors.h"
#include "handwritten_stack.h"
#include "machine_context.h"
#include "output.h"
#include "signals.h"

enum { MAX_INSTRUCTION_BYTES = 15, MAX_SEARCHED_WORDS = 4096, RET = 0xc3, DIRECT_CALL = 0xe8, INDIRECT_CALL = 0xff };

struct line_entry {
    uintptr_t address;
    struct call_site site;
};

/* Located immediately after its last entry. The compiler emits both when it wraps hand-written assembly. */
struct line_table {
    struct line_table *next;
    const struct line_entry *entries;
};

static struct line_table *tables;

/* Returns the site of the last instruction that starts at `address` or at most `max_distance` bytes before it. */
static const struct call_site *find_site_near(uintptr_t address, uintptr_t max_distance) {
    const struct line_entry *nearest = NULL;
    for (const struct line_table *table = tables; table; table = table->next)
        for (const struct line_entry *entry = table->entries; entry < (const struct line_entry *)table; entry++)
            if (address - entry->address <= max_distance && (!nearest || entry->address >= nearest->address))
                nearest = entry;
    return nearest ? &nearest->site : NULL;
}

/* A direct call is five bytes long, and the common indirect calls are two, three or six. */
static bool is_after_call(const unsigned char *code) {
    return code[-5] == DIRECT_CALL || code[-2] == INDIRECT_CALL || code[-3] == INDIRECT_CALL ||
           code[-6] == INDIRECT_CALL;
}

/* Returns the user's innermost active call, or NULL. Stores the address of its return address in `*slot`. */
static const struct call_site *find_active_call(uintptr_t stack_pointer, uintptr_t *slot) {
    *slot = stack_pointer & -8;
    for (int count = 0; count < MAX_SEARCHED_WORDS && *slot < cutaway_handwritten_stack.top; count++, *slot += 8) {
        const struct call_site *call = find_site_near(*(const uintptr_t *)*slot - 1, MAX_INSTRUCTION_BYTES - 1);
        /* The word may be a pointer to a label rather than a return address. */
        if (call && is_after_call(*(const unsigned char **)*slot))
            return call;
    }
    return NULL;
}

const struct call_site *cutaway_find_handwritten_site(const void *context) {
    enum { SYSCALL_LENGTH = 2 };
    if (!context)
        return NULL;
    const struct call_site *site = find_site_near(cutaway_get_instruction_pointer(context) - SYSCALL_LENGTH, 0);
    uintptr_t stack_pointer = cutaway_get_stack_pointer(context), slot;
    return site || !cutaway_is_in_handwritten_stack(stack_pointer) ? site : find_active_call(stack_pointer, &slot);
}

/* Raises an error at the user's innermost active call. Returns if there is none. */
static void diagnose_crash_in_callee(uintptr_t stack_pointer, const siginfo_t *info) {
    uintptr_t slot;
    const struct call_site *call = find_active_call(stack_pointer, &slot);
    if (call) {
        if (info->si_code == SI_KERNEL && slot % 16 != 8)
            cutaway_raise_error_at(call,
                                   "C needs %rsp to be a multiple of 16 at a call; "
                                   "one more push, or `sub $8, %rsp`, realigns the stack",
                                   "segmentation fault in the function called here: the stack was not aligned");
        cutaway_raise_error_at(call, "check its arguments: `lea` passes an address, and `mov` what is there",
                               "%s in the function called here", info->si_signo == SIGSEGV ? "segmentation fault" : "crash");
    }
}

/* The hint for the `div` or `idiv` at `code`: its operand size determines which registers hold the dividend. */
static const char *select_division_hint(const unsigned char *code) {
    enum { OPERAND_SIZE_PREFIX = 0x66, REX_W = 0x48, REX_W_MASK = 0xf8, BYTE_OPCODE = 0xf6, WIDE_OPCODE = 0xf7 };
    bool has_size_prefix = false, has_rex_w = false;
    for (; *code != BYTE_OPCODE && *code != WIDE_OPCODE; code++) {
        has_size_prefix |= *code == OPERAND_SIZE_PREFIX;
        has_rex_w = (*code & REX_W_MASK) == REX_W;
    }
    if (*code == BYTE_OPCODE)
        return "the dividend is %ax, so run `cbtw` (Intel: `cbw`) before `idiv`, or zero %ah before `div`";
    if (has_rex_w)
        return "the dividend is %rdx:%rax, so run `cqto` (Intel: `cqo`) before `idiv`, or zero %rdx before `div`";
    if (has_size_prefix)
        return "the dividend is %dx:%ax, so run `cwtd` (Intel: `cwd`) before `idiv`, or zero %dx before `div`";
    return "the dividend is %edx:%eax, so run `cltd` (Intel: `cdq`) before `idiv`, or zero %edx before `div`";
}

static void diagnose_crash(const siginfo_t *info, const void *context) {
    uintptr_t instruction = cutaway_get_instruction_pointer(context);
    uintptr_t stack_pointer = cutaway_get_stack_pointer(context), address = (uintptr_t)info->si_addr;
    const struct call_site *site = find_site_near(instruction, 0);
    bool is_running = cutaway_handwritten_stack.is_in_use;
    if (!site && !is_running)
        return;

    if (info->si_signo == SIGILL)
        cutaway_raise_error_at(site, NULL, "illegal instruction: the CPU does not accept these bytes");
    if (info->si_signo == SIGFPE && site && info->si_code == FPE_INTDIV)
        cutaway_raise_error_at(site, select_division_hint((const unsigned char *)instruction),
                               "arithmetic trap: the divisor is zero, or the quotient does not fit");
    if (info->si_signo == SIGFPE && site)
        cutaway_raise_error_at(site, NULL, "arithmetic trap: an unmasked floating-point exception");
    if (is_running && cutaway_handwritten_stack.bottom - 1 - address < HANDWRITTEN_GUARD_BYTES)
        cutaway_raise_error_at(site, "look for a recursion or a loop of pushes that never ends", "stack overflow");
    if (is_running)
        cutaway_check_stack_pointer(site, stack_pointer);
    if (is_running && address - cutaway_handwritten_stack.top < HANDWRITTEN_GUARD_BYTES)
        cutaway_raise_error_at(site, "`pop` and `ret` take what an earlier `push` or `call` left",
                               "segmentation fault: nothing has been pushed there, beyond the end of the stack");
    if (address == instruction || (site && *(const unsigned char *)instruction == RET))
        cutaway_raise_error_at(site,
                               "`ret` jumps to whatever is on top of the stack, so every push before it needs its pop",
                               "segmentation fault: a jump, call or return went to an address that holds no code");
    if (!site)
        diagnose_crash_in_callee(stack_pointer, info);
    if (info->si_code == SI_KERNEL)
        cutaway_raise_error_at(site,
                               "an address has 48 bits, some instructions need it aligned, and some are privileged",
                               "segmentation fault: general protection fault on this instruction or its address");
    if (info->si_code == SEGV_ACCERR)
        cutaway_raise_error_at(site,
                               "`.text` and `.rodata` are read-only; put a variable in `.data` or `.bss`, or on the stack",
                               "segmentation fault: this memory is protected");
    cutaway_raise_error_at(site, "in AT&T's syntax `$8` is a number, while `8` and `(%rax)` are memory",
                           "segmentation fault: there is no memory at address 0x%lx", address);
}

/* Each hand-written object calls this from its .init_array, and is never unloaded. */
void cutaway_register_lines(struct line_table *table) {
    if (cutaway_foreign_code_hook)
        cutaway_foreign_code_hook();
    cutaway_disable_flush_timer();
    table->next = tables;
    tables = table;
    cutaway_crash_hook = diagnose_crash;
}

/* Reached by a jump, so the stack pointer may have any alignment. */
__attribute__((force_align_arg_pointer)) COLD_EXIT void cutaway_ran_off_the_end(void) {
    cutaway_raise_error(NULL, "end the function with `ret`", "the program ran past its last instruction");
}
