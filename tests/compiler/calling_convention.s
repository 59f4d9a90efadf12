# Replaces the runtime, and checks the System V calling convention as both caller and callee of compiled code.
# Exits with 0 after at least one call of print_int, 1 for a misaligned call, 2 for a clobbered register.
  .text
  .globl main, print_int
main:
  .irp register, rbx, rbp, r12, r13, r14, r15
  pushq %\register
  leaq  main(%rip), %\register
  addq  %rsp, %\register
  .endr
  pushq %rsp
  call  entry
  movl  $2, %edi
  popq  %rax
  cmpq  %rax, %rsp
  jne   quit
  .irp register, r15, r14, r13, r12, rbp, rbx
  leaq  main(%rip), %rax
  addq  %rsp, %rax
  cmpq  %rax, %\register
  jne   quit
  popq  %\register
  .endr
  movl  status(%rip), %edi
quit:
  movl  $60, %eax               # exit
  syscall

print_int:
  movl  $1, %edi
  leaq  8(%rsp), %rax
  testb $15, %al
  jnz   quit
  movl  $0, status(%rip)
  .irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
  movq  $-1, %\register         # clobber every caller-saved register
  .endr
  ret

  .data
status:
  .long 3
  .section .note.GNU-stack
