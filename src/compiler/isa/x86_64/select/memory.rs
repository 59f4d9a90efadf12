//! Selects loads, stores and their addressing modes.

use super::emitter::{Emitter, emit};
use crate::compiler::codegen::Symbol;
use crate::compiler::ir::{
    self, BinaryOp, Condition, FloatOp, GlobalId, GlobalStorage, MemoryAccess, Op, TerminatorKind,
};
use crate::compiler::isa::x86_64::calling_convention::SCRATCH;
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::{Address, Operand};
use crate::compiler::isa::x86_64::register::OperandSize;
use crate::compiler::isa::x86_64::register::Register::{self, Rax, Rcx};

impl Emitter<'_> {
    /// An element of 1 or 4 bytes is zero-extended.
    pub fn emit_load(&mut self, access: MemoryAccess, operands: &[ir::Operand], result: ir::Var) {
        let address = self.select_address(access, operands);
        let register = self.get_result_register(result);
        match access.class.get_element_size() {
            1 => emit!(self, Movzb, address, register),
            4 => emit!(self, Mov, address, register.to_low_half()),
            _ => self.emit_move(address, register),
        }
        self.store_result(register, result);
    }

    /// The last of `operands` is the value to store.
    pub fn emit_store(&mut self, access: MemoryAccess, operands: &[ir::Operand]) {
        let address = Operand::from(self.select_address(access, operands));
        let value = operands[operands.len() - 1];
        let size = match access.class.get_element_size() {
            1 => OperandSize::Byte,
            4 => OperandSize::Long,
            _ => return self.emit_move(self.get_operand(value), address),
        };
        if self.get_operand(value).as_register().is_some() || !address.uses_register(self.get_scratch(2)) {
            let register = self.load_into_register(value, self.get_scratch(2));
            return emit!(self, Mov, Operand::Register(register, size), address);
        }
        // `address` uses the only scratch register, so another register is saved on the stack to hold `value`.
        let temporary = if address.uses_register(Rax) { Rcx } else { Rax };
        self.push_word(temporary);
        emit!(self, Mov, Operand::Register(self.load_into_register(value, temporary), size), address);
        self.pop_word(temporary);
    }

    /// `operands` start with the base and, if `access` has a scale, the index. Those not in registers are loaded.
    pub fn select_address(&mut self, access: MemoryAccess, operands: &[ir::Operand]) -> Address {
        let offset = access.offset;
        if access.scale == 0 {
            let base = self.load_into_register(operands[0], self.get_scratch(0));
            return Address::Computed { base, offset, index: None };
        }
        let (base, index) = (self.get_operand(operands[0]), self.get_operand(operands[1]));
        // Optimized code has one scratch register, so it computes the sum there.
        if !self.frame.is_unoptimized && base.as_register().is_none() && index.as_register().is_none() {
            self.emit_move(index, SCRATCH);
            emit!(self, Shl, i64::from(access.scale.ilog2()), SCRATCH);
            emit!(self, Add, base, SCRATCH);
            return Address::Computed { base: SCRATCH, offset, index: None };
        }
        let base = self.load_into_register(operands[0], self.get_scratch(0));
        let index = self.load_into_register(operands[1], self.get_scratch(1));
        Address::Computed { base, offset, index: Some((index, access.scale)) }
    }

    /// The memory operand of `global`. For a session cell, this loads the address of the cell array into `scratch`.
    pub fn select_global_address(&mut self, global: GlobalId, scratch: Register) -> Operand {
        let symbol = self.symbols.globals[global].clone();
        match self.module.globals[global].storage {
            GlobalStorage::Data => Address::Relative(symbol).into(),
            GlobalStorage::Cell(_) => {
                emit!(self, Mov, Address::Imported(Symbol::External("cells".into())), scratch);
                Address::Field { base: scratch, offset: symbol }.into()
            }
        }
    }

    /// Load folding: if the instruction at `index` of `block` is a load whose only use is the next instruction, it
    /// becomes a memory operand of that one. Returns whether it did.
    pub fn try_fold_load(&mut self, block: &ir::Block, index: usize) -> bool {
        let ir::Instruction { op: Op::Load(access), ref operands, result: Some(result), .. } =
            block.instructions[index]
        else {
            return false;
        };
        let foldable_operands = match (block.instructions.get(index + 1), block.terminator.kind) {
            (Some(next), _) => match next.op {
                Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::And)
                | Op::Float(FloatOp::Add | FloatOp::Subtract | FloatOp::Multiply | FloatOp::Divide) => {
                    &next.operands[..]
                }
                Op::Compare(_) | Op::Check(..) => &next.operands[..2],
                _ => &[],
            },
            (None, TerminatorKind::Branch(Condition::NoOverflow(_), _)) => &[],
            (None, TerminatorKind::Branch(..)) => &block.terminator.operands[..],
            (None, _) => &[],
        };
        let can_fold = foldable_operands.contains(&result.into())
            && access.class.get_element_size() == 8
            && self.use_counts.get(result) == Some(&1)
            && operands.iter().all(|&operand| self.get_operand(operand).as_register().is_some());
        self.folded_load = can_fold.then(|| (result, self.select_address(access, operands)));
        can_fold
    }
}
