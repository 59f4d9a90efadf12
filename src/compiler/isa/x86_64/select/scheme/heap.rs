//! Bump allocation, the heap check, and the write barrier of the generational collector.

use crate::compiler::codegen::{LineRole, Symbol, WORD_BYTES, get_object_bytes};
use crate::compiler::ir::scheme::tagged::{self, ObjectType};
use crate::compiler::ir::{self, MemoryAccess, Var};
use crate::compiler::isa::x86_64::calling_convention::{CONTEXT, HEAP_POINTER, SCRATCH};
use crate::compiler::isa::x86_64::instruction::ConditionCode;
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::select::emitter::{Emitter, emit};
use crate::compiler::runtime_abi::context::{HEAP_LIMIT_OFFSET, NURSERY_OFFSET, NURSERY_SIZE_OFFSET};

impl<'a> Emitter<'a> {
    /// Runs the garbage collector if the allocation pointer has reached the heap limit.
    pub fn emit_heap_check(&mut self) {
        let live_values = self.list_live_values();
        self.emit_with_role(LineRole::Check, |this| {
            emit!(this, Cmp, CONTEXT.to_memory(HEAP_LIMIT_OFFSET), HEAP_POINTER);
            let slow_path = this
                .add_slow_path(move |this| this.emit_preserving_call("cutaway_collect", &[], &live_values));
            emit!(this, JumpIf(ConditionCode::AboveOrEqual), slow_path.entry_label);
            this.emit_resume_label(slow_path.resume_label);
        });
    }

    /// Initializes an object with `words`, and writes its tagged address to `result`. A pair has no `object_type`.
    pub fn emit_allocation(&mut self, object_type: Option<ObjectType>, words: &[ir::Operand], result: Var) {
        let object_bytes = get_object_bytes(words);
        let padded_words = words.iter().copied().chain(std::iter::repeat(ir::Operand::Int(0)));
        for (word, offset) in padded_words.zip((0..object_bytes as i32).step_by(WORD_BYTES as usize)) {
            self.emit_move(self.get_operand(word), HEAP_POINTER.to_memory(offset));
        }
        let register = self.get_result_register(result);
        let tag = object_type.map_or(tagged::PAIR, ObjectType::get_tag);
        emit!(self, Lea, HEAP_POINTER.to_memory(tag as i32), register);
        emit!(self, Add, object_bytes as i64, HEAP_POINTER);
        self.store_result(register, result);
    }

    /// If the stored value, the last of `operands`, points into the nursery, adds its slot to the remembered set.
    /// One unsigned comparison of its offset from the nursery tests both bounds.
    pub fn emit_write_barrier(&mut self, access: MemoryAccess, operands: &'a [ir::Operand]) {
        self.emit_with_role(LineRole::Check, |this| {
            this.emit_move(this.get_operand(operands[operands.len() - 1]), SCRATCH);
            emit!(this, Sub, CONTEXT.to_memory(NURSERY_OFFSET), SCRATCH);
            emit!(this, Cmp, CONTEXT.to_memory(NURSERY_SIZE_OFFSET), SCRATCH);
            let slow_path = this.add_slow_path(move |this| {
                emit!(this, Lea, this.select_address(access, operands), SCRATCH);
                emit!(this, Call, Symbol::External("cutaway_remember".into()));
            });
            emit!(this, JumpIf(ConditionCode::Below), slow_path.entry_label);
            this.emit_resume_label(slow_path.resume_label);
        });
    }
}
