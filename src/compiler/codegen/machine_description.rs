//! The machine description: the properties of a target that register allocation and frame layout depend on.

use crate::compiler::ir::{Callee, Op};
use std::hash::Hash;

/// The length of the allocator's per-register arrays.
pub(super) const MAX_REGISTER_COUNT: usize = 64;

/// A physical register. Callee-saved registers are saved in the order of `Ord`.
pub trait MachineRegister: Copy + Ord + Hash + 'static {
    /// A number that is unique to the register, and less than `MAX_REGISTER_COUNT`.
    fn to_index(self) -> usize;
}

/// The register file and the operand constraints of one target, under one calling convention.
pub struct MachineDescription<R: 'static> {
    /// The general-purpose registers that may hold variables, in order of preference.
    pub allocatable: &'static [R],
    /// The registers that may hold floating-point variables, in order of preference. All of them are caller-saved.
    pub allocatable_floats: &'static [R],
    /// A register limit of N allows only the first N registers of this list.
    pub limit_order: &'static [R],
    pub callee_saved: &'static [R],
    /// The scratch registers are never allocated, so they are free to break a cycle of moves.
    pub scratch: R,
    pub float_scratch: R,
    /// The register that addresses an unoptimized frame, if the convention has one.
    pub frame_pointer: Option<R>,
    /// At a call, the stack pointer must be a multiple of this many bytes.
    pub stack_alignment: i32,
    /// The registers in which a function receives its first parameters.
    pub parameters: &'static [R],
    /// Whether the caller passes the remaining parameters on the stack.
    pub has_stack_parameters: bool,
    pub return_value: R,
    pub get_call_registers: fn(Callee) -> CallRegisters<R>,
    /// Returns the register constraints of any operation other than a call.
    pub get_constraints: fn(Op) -> OperandConstraints<R>,
    /// Whether an operation can encode a constant as its operand at an index. The parameters are the operation, the
    /// index and the constant's value.
    pub accepts_immediate: fn(Op, usize, i64) -> bool,
    /// Whether a conditional branch can compare with this constant directly.
    pub accepts_branch_immediate: fn(i64) -> bool,
}

/// The fixed registers of one call.
pub struct CallRegisters<R: 'static> {
    /// For an indirect call, the register of its first operand, which is the function or the closure.
    pub target: Option<R>,
    pub arguments: &'static [R],
    pub result: R,
}

/// The register constraints of one operation. Only `clobbers` is mandatory: instruction selection emits a move
/// wherever the allocation does not satisfy one of the others.
pub struct OperandConstraints<R: 'static> {
    /// The registers that the operation overwrites, so that no value can be live in them across it.
    pub clobbers: &'static [R],
    pub fixed_first_operand: Option<R>,
    pub fixed_result: Option<R>,
    /// The indices of the operands that save a move if they share the result's register.
    pub tied_operands: &'static [usize],
    /// The cost of the move that a tied operand saves, as a fraction of the cost of a copy.
    pub tie_weight: f32,
}

impl<R> OperandConstraints<R> {
    pub const NONE: Self = OperandConstraints {
        clobbers: &[],
        fixed_first_operand: None,
        fixed_result: None,
        tied_operands: &[],
        tie_weight: 1.0,
    };
}
