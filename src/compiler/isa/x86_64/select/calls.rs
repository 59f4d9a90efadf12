//! Prologues, epilogues and calls under the System V ABI, which C uses too.
//!
//! - The first six integer arguments are passed in `%rdi`, `%rsi`, `%rdx`, `%rcx`, `%r8` and `%r9`. The caller pushes
//!   the others from right to left, and removes them after the call.
//! - An integer result is returned in `%rax`.
//! - `%rbx`, `%rbp` and `%r12` to `%r15` are callee-saved. The other general-purpose registers, but for `%rsp`, and
//!   all `%xmm` registers are caller-saved.
//! - At a `call`, `%rsp` must be a multiple of 16. The callee therefore starts with `%rsp + 8` aligned.

use super::emitter::{Emitter, emit};
use crate::compiler::codegen::{LineRole, Location, Symbol, WORD_BYTES};
use crate::compiler::ir::{self, Callee, TrapCode};
use crate::compiler::isa::x86_64::calling_convention::SYSTEM_V;
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::Operand;
use crate::compiler::isa::x86_64::register::Register::{self, Rax, Rsp};

impl Emitter<'_> {
    pub fn emit_prologue(&mut self) {
        self.emit_with_role(LineRole::Prologue, |this| {
            for &register in &this.frame.saved_registers {
                emit!(this, Push, register);
            }
            if let Some(frame_pointer) = this.frame.frame_pointer {
                emit!(this, Mov, Rsp, frame_pointer);
            }
            this.stack_depth = WORD_BYTES * this.frame.saved_registers.len() as i32;
            this.grow_stack(this.frame.get_slot_bytes());
        });
    }

    /// Moves each parameter that is read from its location under the calling convention to its allocated location.
    pub fn receive_parameters(&mut self) {
        let get_argument = |index: usize| match index.checked_sub(SYSTEM_V.parameters.len()) {
            _ if self.has_scheme_convention() => Self::get_scheme_argument(index),
            Some(stack_index) => {
                self.frame.get_operand(Location::StackArgument(stack_index as u32), self.stack_depth)
            }
            None => SYSTEM_V.parameters[index].into(),
        };
        let parameters = self.function.parameters.iter().copied().enumerate();
        let used = parameters.filter(|&(_, var)| self.frame.locations[var].is_some());
        self.emit_parallel_move(
            used.map(|(index, var)| (get_argument(index), self.get_operand(var))).collect(),
        );
    }

    pub fn emit_epilogue(&mut self) {
        self.emit_with_role(LineRole::Epilogue, |this| {
            this.emit_frame_teardown();
            emit!(this, Ret);
        });
    }

    /// Frees the frame, if it exists, and restores the callee-saved registers.
    pub fn emit_frame_teardown(&mut self) {
        if self.frame.has_frame_pointer() {
            emit!(self, Leave);
        } else if self.stack_depth > 0 {
            self.grow_stack(-self.frame.get_slot_bytes());
            for &register in self.frame.saved_registers.iter().rev() {
                emit!(self, Pop, register);
            }
        }
    }

    /// For an indirect call, the first of `operands` is the function's address.
    pub fn emit_call(&mut self, callee: Callee, operands: &[ir::Operand]) {
        if self.has_scheme_convention() {
            return self.emit_scheme_call(callee, operands);
        }
        let original_depth = self.stack_depth;
        let (function, arguments) = operands.split_at(usize::from(callee == Callee::Indirect));
        let mut moves = self.push_stack_arguments(arguments);
        // An argument may overwrite the register that holds the address, so the parallel move copies that to `%rax`.
        let address = function
            .first()
            .map(|&function| self.get_operand(function))
            .filter(|operand| !operand.is_memory());
        moves.extend(address.clone().map(|address| (address, Rax.into())));
        self.emit_parallel_move(moves);
        let target = match callee {
            Callee::Function(id) => self.symbols.functions[id].clone().into(),
            Callee::Runtime(function) => Symbol::External(function.get_name().into()).into(),
            Callee::Global(global) => self.select_global_address(global, Rax),
            Callee::Indirect if address.is_some() => Rax.into(),
            Callee::Indirect => self.get_operand(function[0]),
            _ => unreachable!("this callee requires Scheme's calling convention"),
        };
        emit!(self, Call, target);
        self.record_call_site();
        self.grow_stack(original_depth - self.stack_depth);
    }

    /// Calls the handler of `trap_code`, which does not return.
    pub fn emit_trap(&mut self, trap_code: TrapCode, arguments: &[ir::Operand]) {
        if self.has_scheme_convention() {
            return self.emit_scheme_trap(trap_code, arguments);
        }
        let moves = self.push_stack_arguments(arguments);
        self.emit_parallel_move(moves);
        emit!(self, Call, Symbol::External(trap_code.get_handler_symbol().into()));
        self.record_call_site();
    }

    /// Aligns the stack and pushes the `arguments` after the sixth. Returns the moves for the register arguments.
    fn push_stack_arguments(&mut self, arguments: &[ir::Operand]) -> Vec<(Operand, Operand)> {
        let stack_arguments = arguments.get(SYSTEM_V.parameters.len()..).unwrap_or_default();
        // Since the last aligned point, the stack has grown by this function's return address and by `stack_depth`.
        let depth_at_call = WORD_BYTES + self.stack_depth + WORD_BYTES * stack_arguments.len() as i32;
        self.grow_stack(depth_at_call % SYSTEM_V.stack_alignment);
        for &argument in stack_arguments.iter().rev() {
            let argument = self.legalize_source_operand(argument);
            self.push_word(argument);
        }
        let register_arguments = arguments.iter().zip(SYSTEM_V.parameters);
        register_arguments
            .map(|(&argument, &register)| (self.get_operand(argument), register.into()))
            .collect()
    }

    pub fn push_word(&mut self, word: impl Into<Operand>) {
        emit!(self, Push, word.into());
        self.stack_depth += WORD_BYTES;
    }

    pub fn pop_word(&mut self, register: Register) {
        emit!(self, Pop, register);
        self.stack_depth -= WORD_BYTES;
    }

    /// A negative `byte_count` shrinks the stack.
    pub fn grow_stack(&mut self, byte_count: i32) {
        if byte_count != 0 {
            emit!(self, if byte_count > 0 { Sub } else { Add }, i64::from(byte_count.abs()), Rsp);
        }
        self.stack_depth += byte_count;
    }
}
