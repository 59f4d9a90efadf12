//! Calls during which the garbage collector may run. A stack map is recorded for each.

use crate::compiler::codegen::{LiveValue, StackMap, Symbol, WORD_BYTES};
use crate::compiler::ir;
use crate::compiler::isa::x86_64::calling_convention::RETURN_REGISTER;
use crate::compiler::isa::x86_64::instruction::Mnemonic::Call;
use crate::compiler::isa::x86_64::register::Register::{self, Rsp};
use crate::compiler::isa::x86_64::select::emitter::{Emitter, emit};

impl Emitter<'_> {
    /// The values that are live across the current IR instruction.
    pub(super) fn list_live_values(&self) -> Vec<LiveValue<Register>> {
        self.safepoints.list_live_values(self.position.index, self.function, self.frame)
    }

    /// Records the stack map of the call just emitted. `pushed` are the registers that were pushed for it, in that order.
    pub(super) fn record_safepoint(&mut self, live_values: &[LiveValue<Register>], pushed: &[Register]) {
        self.record_call_site();
        self.output.stack_maps.push(StackMap::new(
            (self.stack_depth / WORD_BYTES) as u32,
            live_values,
            pushed,
        ));
    }

    /// Calls `function` and preserves the registers of `live_values`. If there are `arguments`, the function has a
    /// result, which is moved to the scratch register.
    pub(super) fn emit_preserving_call(
        &mut self,
        function: &str,
        arguments: &[ir::Operand],
        live_values: &[LiveValue<Register>],
    ) {
        let pushed: Vec<Register> =
            live_values.iter().filter_map(|(location, _)| location.as_register()).collect();
        for &register in &pushed {
            if register.is_float() {
                self.grow_stack(WORD_BYTES);
                self.emit_move(register, Rsp.to_memory(0));
            } else {
                self.push_word(register);
            }
        }
        let moves = self.store_overflow_arguments(arguments);
        self.emit_parallel_move(moves);
        emit!(self, Call, Symbol::External(function.into()));
        self.record_safepoint(live_values, &pushed);
        if !arguments.is_empty() {
            self.emit_move(RETURN_REGISTER, self.get_scratch(0));
        }
        for &register in pushed.iter().rev() {
            if register.is_float() {
                self.emit_move(Rsp.to_memory(0), register);
                self.grow_stack(-WORD_BYTES);
            } else {
                self.pop_word(register);
            }
        }
    }
}
