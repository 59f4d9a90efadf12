//! Use-def lookup: maps a variable to the operation that defines it, for passes that match patterns of instructions.

use crate::compiler::ir::{BinaryOp, Condition, Function, Instruction, Op, Operand, Operands, Var};
use oxc_index::{IndexVec, index_vec};

/// Records only pure operations, whose operands determine their result. Requires SSA.
pub struct DefinitionMap(IndexVec<Var, Option<(Op, Operands)>>);

impl DefinitionMap {
    pub fn new_empty(function: &Function) -> DefinitionMap {
        DefinitionMap(index_vec![None; function.variables.len()])
    }

    pub fn new(function: &Function) -> DefinitionMap {
        let mut definitions = DefinitionMap::new_empty(function);
        function.iter_instructions().for_each(|instruction| definitions.record_definition(instruction));
        definitions
    }

    pub fn record_definition(&mut self, instruction: &Instruction) {
        if let Some(result) = instruction.result {
            self.0[result] =
                instruction.get_effects().is_pure().then(|| (instruction.op, instruction.operands.clone()));
        }
    }

    /// Returns the operation that defines `operand`, and its first two operands. An absent operand is `Int(0)`.
    pub fn get_operation(&self, operand: Operand) -> Option<(Op, [Operand; 2])> {
        let (op, operands) = self.0.get(operand.as_var()?)?.as_ref()?;
        Some((*op, [0, 1].map(|index| operands.get(index).copied().unwrap_or(Operand::Int(0)))))
    }

    pub fn match_select(&self, operand: Operand) -> Option<(Condition, [Operand; 4])> {
        let (Op::Select(condition), operands) = self.0.get(operand.as_var()?)?.as_ref()? else { return None };
        Some((*condition, operands[..].try_into().ok()?))
    }

    /// Returns `x` and `constant` if `operand` is defined as `x op constant`.
    pub fn match_constant_operation(&self, operand: Operand, op: BinaryOp) -> Option<(Operand, i64)> {
        let (_, [left, right]) =
            self.get_operation(operand).filter(|(defining_op, _)| *defining_op == Op::Binary(op))?;
        Some((left, right.as_constant()?))
    }
}
