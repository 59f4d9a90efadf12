//! Selects generic arithmetic, tag tests, overflow checks and floating-point operations.
//!
//! Generic arithmetic has an inline fast path for fixnums. Its slow path calls the library.

use crate::compiler::codegen::{FrameState, LineRole, Location, Symbol};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{
    self, BinaryOp, BlockId, Condition, FloatOp, GenericOp, Op, TerminatorKind, ValueType, Var,
};
use crate::compiler::isa::x86_64::calling_convention::FLOAT_SCRATCH;
use crate::compiler::isa::x86_64::instruction::ConditionCode;
use crate::compiler::isa::x86_64::instruction::Mnemonic::{self, *};
use crate::compiler::isa::x86_64::select::emitter::{Emitter, emit};

impl<'a> Emitter<'a> {
    /// For a comparison, returns the condition code that holds its result. Any other result is in the scratch register.
    pub fn emit_generic_arithmetic(
        &mut self,
        op: GenericOp,
        operands: &'a [ir::Operand],
    ) -> Option<ConditionCode> {
        let live_values = self.list_live_values();
        let scratch = self.get_scratch(0);
        if matches!(op, GenericOp::Divide | GenericOp::Quotient | GenericOp::Remainder | GenericOp::Modulo) {
            self.emit_preserving_call(op.get_library_symbol(), operands, &live_values);
            return None;
        }
        let slow_path = self.add_slow_path(move |this| {
            this.emit_preserving_call(op.get_library_symbol(), operands, &live_values);
            // The library's comparison is three-way: its result compares with zero as the left operand does with the right.
            if let GenericOp::Compare(_) = op {
                emit!(this, Test, scratch, scratch);
            }
        });
        self.emit_with_role(LineRole::Check, |this| {
            this.emit_fixnum_guard(&operands[..2], &slow_path.entry_label)
        });
        let code = match op {
            GenericOp::Compare(condition) => Some(self.emit_comparison(condition, operands)),
            _ => {
                self.emit_move(self.get_operand(operands[0]), scratch);
                let mnemonic = match op {
                    GenericOp::Add => Add,
                    GenericOp::Subtract => Sub,
                    _ => {
                        // Untagging one factor gives a tagged product.
                        emit!(self, Sar, tagged::TAG_BITS, scratch);
                        Imul
                    }
                };
                emit!(self, mnemonic, self.legalize_source_operand(operands[1]), scratch);
                self.emit_with_role(LineRole::Check, |this| {
                    emit!(this, JumpIf(ConditionCode::Overflow), slow_path.entry_label)
                });
                None
            }
        };
        self.emit_resume_label(slow_path.resume_label);
        code
    }

    /// Jumps to `slow_label` unless both `operands` are fixnums. The fixnum tag is zero, so one test of their bitwise
    /// or covers both.
    fn emit_fixnum_guard(&mut self, operands: &[ir::Operand], slow_label: &Symbol) {
        let is_fixnum = |operand: &ir::Operand| match operand {
            ir::Operand::Var(var) => self.function.variables[*var].value_type == ValueType::Fixnum,
            constant => constant.is_fixnum_constant(),
        };
        match operands.iter().filter(|operand| !is_fixnum(operand)).collect::<Vec<_>>()[..] {
            [] => return,
            [&operand] => {
                self.emit_comparison(Condition::HasTag, &[operand, ir::Operand::Int(tagged::FIXNUM)]);
            }
            _ => {
                self.emit_move(self.get_operand(operands[0]), self.get_scratch(0));
                emit!(self, Or, self.legalize_source_operand(operands[1]), self.get_scratch(0));
                emit!(self, Test, tagged::TAG_MASK, self.get_scratch(0).to_low_byte());
            }
        }
        emit!(self, JumpIf(ConditionCode::NotEqual), slow_label.clone());
    }

    /// Sets the flags for a `condition` on tags, overflow or floats.
    pub fn emit_scheme_test(&mut self, condition: Condition, left: ir::Operand, right: ir::Operand) {
        use Condition::*;
        let scratch = self.get_scratch(0);
        match condition {
            HasTag | LacksTag => {
                let mut register = self.load_into_register(left, scratch);
                let tag = right.as_constant().expect("the right operand of a tag test is a constant");
                if tag != 0 {
                    emit!(self, Lea, register.to_memory(-tag as i32), scratch.to_low_half());
                    register = scratch;
                }
                emit!(self, Test, tagged::TAG_MASK, register.to_low_byte());
            }
            HasLowByte | LacksLowByte => {
                let register = self.load_into_register(left, scratch);
                emit!(self, Cmp, self.get_operand(right), register.to_low_byte());
            }
            NoOverflow(op) | Overflow(op) => {
                self.emit_move(self.get_operand(left), scratch);
                emit!(self, get_checked_mnemonic(op), self.legalize_source_operand(right), scratch);
            }
            // After `ucomisd`, no single condition code distinguishes equal operands from unordered ones.
            FloatEqual | FloatNotEqual => {
                self.emit_move(self.get_operand(left), FLOAT_SCRATCH);
                emit!(self, Cmpeqsd, self.get_operand(right), FLOAT_SCRATCH);
                emit!(self, Movq, FLOAT_SCRATCH, scratch);
                emit!(self, Test, scratch, scratch);
            }
            _ => emit!(self, Ucomisd, self.get_operand(left), self.load_into_register(right, FLOAT_SCRATCH)),
        }
    }

