//! Selects the instructions for integer arithmetic.

use super::emitter::{Emitter, emit};
use crate::compiler::codegen::LineRole;
use crate::compiler::ir::{self, BinaryOp, TrapCode, UnaryOp, Var};
use crate::compiler::isa::x86_64::instruction::Mnemonic::{self, *};
use crate::compiler::isa::x86_64::instruction::{Address, ConditionCode, Operand};
use crate::compiler::isa::x86_64::register::Register::{self, Rax, Rdx};

impl Emitter<'_> {
    pub fn emit_unary(&mut self, op: UnaryOp, operand: ir::Operand, result: Var) {
        let register = self.get_result_register(result);
        self.emit_move(self.get_operand(operand), register);
        match op {
            UnaryOp::Negate => emit!(self, Neg, register),
            UnaryOp::Not => emit!(self, Xor, 1, register),
        }
        self.store_result(register, result);
    }

    pub fn emit_binary(&mut self, op: BinaryOp, left: ir::Operand, right: ir::Operand, result: Var) {
        if self.try_emit_three_address(op, left, right, result) {
            return;
        }
        let mnemonic = match op {
            BinaryOp::Add => Add,
            BinaryOp::Subtract => Sub,
            BinaryOp::Multiply => Imul,
            BinaryOp::And => And,
            BinaryOp::Or => Or,
            BinaryOp::Xor => Xor,
            BinaryOp::ShiftLeft => Shl,
            BinaryOp::ShiftRight => Sar,
            BinaryOp::ShiftRightUnsigned => Shr,
            BinaryOp::MultiplyHigh => return self.emit_multiply_high(Imul, left, right, result),
            BinaryOp::MultiplyHighUnsigned => return self.emit_multiply_high(Mul, left, right, result),
            BinaryOp::Divide | BinaryOp::DivideUnsigned => {
                self.emit_division(op == BinaryOp::Divide, left, right);
                return self.store_result(Rax, result);
            }
            BinaryOp::Remainder | BinaryOp::RemainderUnsigned => {
                self.emit_division(op == BinaryOp::Remainder, left, right);
                return self.store_result(Rdx, result);
            }
        };
        let (left, right) = (self.get_operand(left), self.legalize_source_operand(right));
        self.emit_two_address(mnemonic, op.is_commutative(), left, right, result);
    }

    /// Uses `lea` or the three-operand `imul`, which need no preceding move, or a shift for a multiplication by a power
    /// of two. Returns whether one of these applied.
    fn try_emit_three_address(
        &mut self,
        op: BinaryOp,
        left: ir::Operand,
        right: ir::Operand,
        result: Var,
    ) -> bool {
        let left = self.get_operand(left);
        let right = self.get_operand(right);
        let register = self.get_result_register(result);
        let create_address = |base, offset, index| Address::Computed { base, offset, index };
        let immediate = if let Operand::Immediate(value) = right { i32::try_from(value).ok() } else { None };
        let is_in_place = self.get_operand(result) == left || self.get_operand(result) == right;
        match (op, left.as_register(), right.as_register(), immediate) {
            (BinaryOp::Add, _, _, _) if is_in_place => return false,
            (BinaryOp::Add, Some(base), Some(index), _) => {
                emit!(self, Lea, create_address(base, 0, Some((index, 1))), register)
            }
            (BinaryOp::Add, Some(base), _, Some(offset)) => {
                emit!(self, Lea, create_address(base, offset, None), register)
            }
            (BinaryOp::Multiply, Some(base), _, Some(factor @ (2 | 3 | 5 | 9))) => {
                emit!(self, Lea, create_address(base, 0, Some((base, factor as u8 - 1))), register);
            }
            (BinaryOp::Multiply, Some(base), _, Some(factor @ (6 | 10 | 18))) => {
                emit!(self, Lea, create_address(base, 0, Some((base, factor as u8 / 2 - 1))), register);
                emit!(self, Add, register, register);
            }
            (BinaryOp::Multiply, _, _, Some(factor @ 2..)) if factor.count_ones() == 1 => {
                self.emit_move(left, register);
                emit!(self, Shl, i64::from(factor.ilog2()), register);
            }
            (BinaryOp::Multiply, _, _, Some(_)) if !matches!(left, Operand::Immediate(_)) => {
                emit!(self, Imul, right, left, register)
            }
            _ => return false,
        }
        self.store_result(register, result);
        true
    }

    /// Computes `result = left op right` with `mnemonic`, which overwrites its left operand.
    pub fn emit_two_address(
        &mut self,
        mnemonic: Mnemonic,
        is_commutative: bool,
        mut left: Operand,
        mut right: Operand,
        result: Var,
    ) {
        let mut register = self.get_result_register(result);
        if is_commutative && right.uses_register(register) && left.as_register() != Some(register) {
            std::mem::swap(&mut left, &mut right);
        }
        // `imul` and the SSE instructions have no form with a memory destination.
        if left == self.get_operand(result)
            && left.is_memory()
            && !right.is_memory()
            && mnemonic != Imul
            && !register.is_float()
        {
            return emit!(self, mnemonic, right, left);
        }
        if right.uses_register(register) && left.as_register() != Some(register) {
            register = self.get_scratch_register_for(result);
        }
        self.emit_move(left, register);
        emit!(self, mnemonic, right, register);
        self.store_result(register, result);
    }

    /// The one-operand form of `mnemonic` multiplies by `%rax`, and writes the high word of the product to `%rdx`.
    fn emit_multiply_high(&mut self, mnemonic: Mnemonic, left: ir::Operand, right: ir::Operand, result: Var) {
        let explicit_factor = if self.get_operand(left) == Rax.into() {
            self.load_into_register(right, Rdx)
        } else {
            // At `-O0` the first scratch register is `%rax` itself.
            let left = self.load_into_register(left, self.get_scratch(1));
            self.emit_move(self.get_operand(right), Rax);
            left
        };
        emit!(self, mnemonic, explicit_factor);
        self.store_result(Rdx, result);
    }

    /// Writes the quotient to `%rax` and the remainder to `%rdx`.
    fn emit_division(&mut self, is_signed: bool, dividend: ir::Operand, divisor: ir::Operand) {
        // The Scheme front end emits its own check of the divisor.
        let needs_check = is_signed
            && !self.has_scheme_convention()
            && divisor.as_constant().is_none_or(|value| matches!(value, 0 | -1));
        let operand = self.get_operand(divisor);
        let divisor = operand
            .as_register()
            .filter(|register| ![Rax, Rdx].contains(register))
            .unwrap_or(self.get_scratch(1));
        self.emit_move(operand, divisor);
        if needs_check {
            self.emit_with_role(LineRole::Check, |this| this.emit_division_check(dividend, divisor));
        }
        self.emit_move(self.get_operand(dividend), Rax);
        if is_signed {
            emit!(self, Cqto);
            emit!(self, Idiv, divisor);
        } else {
            emit!(self, Xor, Rdx.to_low_half(), Rdx.to_low_half());
            emit!(self, Div, divisor);
        }
    }

    /// `idiv` raises the same exception for a zero `divisor` and for overflow, so explicit checks distinguish them.
    fn emit_division_check(&mut self, dividend: ir::Operand, divisor: Register) {
        emit!(self, Test, divisor, divisor);
        self.emit_conditional_trap(ConditionCode::Equal, TrapCode::ZeroDivisor, &[]);
        let resume_label = self.create_label();
        let target = resume_label.clone();
        let overflow_check = self.add_out_of_line_path(move |this| {
            // Subtracting 1 overflows only for `i64::MIN`.
            let dividend = this.load_into_register(dividend, Rax);
            emit!(this, Cmp, 1, dividend);
            emit!(this, JumpIf(ConditionCode::NoOverflow), target);
            this.emit_trap(TrapCode::DivisionOverflow, &[]);
        });
        emit!(self, Cmp, -1, divisor);
        emit!(self, JumpIf(ConditionCode::Equal), overflow_check);
        self.emit_label(resume_label);
    }
}
