//! Selects comparisons, which set the flags, and the branches, `setcc` and `cmovcc` that test them.

use super::emitter::{Emitter, emit};
use crate::compiler::ir::{self, BlockId, Condition, GenericOp, Op, TerminatorKind, Var};
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::{ConditionCode, Operand};

impl<'a> Emitter<'a> {
    /// Inverts the branch if that lets it fall through to `next_block`, or if `else_block` is cold.
    pub fn emit_branch(
        &mut self,
        condition: Condition,
        operands: &[ir::Operand],
        [then_block, else_block]: [BlockId; 2],
        next_block: Option<BlockId>,
    ) {
        let is_inverted = next_block == Some(then_block) || self.function.blocks[else_block].is_cold;
        let (condition, taken, not_taken) = if is_inverted {
            (condition.negate(), else_block, then_block)
        } else {
            (condition, then_block, else_block)
        };
        let code = match self.fused_condition.take() {
            // The branch compares the fused result with `false`.
            Some(code) if condition == Condition::NotEqual => code,
            Some(code) => code.negate(),
            None => self.emit_comparison(condition, operands),
        };
        emit!(self, JumpIf(code), self.get_block_label(taken));
        self.emit_jump(not_taken, next_block);
    }

    /// Sets the flags from the first two `operands`, and returns the condition code that is equivalent to `condition`.
    pub fn emit_comparison(&mut self, condition: Condition, operands: &[ir::Operand]) -> ConditionCode {
        if condition.swap_operands().is_none() {
            self.emit_scheme_test(condition, operands[0], operands[1]);
            return get_condition_code(condition);
        }
        let right = self.legalize_source_operand(operands[1]);
        let left = match self.get_operand(operands[0]) {
            left if left.is_memory() && !right.is_memory() => left,
            _ => self.load_into_register(operands[0], self.get_scratch(0)).into(),
        };
        let is_bit_test = matches!(condition, Condition::NoCommonBits | Condition::CommonBits);
        match (left.as_register(), &right) {
            (Some(register), Operand::Immediate(0..=127)) if is_bit_test => {
                emit!(self, Test, right, register.to_low_byte())
            }
            (_, Operand::Memory(_)) if is_bit_test => emit!(self, Test, left, right),
            _ if is_bit_test => emit!(self, Test, right, left),
            (Some(register), Operand::Immediate(0)) => emit!(self, Test, register, register),
            _ => emit!(self, Cmp, right, left),
        }
        get_condition_code(condition)
    }

    /// Sets `result` to 1 if `code` holds, and otherwise to 0.
    pub fn materialize_condition(&mut self, code: ConditionCode, result: Var) {
        let register = self.get_result_register(result);
        emit!(self, Set(code), register.to_low_byte());
        emit!(self, Movzb, register.to_low_byte(), register);
        self.store_result(register, result);
    }

    /// `operands` are the two that `condition` compares, then the value if it holds, then the value if it does not.
    pub fn emit_select(&mut self, mut condition: Condition, operands: &[ir::Operand], result: Var) {
        let (mut then_value, mut else_value) = (self.get_operand(operands[2]), self.get_operand(operands[3]));
        let mut register = self.get_result_register(result);
        // Moving `else_value` to `register` must not overwrite `then_value`.
        if then_value == register.into() {
            match else_value {
                Operand::Immediate(_) => register = self.get_scratch(0),
                _ => (condition, then_value, else_value) = (condition.negate(), else_value, then_value),
            }
        }
        let code = self.emit_comparison(condition, operands);
        if let Operand::Immediate(_) = then_value {
            then_value = self.load_into_register(operands[2], self.get_scratch(1)).into();
        }
        self.emit_move_preserving_flags(else_value, register.into());
        emit!(self, Cmov(code), then_value, register);
        self.store_result(register, result);
    }

    /// If the instruction at `index` is a generic comparison that only the branch of `block` uses, emits it with its
    /// result in the flags. Returns whether it did.
    pub fn try_fuse_comparison(&mut self, block: &'a ir::Block, index: usize) -> bool {
        if let [last] = &block.instructions[index..]
            && let (Op::Generic(op @ GenericOp::Compare(_)), Some(result)) = (last.op, last.result)
            && let TerminatorKind::Branch(Condition::Equal | Condition::NotEqual, _) = block.terminator.kind
            && block.terminator.operands[..] == [result.into(), ir::Operand::Bool(false)]
            && self.use_counts[result] == 1
        {
            self.fused_condition = self.emit_generic_arithmetic(op, &last.operands);
        }
        self.fused_condition.is_some()
    }
}

/// The condition code that is equivalent to `condition` after `emit_comparison`.
fn get_condition_code(condition: Condition) -> ConditionCode {
    use Condition::*;
    match condition {
        Equal | NoCommonBits | HasTag | HasLowByte | FloatNotEqual => ConditionCode::Equal,
        Less => ConditionCode::Less,
        Greater => ConditionCode::Greater,
        Below | FloatNotLessOrEqual => ConditionCode::Below,
        Above | FloatLess => ConditionCode::Above,
        Overflow(_) => ConditionCode::Overflow,
        _ => get_condition_code(condition.negate()).negate(),
    }
}