    /// An overflow check computes its operation in the scratch register. If the instruction at `index` of `block`
    /// repeats the operation of such a check just before it, stores that value as its result. Returns whether it did.
    pub fn try_reuse_checked_result(&mut self, block: &'a ir::Block, index: usize) -> bool {
        let [.., check, operation] = &block.instructions[..=index] else { return false };
        let Op::Check(Condition::NoOverflow(op), _) = check.op else { return false };
        let is_same_operation =
            operation.op == Op::Binary(op) && operation.operands[..] == check.operands[..2];
        match operation.result {
            Some(result) if is_same_operation && self.frame.locations[result].is_some() => {
                self.store_result(self.get_scratch(0), result);
                true
            }
            _ => false,
        }
    }

    /// If `terminator` branches on overflow and `next_block` starts with the same operation, emits that operation once
    /// for both. Returns whether it did.
    pub fn try_fuse_overflow_branch(
        &mut self,
        terminator: &'a ir::Terminator,
        next_block: Option<BlockId>,
    ) -> bool {
        let TerminatorKind::Branch(Condition::NoOverflow(op), [fast_block, overflow_block]) = terminator.kind
        else {
            return false;
        };
        let falls_through = next_block == Some(fast_block)
            && self.cfg.get_single_predecessor(fast_block).is_some()
            && self.frame.block_states[fast_block] != FrameState::Prologue;
        let first = self.function.blocks[fast_block].instructions.first().filter(|_| falls_through);
        let operation =
            first.filter(|first| first.op == Op::Binary(op) && first.operands == terminator.operands);
        let Some(register) =
            operation.and_then(|operation| self.get_operand(operation.result?).as_register())
        else {
            return false;
        };

        let (mut left, mut right) =
            (self.get_operand(terminator.operands[0]), self.get_operand(terminator.operands[1]));
        if op == BinaryOp::Add && right == register.into() {
            std::mem::swap(&mut left, &mut right);
        }
        let is_register_live =
            self.list_live_values().iter().any(|(location, _)| *location == Location::Register(register));
        let mut overflow_label = self.get_block_label(overflow_block);
        if left == register.into() && op != BinaryOp::Multiply && !right.uses_register(register) {
            // `overflow_block` needs the original left operand, so an out-of-line path undoes the operation.
            let (right, target) = (right.clone(), overflow_label);
            overflow_label = self.add_out_of_line_path(move |this| {
                emit!(this, if op == BinaryOp::Add { Sub } else { Add }, right, register);
                emit!(this, Jmp, target);
            });
        } else if is_register_live || left == register.into() || right.uses_register(register) {
            let scratch = self.get_scratch(0);
            self.emit_comparison(Condition::NoOverflow(op), &terminator.operands);
            emit!(self, JumpIf(ConditionCode::Overflow), overflow_label);
            self.emit_move(scratch, register);
            return true;
        }
        self.emit_move(left, register);
        emit!(self, get_checked_mnemonic(op), right, register);
        emit!(self, JumpIf(ConditionCode::Overflow), overflow_label);
        true
    }

    pub fn emit_float_operation(&mut self, op: FloatOp, operands: &[ir::Operand], result: Var) {
        let first = self.get_operand(operands[0]);
        let register = self.get_result_register(result);
        let mnemonic = match op {
            FloatOp::Add => Addsd,
            FloatOp::Subtract => Subsd,
            FloatOp::Multiply => Mulsd,
            FloatOp::Divide => Divsd,
            FloatOp::SquareRoot => {
                self.emit_move(first, register);
                emit!(self, Sqrtsd, register, register);
                return self.store_result(register, result);
            }
            FloatOp::FromInt => {
                // `cvtsi2sd` preserves the upper half of `register`, so zeroing it first breaks a false dependency.
                emit!(self, Xorpd, register, register);
                emit!(self, Cvtsi2sd, self.load_into_register(operands[0], self.get_scratch(0)), register);
                return self.store_result(register, result);
            }
            FloatOp::ToInt => {
                emit!(self, Cvttsd2si, first, register);
                return self.store_result(register, result);
            }
        };
        let is_commutative = matches!(op, FloatOp::Add | FloatOp::Multiply);
        self.emit_two_address(mnemonic, is_commutative, first, self.get_operand(operands[1]), result);
    }
}

/// The instruction that computes `op`, and sets the overflow flag on signed overflow.
fn get_checked_mnemonic(op: BinaryOp) -> Mnemonic {
    match op {
        BinaryOp::Add => Add,
        BinaryOp::Subtract => Sub,
        _ => Imul,
    }
}
