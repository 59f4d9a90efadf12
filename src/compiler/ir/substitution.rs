//! Replaces many variables in one traversal of a function.

use super::{Function, Operand, Var};
use oxc_index::{IndexVec, index_vec};

/// A map from variables to the operands that replace them. A replacement may itself be replaced.
pub struct Substitution(IndexVec<Var, Option<Operand>>);

impl Substitution {
    pub fn new(function: &Function) -> Substitution {
        Substitution(index_vec![None; function.variables.len()])
    }

    pub fn insert(&mut self, var: Var, replacement: Operand) {
        self.0[var] = Some(self.resolve_operand(replacement));
    }

    pub fn contains(&self, var: Var) -> bool {
        self.0.get(var).is_some_and(Option::is_some)
    }

    pub fn resolve_operand(&self, mut operand: Operand) -> Operand {
        while let Some(next) = operand.as_var().and_then(|var| *self.0.get(var)?) {
            operand = next;
        }
        operand
    }

    pub fn apply_to_operands(&self, operands: &mut [Operand]) {
        operands.iter_mut().for_each(|operand| *operand = self.resolve_operand(*operand));
    }

    /// Rewrites every use, and deletes the definitions that were replaced.
    pub fn apply_to_function(&self, function: &mut Function) {
        function.for_each_block(|block| {
            block.phis.retain(|phi| !self.contains(phi.result));
            block
                .instructions
                .retain(|instruction| !instruction.result.is_some_and(|var| self.contains(var)));
            block.iter_operands_mut().for_each(|operand| *operand = self.resolve_operand(*operand));
        });
    }
}
