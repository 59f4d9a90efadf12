# The context switch between the runtime and hand-written code. It saves and restores every register.

# The layout of `struct cpu_state`, which handwritten_stubs.h asserts.
        .set    STATE_FLAGS_OFFSET, 128
        .set    STATE_TARGET_OFFSET, 136
        .set    STATE_FXSAVE_OFFSET, 144
        .set    STATE_BYTES, 656

        .macro  save_registers state
        .set    .Loffset, 0
        .irp    name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        movq    %\name, \state+.Loffset(%rip)
        .set    .Loffset, .Loffset+8
        .endr
        fxsave  \state+STATE_FXSAVE_OFFSET(%rip)
        .endm

        .macro  load_registers state
        .set    .Loffset, 0
        .irp    name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        movq    \state+.Loffset(%rip), %\name
        .set    .Loffset, .Loffset+8
        .endr
        fxrstor \state+STATE_FXSAVE_OFFSET(%rip)
        .endm

        .globl  cutaway_enter_lines, cutaway_call_callee, cutaway_leave_lines, cutaway_user_state, cutaway_callee
        .hidden cutaway_enter_lines, cutaway_call_callee, cutaway_user_state, cutaway_callee

        .text
cutaway_enter_lines:
        save_registers host_state
        pushq   cutaway_user_state+STATE_FLAGS_OFFSET(%rip)
        popfq
        load_registers cutaway_user_state
        jmp     *cutaway_user_state+STATE_TARGET_OFFSET(%rip)

cutaway_call_callee:
        call    *cutaway_callee(%rip)
cutaway_leave_lines:
        save_registers cutaway_user_state
        load_registers host_state
        pushfq                          # the moves above leave the user's flags unchanged
        popq    cutaway_user_state+STATE_FLAGS_OFFSET(%rip)
        pushq   $0                      # C requires the direction flag to be clear
        popfq
        ret

        .bss
        .balign 16
cutaway_user_state:
        .zero   STATE_BYTES
host_state:
        .zero   STATE_BYTES
cutaway_callee:
        .zero   8

        .section .note.GNU-stack,"",@progbits
