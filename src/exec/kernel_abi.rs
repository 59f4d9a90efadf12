//! The Linux kernel's register layouts on x86-64. No other file in `exec` names a register.

use nix::libc::{REG_RAX, REG_RDI, REG_RDX, REG_RSI, ucontext_t, user_regs_struct};
use nix::sys::ptrace::{self, regset::NT_PRFPREG};
use nix::unistd::Pid;
use seccompiler::TargetArch;
use std::io;

pub const SECCOMP_ARCHITECTURE: TargetArch = TargetArch::x86_64;

/// The integer registers of a stopped tracee.
pub struct RegisterState(user_regs_struct);

impl RegisterState {
    pub fn read_from_tracee(pid: Pid) -> io::Result<RegisterState> {
        Ok(RegisterState(ptrace::getregs(pid)?))
    }

    pub fn get_program_counter(&self) -> u64 {
        self.0.rip
    }

    pub fn get_flags(&self) -> u32 {
        self.0.eflags as u32
    }

    /// Returns the general-purpose registers, indexed by [`Register`](crate::compiler::isa::Register).
    pub fn to_array(&self) -> [u64; 16] {
        let user_regs_struct { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, .. } = self.0;
        let user_regs_struct { r8, r9, r10, r11, r12, r13, r14, r15, .. } = self.0;
        [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15]
    }

    /// Returns the address of the breakpoint, if one caused the stop. The CPU reports the address after it.
    pub fn get_breakpoint_address(&self) -> u64 {
        self.0.rip.wrapping_sub(1)
    }

    /// Moves the program counter of the tracee `pid` back to the breakpoint that it hit.
    pub fn rewind_to_breakpoint(&mut self, pid: Pid) -> io::Result<()> {
        self.0.rip = self.get_breakpoint_address();
        Ok(ptrace::setregs(pid, self.0)?)
    }
}

/// Reads the low 64 bits of each floating-point register of the stopped tracee `pid`.
pub fn read_float_registers(pid: Pid) -> io::Result<[u64; 16]> {
    let words = ptrace::getregset::<NT_PRFPREG>(pid)?.xmm_space;
    Ok(std::array::from_fn(|index| u64::from(words[4 * index + 1]) << 32 | u64::from(words[4 * index])))
}

/// Returns the number and the first three arguments of the system call that raised SIGSYS in `context`.
pub fn get_trapped_call(context: &ucontext_t) -> [i64; 4] {
    [REG_RAX, REG_RDI, REG_RSI, REG_RDX].map(|register| context.uc_mcontext.gregs[register as usize])
}

/// Sets the value that the trapped system call returns when the handler ends.
pub fn set_call_result(context: &mut ucontext_t, result: i64) {
    context.uc_mcontext.gregs[REG_RAX as usize] = result;
}
