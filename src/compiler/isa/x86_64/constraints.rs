//! The operand constraints of the instructions that `select` chooses for each IR operation.

use super::instruction::can_encode_immediate;
use super::register::Register::{self, Rax, Rdx};
use crate::compiler::codegen::OperandConstraints;
use crate::compiler::ir::{BinaryOp, FloatOp, Op};

/// An addition can use `lea`, which needs no move, so its tie counts for this fraction of a copy.
const ADDITION_TIE_WEIGHT: f32 = 0.25;

pub fn get_constraints(op: Op) -> OperandConstraints<Register> {
    use BinaryOp::*;
    let tie_operands = |tied_operands| OperandConstraints { tied_operands, ..OperandConstraints::NONE };
    // Division and widening multiplication use the pair `%rdx:%rax` implicitly.
    let fix_registers = |fixed_first_operand, result| OperandConstraints {
        clobbers: &[Rax, Rdx],
        fixed_first_operand,
        fixed_result: Some(result),
        ..OperandConstraints::NONE
    };
    match op {
        Op::Binary(Divide | DivideUnsigned) => fix_registers(Some(Rax), Rax),
        Op::Binary(Remainder | RemainderUnsigned) => fix_registers(Some(Rax), Rdx),
        Op::Binary(MultiplyHigh | MultiplyHighUnsigned) => fix_registers(None, Rdx),
        // Most other instructions are two-address: the result overwrites an operand.
        Op::Binary(Add) => OperandConstraints { tie_weight: ADDITION_TIE_WEIGHT, ..tie_operands(&[0, 1]) },
        Op::Binary(op) if op.is_commutative() => tie_operands(&[0, 1]),
        Op::Float(FloatOp::FromInt | FloatOp::ToInt) => OperandConstraints::NONE,
        Op::Binary(_) | Op::Copy | Op::Unary(_) | Op::Float(_) => tie_operands(&[0]),
        Op::Select(_) => tie_operands(&[2, 3]),
        _ => OperandConstraints::NONE,
    }
}

/// Whether the constant `value` can be the operand of `op` at `index`.
pub fn accepts_immediate(op: Op, index: usize, value: i64) -> bool {
    match op {
        // These move the operand to a register anyway.
        Op::Copy | Op::Call(_) | Op::Binary(BinaryOp::MultiplyHigh | BinaryOp::MultiplyHighUnsigned) => true,
        // `cmov` has no immediate form.
        Op::Select(_) if index == 2 => false,
        _ => can_encode_immediate(value),
    }
}
