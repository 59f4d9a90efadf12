# The transitions between C and Scheme, and the routines that manipulate the stack directly.
#
# Scheme passes arguments in %rdi %rsi %rdx %rcx %r8 %r9 and then in the context's `arguments`, their count in %eax
# and the procedure in %r10. It has no callee-saved registers and does not align the stack. %r14 points to the
# context, and %r15 is the allocation pointer: the next free byte of the nursery.
#
# build.rs prepends the constants of runtime_constants.h, as `.set` directives.

        .set    CODE_OFFSET, 8 - TAG_PROCEDURE  # from a tagged procedure to its code pointer

        .macro  begin_function name
        .p2align 4
        .globl  \name
        .type   \name, @function
\name:
        .endm

        .macro  end_function name
        .size   \name, . - \name
        .endm

# Calls a C function that may collect. `top` holds the address of the innermost return address that has a stack
# map. %rbx, which is callee-saved in C, holds the unaligned stack pointer.
        .macro  call_c target, top
        movq    \top, CONTEXT_STACK_POINTER_OFFSET(%r14)
        movq    %r15, CONTEXT_FREE_OFFSET(%r14)
        movq    %rsp, %rbx
        andq    $-16, %rsp
        call    \target
        movq    %rbx, %rsp
        movq    CONTEXT_FREE_OFFSET(%r14), %r15
        .endm

        .macro  load_arguments
        movq    CONTEXT_ARGUMENTS_OFFSET(%r14), %rdi
        movq    CONTEXT_ARGUMENTS_OFFSET+8(%r14), %rsi
        movq    CONTEXT_ARGUMENTS_OFFSET+16(%r14), %rdx
        movq    CONTEXT_ARGUMENTS_OFFSET+24(%r14), %rcx
        movq    CONTEXT_ARGUMENTS_OFFSET+32(%r14), %r8
        movq    CONTEXT_ARGUMENTS_OFFSET+40(%r14), %r9
        .endm

# Pushes the stack segment %rdi, last word first, and makes its successor the context's continuation.
        .macro  restore_segment
        movq    -TAG_OBJECT(%rdi), %rcx
        movq    8-TAG_OBJECT(%rdi), %rdx
        shrq    $TYPE_BITS+TAG_BITS, %rcx
        movq    %rdx, CONTEXT_CONTINUATION_OFFSET(%r14)
1:      pushq   -TAG_OBJECT(%rdi,%rcx,8)
        decq    %rcx
        cmpq    $1, %rcx
        jne     1b
        .endm

        .text
        .hidden cutaway_enter_scheme, cutaway_leave_scheme

# Calls Scheme from C. The outermost frame always returns to the underflow handler, which restores the next stack
# segment of the continuation, or returns to C if there is none.
        begin_function cutaway_enter_scheme
        .irp    saved, rbx, rbp, r12, r13, r14, r15
        pushq   %\saved
        .endr
        leaq    cutaway_context(%rip), %r14
        movq    CONTEXT_FREE_OFFSET(%r14), %r15
        leaq    -8(%rsp), %rax
        movq    %rax, CONTEXT_STACK_BASE_OFFSET(%r14)
        movq    %rdi, %r11
        movq    %rsi, %r10
        movl    %edx, %eax
        movq    %rcx, %rdi
.Lcall_on_empty_stack:
        call    *%r11
.Lunderflow:
        movq    CONTEXT_CONTINUATION_OFFSET(%r14), %rdi
        cmpq    $SCHEME_FALSE, %rdi
        je      .Lreturn_to_c
        subq    $8, %rsp                # reuses the return address, which the red zone has preserved
        restore_segment
        ret
.Lreturn_to_c:
        movq    %r15, CONTEXT_FREE_OFFSET(%r14)
        movq    $0, CONTEXT_STACK_POINTER_OFFSET(%r14)
        movq    $0, CONTEXT_STACK_BASE_OFFSET(%r14)
        .irp    saved, r15, r14, r13, r12, rbp, rbx
        popq    %\saved
        .endr
        ret
        end_function cutaway_enter_scheme

# Returns %rdi to the empty continuation.
        begin_function cutaway_leave_scheme
        leaq    cutaway_context(%rip), %r14
        movq    CONTEXT_FREE_OFFSET(%r14), %r15
        movq    %rdi, %rsi
        movl    $SCHEME_FALSE, %edi
        jmp     .Lresume
        end_function cutaway_leave_scheme

# Calls the C function at %r11.
        begin_function cutaway_call_c
        call_c  *%r11, %rsp
        ret
        end_function cutaway_call_c

# The slow path of a heap check. The caller has spilled every live value to its frame.
        begin_function cutaway_collect
        call_c  cutaway_collect_garbage, %rsp
        ret
        end_function cutaway_collect

