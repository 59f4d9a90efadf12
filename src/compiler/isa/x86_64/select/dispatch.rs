//! Dispatches on the operation of an IR instruction or terminator.

use super::emitter::{Emitter, emit};
use crate::compiler::codegen::{LineRole, Symbol};
use crate::compiler::ir::{self, BlockId, Callee, Op, TerminatorKind, TrapCode, Var};
use crate::compiler::isa::x86_64::calling_convention::{RETURN_REGISTER, get_call_registers};
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::{Address, ConditionCode};

impl<'a> Emitter<'a> {
    pub fn emit_instruction(&mut self, instruction: &'a ir::Instruction) {
        let operands = &instruction.operands[..];
        let get_result = || instruction.result.expect("this operation has a result");
        match instruction.op {
            Op::Copy | Op::Address => {
                self.emit_move(self.get_operand(operands[0]), self.get_operand(get_result()))
            }
            Op::Unary(op) => self.emit_unary(op, operands[0], get_result()),
            Op::Binary(op) => self.emit_binary(op, operands[0], operands[1], get_result()),
            Op::Compare(condition) => {
                let code = self.emit_comparison(condition, operands);
                self.materialize_condition(code, get_result());
            }
            Op::Select(condition) => self.emit_select(condition, operands, get_result()),
            Op::Load(access) => self.emit_load(access, operands, get_result()),
            Op::Store(access) => self.emit_store(access, operands),
            Op::Float(op) => self.emit_float_operation(op, operands, get_result()),
            Op::Generic(op) => match self.emit_generic_arithmetic(op, operands) {
                Some(code) => self.materialize_condition(code, get_result()),
                None => self.store_result(self.get_scratch(0), get_result()),
            },
            Op::Allocate(object_type) => self.emit_allocation(object_type, operands, get_result()),
            Op::CheckHeap => self.emit_heap_check(),
            Op::WriteBarrier(access) => self.emit_write_barrier(access, operands),
            Op::LoadGlobal(global) => {
                let address = self.select_global_address(global, self.get_result_register(get_result()));
                self.emit_move(address, self.get_operand(get_result()));
            }
            Op::StoreGlobal(global) => {
                let address = self.select_global_address(global, self.get_scratch(1));
                self.emit_move(self.get_operand(operands[0]), address);
            }
            Op::LoadFunction(callee) => self.emit_function_address(callee, get_result()),
            Op::Call(callee) => {
                self.emit_call(callee, operands);
                if let Some(result) = instruction.result {
                    self.store_result(get_call_registers(callee).result, result);
                }
            }
            Op::Check(condition, trap_code) => self.emit_with_role(LineRole::Check, |this| {
                let failure_code = this.emit_comparison(condition.negate(), operands);
                this.emit_conditional_trap(failure_code, trap_code, &operands[2..]);
            }),
        }
    }

    pub fn emit_terminator(&mut self, terminator: &'a ir::Terminator, next_block: Option<BlockId>) {
        let operands = &terminator.operands[..];
        match terminator.kind {
            TerminatorKind::Jump(target) => self.emit_jump(target, next_block),
            TerminatorKind::Branch(..) if self.try_fuse_overflow_branch(terminator, next_block) => {
                self.is_next_emitted = true
            }
            TerminatorKind::Branch(condition, targets) => {
                self.emit_branch(condition, operands, targets, next_block)
            }
            TerminatorKind::Return => {
                if let Some(printer) = self.function.result_printer {
                    self.emit_call(Callee::Runtime(printer), operands);
                } else if let Some(&value) = operands.first() {
                    self.emit_move(self.get_operand(value), RETURN_REGISTER);
                }
                self.emit_epilogue();
            }
            TerminatorKind::TailCall(callee) => self.emit_tail_call(callee, operands),
            TerminatorKind::Trap(trap_code) => self.emit_trap(trap_code, operands),
        }
    }

    /// Emits nothing if `target` is `next_block`.
    pub fn emit_jump(&mut self, target: BlockId, next_block: Option<BlockId>) {
        if next_block != Some(target) {
            emit!(self, Jmp, self.get_block_label(target));
        }
    }

    /// If `code` holds, jumps to an error path that passes `arguments` to the handler of `trap_code`.
    pub fn emit_conditional_trap(
        &mut self,
        code: ConditionCode,
        trap_code: TrapCode,
        arguments: &'a [ir::Operand],
    ) {
        let error_path = self.add_out_of_line_path(move |this| this.emit_trap(trap_code, arguments));
        emit!(self, JumpIf(code), error_path);
    }

    fn emit_function_address(&mut self, callee: Callee, result: Var) {
        let register = self.get_result_register(result);
        match callee {
            Callee::Function(id) if self.has_scheme_convention() => {
                emit!(self, Lea, Address::Relative(self.symbols.get_checked_entry(id)), register)
            }
            Callee::Function(id) => {
                emit!(self, Lea, Address::Relative(self.symbols.functions[id].clone()), register)
            }
            Callee::Runtime(function) => {
                emit!(self, Mov, Address::Imported(Symbol::External(function.get_name().into())), register)
            }
            _ => unreachable!("the callee of LoadFunction is a function of the module or of the runtime"),
        }
        self.store_result(register, result);
    }
}
