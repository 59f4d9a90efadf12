//! Known-call optimization (`known`), or devirtualization: calls a closure's code directly when the closure is a
//! constant or is allocated in this function. It also folds loads from constant flonums.
//!
//! ```text
//!     f = closure of square                   f = closure of square
//!     y = call f (x)                  =>      y = square(x, f)
//! ```
//!
//! The direct call needs no type or arity check, and can be inlined.
//!
//! Requires SSA, and a callee with no rest parameter whose arity matches the call.
//!
//! Algorithm: one scan in block order, which maps each code address, and each closure built from one, to its function.

use crate::compiler::ir::scheme::tagged::{Literal, ObjectType};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use rustc_hash::FxHashMap;

pub fn resolve_known_calls(function: &mut Function, context: &PassContext) {
    let current_entry = function.get_checked_entry().cloned();
    let mut resolver = KnownCallResolver { context, current_entry, known_functions: FxHashMap::default() };
    function.for_each_block(|block| {
        block.instructions.iter_mut().for_each(|instruction| resolver.visit_instruction(instruction));
        if let Terminator { kind: TerminatorKind::TailCall(callee), operands, .. } = &mut block.terminator {
            resolver.devirtualize_call(callee, operands);
        }
    });
}

struct KnownCallResolver<'a> {
    context: &'a PassContext<'a>,
    /// The checked entry point of the current function, which is taken out of the module while its passes run.
    current_entry: Option<CheckedEntry>,
    /// The function of each variable that holds a code address or a closure.
    known_functions: FxHashMap<Var, FunctionId>,
}

impl KnownCallResolver<'_> {
    fn visit_instruction(&mut self, instruction: &mut Instruction) {
        match (&mut instruction.op, instruction.result) {
            (Op::LoadFunction(Callee::Function(function_id)), Some(address)) => {
                self.known_functions.insert(address, *function_id);
            }
            (Op::Allocate(Some(ObjectType::Procedure)), Some(closure)) => {
                if let Some(function_id) = self.find_known_function(instruction.operands[1]) {
                    self.known_functions.insert(closure, function_id);
                }
            }
            (Op::Call(callee), _) => self.devirtualize_call(callee, &mut instruction.operands),
            (Op::Load(MemoryAccess { class: AliasClass::Flonum, .. }), _) => {
                if let Some(&Literal::Flonum(bits)) = self.get_literal(instruction.operands[0]) {
                    instruction.replace_operation(Op::Copy, &[Operand::Float(bits)]);
                }
            }
            _ => {}
        }
    }

    fn devirtualize_call(&self, callee: &mut Callee, operands: &mut Operands) {
        if *callee == Callee::Procedure
            && let Some(function_id) = self.find_known_function(operands[0])
            && let Some(entry) = self.get_checked_entry(function_id)
            && !entry.has_rest
            && entry.required_count == operands.len() - 1
        {
            let closure = operands.remove(0);
            operands.extend(entry.takes_closure.then_some(closure));
            *callee = Callee::Function(function_id);
        }
    }

    fn find_known_function(&self, operand: Operand) -> Option<FunctionId> {
        match self.get_literal(operand) {
            Some(&Literal::Procedure(function_id)) => Some(function_id),
            _ => self.known_functions.get(&operand.as_var()?).copied(),
        }
    }

    fn get_checked_entry(&self, id: FunctionId) -> Option<&CheckedEntry> {
        let PassContext { module, function_id: current_id, .. } = self.context;
        if id == *current_id { self.current_entry.as_ref() } else { module.functions[id].get_checked_entry() }
    }

    fn get_literal(&self, operand: Operand) -> Option<&Literal> {
        if let Operand::Literal(id) = operand { Some(&self.context.module.literals[id]) } else { None }
    }
}