# The slow path of the write barrier: adds the slot at %r11 to the remembered set, unless the slot is in the
# nursery. Preserves every other register.
        begin_function cutaway_remember
        pushq   %rax
        movq    %r11, %rax
        subq    CONTEXT_NURSERY_OFFSET(%r14), %rax
        cmpq    CONTEXT_NURSERY_SIZE_OFFSET(%r14), %rax
        jb      1f
        movq    CONTEXT_REMEMBERED_NEXT_OFFSET(%r14), %rax
        movq    %r11, (%rax)
        addq    $8, %rax
        movq    %rax, CONTEXT_REMEMBERED_NEXT_OFFSET(%r14)
        cmpq    CONTEXT_REMEMBERED_END_OFFSET(%r14), %rax
        je      2f
1:      popq    %rax
        ret
2:
        .irp    saved, rbx, rcx, rdx, rsi, rdi, r8, r9, r10
        pushq   %\saved
        .endr
        movq    %rsp, %rbx
        subq    $512, %rsp
        andq    $-16, %rsp
        fxsave  (%rsp)
        call    cutaway_grow_remembered_set
        fxrstor (%rsp)
        movq    %rbx, %rsp
        .irp    saved, r10, r9, r8, rdi, rsi, rdx, rcx, rbx
        popq    %\saved
        .endr
        jmp     1b
        end_function cutaway_remember

# Builds a rest parameter: of %eax arguments, replaces the one at index %r11d by the list of it and its successors.
        begin_function cutaway_gather_rest
        movq    %rdi, CONTEXT_ARGUMENTS_OFFSET(%r14)
        movq    %rsi, CONTEXT_ARGUMENTS_OFFSET+8(%r14)
        movq    %rdx, CONTEXT_ARGUMENTS_OFFSET+16(%r14)
        movq    %rcx, CONTEXT_ARGUMENTS_OFFSET+24(%r14)
        movq    %r8, CONTEXT_ARGUMENTS_OFFSET+32(%r14)
        movq    %r9, CONTEXT_ARGUMENTS_OFFSET+40(%r14)
        movl    %eax, %edi
        movl    %r11d, %esi
        movl    $SCHEME_NULL, %edx
        subl    %esi, %eax
        je      2f
        shlq    $4, %rax
        addq    %r15, %rax
        cmpq    CONTEXT_LIMIT_OFFSET(%r14), %rax
        ja      4f
1:      movq    CONTEXT_ARGUMENTS_OFFSET-8(%r14,%rdi,8), %rcx
        movq    %rcx, (%r15)
        movq    %rdx, 8(%r15)
        leaq    TAG_PAIR(%r15), %rdx
        addq    $16, %r15
        decl    %edi
        cmpl    %esi, %edi
        jne     1b
2:      movq    %rdx, CONTEXT_ARGUMENTS_OFFSET(%r14,%rsi,8)
3:      load_arguments
        ret
4:      movq    %r10, %rdx
        leaq    8(%rsp), %rax           # the calling procedure has no frame yet
        call_c  cutaway_build_rest_list, %rax
        movq    %rax, %r10
        jmp     3b
        end_function cutaway_gather_rest

# Calls the procedure %rdi with the elements of the list %rsi as its arguments.
        begin_function cutaway_apply_procedure
        movq    %rdi, %r10
        xorl    %eax, %eax
        jmp     2f
1:      cmpl    $MAX_ARGUMENTS-1, %eax  # a rest parameter may need one more element of `arguments`
        je      3f
        movq    -TAG_PAIR(%rsi), %rcx
        movq    8-TAG_PAIR(%rsi), %rsi
        movq    %rcx, CONTEXT_ARGUMENTS_OFFSET(%r14,%rax,8)
        incl    %eax
2:      cmpq    $SCHEME_NULL, %rsi
        jne     1b
        load_arguments
        jmp     *CODE_OFFSET(%r10)
3:      call_c  cutaway_raise_argument_limit_error, %rsp
        end_function cutaway_apply_procedure

# Moves the stack's frames into a continuation, and calls the procedure %rdi with it.
        begin_function cutaway_capture_continuation
        movq    %rdi, %rax
        cmpq    CONTEXT_STACK_BASE_OFFSET(%r14), %rsp
        je      1f
        call_c  cutaway_move_frames_to_heap, %rsp
        movq    CONTEXT_STACK_BASE_OFFSET(%r14), %rsp
1:      addq    $8, %rsp
        movq    %rax, %r10
        movq    CODE_OFFSET(%r10), %r11
        movq    CONTEXT_CONTINUATION_OFFSET(%r14), %rdi
        movl    $1, %eax
        jmp     .Lcall_on_empty_stack
        end_function cutaway_capture_continuation

# Discards the stack, and returns %rsi to the continuation %rdi. It ends in an indirect jump, because the
# return-address predictor still holds the discarded calls and would mispredict a `ret`.
        begin_function cutaway_resume_continuation
.Lresume:
        movq    CONTEXT_STACK_BASE_OFFSET(%r14), %rsp
        movq    %rsi, %rax
        movq    %rdi, CONTEXT_CONTINUATION_OFFSET(%r14)
        cmpq    $SCHEME_FALSE, %rdi
        je      2f
        restore_segment
2:      popq    %rcx
        jmp     *%rcx
        end_function cutaway_resume_continuation

        .section .note.GNU-stack,"",@progbits
