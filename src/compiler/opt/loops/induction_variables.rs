//! Induction-variable analysis: finds the values that change by a loop-invariant step in each iteration of an
//! innermost loop.
//!
//! In `loop: x = a[i * n + j]; i = i + 1`, `i` is a *basic induction variable*, and the index is a *derived* one: an
//! affine expression whose step is `n`. Its start and step can both be computed in the preheader. Requires SSA.

use crate::compiler::ir::BinaryOp::{Add, Multiply, Subtract};
use crate::compiler::ir::Operand::Int;
use crate::compiler::ir::*;
use crate::compiler::source::Origin;
use rustc_hash::FxHashMap;

/// The maximum number of operations between a derived induction variable and the basic ones.
const MAX_EXPRESSION_DEPTH: u32 = 5;

/// An innermost loop that is not cold, contains no call, and has a single back edge.
pub struct InnerLoop {
    pub preheader: BlockId,
    pub header: BlockId,
    pub latch: BlockId,
    pub blocks: Vec<BlockId>,
    pub induction_variables: Vec<InductionVariable>,
    /// Each variable that the loop defines, with its operation and operands if it is the result of a binary operation.
    definitions: FxHashMap<Var, Option<(BinaryOp, [Operand; 2])>>,
}

/// A basic induction variable: a header phi whose input on the back edge is the phi plus a loop-invariant step.
#[derive(Clone, Copy)]
pub struct InductionVariable {
    pub var: Var,
    pub expression: AffineExpression,
}

/// A value that is `start + k * step` after `k` iterations, in wrapping arithmetic. Both operands are loop-invariant.
#[derive(Clone, Copy)]
pub struct AffineExpression {
    pub start: Operand,
    pub step: Operand,
}

/// Returns the inner loops that have at most `max_size` instructions.
pub fn find_inner_loops(
    function: &Function,
    prepared_loops: &PreparedLoops,
    max_size: usize,
) -> Vec<InnerLoop> {
    let PreparedLoops { cfg, loops, preheaders, .. } = prepared_loops;
    let inner_loops = loops.group_blocks_by_loop(cfg).into_iter_enumerated().filter_map(|(id, blocks)| {
        let preheader = preheaders[id];
        let header = loops.all[id].header;
        let [first_predecessor, second_predecessor] = cfg.predecessors[header][..] else { return None };
        let iter_instructions = || blocks.iter().flat_map(|&block| &function.blocks[block].instructions);
        let is_candidate = loops.is_innermost(id)
            && !function.blocks[header].is_cold
            && iter_instructions().count() + blocks.len() <= max_size
            && !iter_instructions().any(|instruction| matches!(instruction.op, Op::Call(_)));
        let latch = if first_predecessor == preheader { second_predecessor } else { first_predecessor };
        is_candidate.then(|| InnerLoop::new(function, [preheader, header, latch], blocks))
    });
    inner_loops.collect()
}

impl InnerLoop {
    fn new(function: &Function, [preheader, header, latch]: [BlockId; 3], blocks: Vec<BlockId>) -> InnerLoop {
        let mut definitions = FxHashMap::default();
        for block in blocks.iter().map(|&id| &function.blocks[id]) {
            definitions.extend(block.iter_results().map(|var| (var, None)));
            for Instruction { op, operands, result, .. } in &block.instructions {
                if let (Op::Binary(op), Some(result)) = (*op, *result) {
                    definitions.insert(result, Some((op, [operands[0], operands[1]])));
                }
            }
        }
        let mut inner_loop =
            InnerLoop { preheader, header, latch, blocks, induction_variables: Vec::new(), definitions };
        inner_loop.induction_variables = function.blocks[header]
            .phis
            .iter()
            .filter_map(|phi| inner_loop.match_induction_variable(phi))
            .collect();
        inner_loop
    }

    fn match_induction_variable(&self, phi: &Phi) -> Option<InductionVariable> {
        let (Add, [left, right]) = self.get_binary_definition(phi.get_input(self.latch))? else {
            return None;
        };
        let (incremented, step) = if self.is_invariant(left) { (right, left) } else { (left, right) };
        let expression = AffineExpression { start: phi.get_input(self.preheader), step };
        (incremented == phi.result.into() && self.is_invariant(step))
            .then_some(InductionVariable { var: phi.result, expression })
    }

    pub fn get_binary_definition(&self, operand: Operand) -> Option<(BinaryOp, [Operand; 2])> {
        *self.definitions.get(&operand.as_var()?)?
    }

    pub fn is_invariant(&self, operand: Operand) -> bool {
        operand.as_var().is_none_or(|var| !self.definitions.contains_key(&var))
    }

    /// If `operand` is affine in the induction variables, emits its start and step through `builder`.
    pub fn build_affine_expression(
        &self,
        operand: Operand,
        builder: &mut PreheaderBuilder,
    ) -> Option<AffineExpression> {
        self.build_affine_expression_to_depth(MAX_EXPRESSION_DEPTH, operand, builder)
    }

    fn build_affine_expression_to_depth(
        &self,
        remaining_depth: u32,
        operand: Operand,
        builder: &mut PreheaderBuilder,
    ) -> Option<AffineExpression> {
        if self.is_invariant(operand) {
            return Some(AffineExpression { start: operand, step: Int(0) });
        }
        if let Some(variable) =
            self.induction_variables.iter().find(|variable| operand == variable.var.into())
        {
            return Some(variable.expression);
        }
        let (op, [left, right]) = self.get_binary_definition(operand)?;
        let left = self.build_affine_expression_to_depth(remaining_depth.checked_sub(1)?, left, builder)?;
        let right = self.build_affine_expression_to_depth(remaining_depth - 1, right, builder)?;
        let step = match op {
            Add | Subtract => builder.emit_binary(op, left.step, right.step),
            Multiply if right.step == Int(0) => builder.emit_binary(op, left.step, right.start),
            Multiply if left.step == Int(0) => builder.emit_binary(op, right.step, left.start),
            _ => return None,
        };
        Some(AffineExpression { start: builder.emit_binary(op, left.start, right.start), step })
    }
}

/// Appends arithmetic to a preheader. Dead code elimination removes the results that stay unused.
pub struct PreheaderBuilder<'a> {
    pub function: &'a mut Function,
    pub block: BlockId,
    pub origin: Origin,
}

impl PreheaderBuilder<'_> {
    /// Folds constants and identities, so that callers can recognize a constant step as a literal operand.
    pub fn emit_binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        match (op, left, right) {
            (_, Int(left), Int(right)) if let Some(value) = op.evaluate(left, right) => Int(value),
            (Add | Subtract, operand, Int(0)) | (Add, Int(0), operand) => operand,
            (Multiply, operand, Int(1)) | (Multiply, Int(1), operand) => operand,
            _ => {
                let result = self.function.add_temporary();
                let instruction = Instruction::new(Op::Binary(op), &[left, right], result, self.origin);
                self.function.blocks[self.block].instructions.push(instruction);
                result.into()
            }
        }
    }
}
