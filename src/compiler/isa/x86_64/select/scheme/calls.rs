//! Calls under Scheme's calling convention.
//!
//! - The first six arguments are passed in the System V registers. The others are passed in the runtime's context,
//!   so that a tail call never has to move stack arguments.
//! - A call of an unknown procedure also passes the closure in `%r10` and the argument count in `%eax`. It enters at
//!   the procedure's *checked entry*, which a call of a known function skips.
//! - The result is returned in `%rax`.
//! - `%r15` is the allocation pointer, and `%r14` points at the context. Every allocatable register is caller-saved.
//! - `%rsp` is only 8-byte aligned, so C is called through a trampoline of the runtime.

use crate::compiler::codegen::{LineRole, Symbol, WORD_BYTES};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{self, AliasClass, ArityMismatch, Callee, CheckedEntry, LiteralId, TrapCode};
use crate::compiler::isa::x86_64::calling_convention::{
    CLOSURE, CONTEXT, SCHEME, SCRATCH, get_call_registers,
};
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::{Address, ConditionCode, Operand};
use crate::compiler::isa::x86_64::register::OperandSize;
use crate::compiler::isa::x86_64::register::Register::{Rax, Rcx, Rdi, Rdx, Rsi};
use crate::compiler::isa::x86_64::select::emitter::{Emitter, emit};
use crate::compiler::runtime_abi::context::ARGUMENTS_OFFSET;

const ARGUMENT_COUNT: Operand = Operand::Register(Rax, OperandSize::Long);

impl<'a> Emitter<'a> {
    /// The location in which the argument at `index` is passed.
    pub fn get_scheme_argument(index: usize) -> Operand {
        let in_context = CONTEXT.to_memory(ARGUMENTS_OFFSET + WORD_BYTES * index as i32);
        SCHEME.parameters.get(index).map_or(in_context, |&register| register.into())
    }

    /// Emits the code that a closure points at. It checks the argument count, and falls through to the function's label.
    pub fn emit_checked_entry(&mut self, entry: &'a CheckedEntry) {
        self.emit_label(self.symbols.get_checked_entry(self.function_id));
        let mismatch_label = match entry.on_mismatch {
            ArityMismatch::TryNext(clause) => self.symbols.get_checked_entry(clause),
            ArityMismatch::Fail { name, min_count, max_count } => self.add_out_of_line_path(move |this| {
                emit!(this, Mov, ARGUMENT_COUNT, Rsi.to_low_half());
                emit!(this, Shl, tagged::TAG_BITS, Rsi);
                for (value, register) in [(name, Rdi), (min_count, Rdx), (max_count, Rcx)] {
                    this.emit_move(this.get_operand(value), register);
                }
                // A jump keeps the caller's return address, so the error is reported at the call site.
                emit!(this, Jmp, Symbol::External(TrapCode::WrongArgumentCount.get_handler_symbol().into()));
            }),
        };
        self.emit_with_role(LineRole::Check, |this| {
            emit!(this, Cmp, entry.required_count as i64, ARGUMENT_COUNT);
            let code = if entry.has_rest { ConditionCode::Below } else { ConditionCode::NotEqual };
            emit!(this, JumpIf(code), mismatch_label);
        });
        if entry.has_rest {
            self.emit_move(entry.required_count as i64, SCRATCH);
            emit!(self, Call, Symbol::External("cutaway_gather_rest".into()));
        }
        if entry.takes_closure {
            self.emit_move(
                CLOSURE,
                Self::get_scheme_argument(entry.required_count + usize::from(entry.has_rest)),
            );
        }
    }

    pub fn emit_scheme_call(&mut self, callee: Callee, operands: &[ir::Operand]) {
        let target = self.prepare_scheme_call(callee, operands);
        emit!(self, Call, target);
        self.record_safepoint(&self.list_live_values(), &[]);
    }

    pub fn emit_tail_call(&mut self, callee: Callee, operands: &[ir::Operand]) {
        let target = self.prepare_scheme_call(callee, operands);
        self.emit_with_role(LineRole::Epilogue, Self::emit_frame_teardown);
        emit!(self, Jmp, target);
    }

    /// The handler of `trap_code` does not return, so its stack map has no live values.
    pub fn emit_scheme_trap(&mut self, trap_code: TrapCode, arguments: &[ir::Operand]) {
        let moves = self.store_overflow_arguments(arguments);
        self.emit_parallel_move(moves);
        emit!(self, Call, Symbol::External(trap_code.get_handler_symbol().into()));
        self.record_safepoint(&[], &[]);
    }

    /// Moves `operands` to their locations under the convention, and returns the target of the call or jump.
    fn prepare_scheme_call(&mut self, callee: Callee, operands: &[ir::Operand]) -> Operand {
        let arguments = &operands[usize::from(callee == Callee::Procedure)..];
        let moves = match callee {
            Callee::Procedure => [
                self.store_overflow_arguments(arguments),
                vec![(self.get_operand(operands[0]), CLOSURE.into())],
            ]
            .concat(),
            Callee::Math(_) => (arguments.iter().zip(get_call_registers(callee).arguments))
                .map(|(&argument, &register)| (self.get_operand(argument), register.into()))
                .collect(),
            _ => self.store_overflow_arguments(arguments),
        };
        self.emit_parallel_move(moves);
        match callee {
            Callee::Function(id) => self.symbols.functions[id].clone().into(),
            Callee::Procedure => {
                emit!(self, Mov, arguments.len() as i64, ARGUMENT_COUNT);
                CLOSURE.to_memory(AliasClass::Closure.access_element(0).offset)
            }
            // The trampoline aligns the stack for C, and records the Scheme stack pointer for the garbage collector.
            Callee::C(name) | Callee::Math(name) => {
                emit!(self, Mov, Address::Imported(self.get_external_symbol(name)), SCRATCH);
                Symbol::External("cutaway_call_c".into()).into()
            }
            Callee::Assembly(name) => self.get_external_symbol(name).into(),
            Callee::Eqv => Symbol::External(ir::EQV_SYMBOL.into()).into(),
            Callee::Runtime(_) | Callee::Global(_) | Callee::Indirect => {
                unreachable!("this callee requires the System V calling convention")
            }
        }
    }

    /// Stores the `arguments` after the sixth in the context. Returns the moves for the register arguments.
    pub(super) fn store_overflow_arguments(&mut self, arguments: &[ir::Operand]) -> Vec<(Operand, Operand)> {
        let mut moves: Vec<_> = (arguments.iter().enumerate())
            .map(|(index, &argument)| (self.get_operand(argument), Self::get_scheme_argument(index)))
            .collect();
        for (source, destination) in moves.split_off(moves.len().min(SCHEME.parameters.len())) {
            self.emit_move(source, destination);
        }
        moves
    }

    fn get_external_symbol(&self, name: LiteralId) -> Symbol {
        Symbol::External(self.module.get_foreign_name(name).clone())
    }
}
