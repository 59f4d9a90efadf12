//! The role of each register under the two calling conventions, as a machine description for the register allocator.
//!
//! `select/calls.rs` and `select/scheme/calls.rs` summarize the conventions.

use super::constraints::{accepts_immediate, get_constraints};
use super::instruction::can_encode_immediate;
use super::register::Register::{self, *};
use crate::compiler::codegen::{CallRegisters, MachineDescription, WORD_BYTES};
use crate::compiler::ir::{Callee, CallingConvention, Function};
use std::ops::RangeInclusive;

pub const STACK_POINTER: Register = Rsp;
pub const FRAME_POINTER: Register = Rbp;
/// Holds a function's integer or pointer result.
pub const RETURN_REGISTER: Register = Rax;

/// Never allocated, so that instruction selection can legalize an instruction with too many memory operands.
pub(super) const SCRATCH: Register = R11;
pub(super) const FLOAT_SCRATCH: Register = Xmm15;

/// In Scheme code: the address of the next free byte of the heap.
pub(super) const HEAP_POINTER: Register = R15;
/// In Scheme code: the address of the runtime's `struct context`.
pub(super) const CONTEXT: Register = R14;
/// In Scheme code: passes the closure to an unknown procedure.
pub(super) const CLOSURE: Register = R10;

/// Even the shortest prefix has a result register, an argument register and a callee-saved register.
const REGISTER_LIMIT_ORDER: &[Register] =
    &[Rax, Rdi, Rbx, Rsi, Rcx, Rdx, R12, R8, R9, R10, R13, R14, R15, Rbp];

/// The valid values of `--regs`.
pub const REGISTER_COUNTS: RangeInclusive<usize> = 3..=REGISTER_LIMIT_ORDER.len();

/// The System V ABI, which C uses on Linux.
pub(super) const SYSTEM_V: MachineDescription<Register> = MachineDescription {
    // The caller-saved registers come first, starting with those that calls and division need least often.
    allocatable: &[Rcx, R8, R9, R10, Rsi, Rdi, Rdx, Rax, Rbx, Rbp, R12, R13, R14, R15],
    allocatable_floats: &[
        Xmm2, Xmm3, Xmm4, Xmm5, Xmm6, Xmm7, Xmm8, Xmm9, Xmm10, Xmm11, Xmm12, Xmm13, Xmm14, Xmm1, Xmm0,
    ],
    limit_order: REGISTER_LIMIT_ORDER,
    callee_saved: &[Rbx, Rbp, R12, R13, R14, R15],
    scratch: SCRATCH,
    float_scratch: FLOAT_SCRATCH,
    frame_pointer: Some(FRAME_POINTER),
    stack_alignment: 16,
    parameters: &[Rdi, Rsi, Rdx, Rcx, R8, R9],
    has_stack_parameters: true,
    return_value: RETURN_REGISTER,
    get_call_registers,
    get_constraints,
    accepts_immediate,
    accepts_branch_immediate: can_encode_immediate,
};

/// A continuation copies frames to other addresses, so a frame must hold nothing of its caller's: no callee-saved
/// register, no frame pointer and no arguments.
pub(super) const SCHEME: MachineDescription<Register> = MachineDescription {
    allocatable: &[Rbx, Rbp, R12, R13, R9, R8, R10, Rcx, Rdx, Rsi, Rdi, Rax],
    callee_saved: &[],
    frame_pointer: None,
    stack_alignment: WORD_BYTES,
    has_stack_parameters: false,
    ..SYSTEM_V
};

/// The description under the calling convention of `function`.
pub fn get_machine_description(function: &Function) -> &'static MachineDescription<Register> {
    match function.convention {
        CallingConvention::C => &SYSTEM_V,
        CallingConvention::Scheme => &SCHEME,
    }
}

pub(super) fn get_call_registers(callee: Callee) -> CallRegisters<Register> {
    let target = match callee {
        Callee::Math(_) => return CallRegisters { target: None, arguments: &[Xmm0, Xmm1], result: Xmm0 },
        Callee::Indirect => Some(Rax),
        Callee::Procedure => Some(CLOSURE),
        _ => None,
    };
    CallRegisters { target, arguments: SYSTEM_V.parameters, result: RETURN_REGISTER }
}
