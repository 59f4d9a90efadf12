//! Loop versioning (`versioning`): tests the first and last index before a loop and, if both are in bounds, runs a
//! version of the loop without bounds checks.
//!
//! ```text
//!     loop: check i + k in a               if first + k in a and n - 1 + k in a:
//!           s = s + a[i + k]         =>        loop: s = s + a[i + k];  i = i + 1;  if i < n: goto loop
//!           i = i + 1                      else:
//!           if i < n: goto loop                the original loop
//! ```
//!
//! The original loop stays, in cold blocks, so an error occurs in the same iteration as before.
//!
//! Requires SSA, and a rotated inner loop whose latch compares an affine value with a loop-invariant limit. A check is
//! removed only if it dominates the latch, its index is affine, and its length is loop-invariant.
//!
//! Algorithm: an affine index that does not wrap is monotonic, so its first and last values bound all the others. The
//! preheader computes both, and guards test them and exclude wrapping.

use super::induction_variables::{AffineExpression, InnerLoop, PreheaderBuilder, find_inner_loops};
use crate::compiler::ir::BinaryOp::{Add, Multiply, Subtract};
use crate::compiler::ir::Condition::*;
use crate::compiler::ir::Operand::Int;
use crate::compiler::ir::analysis::Dominators;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

const MAX_LOOP_SIZE: usize = 120;
/// Below this known trip count, the guards cost more than the removed checks.
const MIN_TRIP_COUNT: i64 = 4;
/// The product of two values below this limit can be added to any valid index without wrapping.
const FACTOR_LIMIT: i64 = 1 << 30;

type Guard = (Condition, [Operand; 2]);

pub fn version_loops(function: &mut Function, _: &PassContext) {
    if !function.iter_instructions().any(is_bounds_check) {
        return;
    }
    let prepared_loops = function.prepare_loops();
    let mut has_changed = false;
    for inner_loop in find_inner_loops(function, &prepared_loops, MAX_LOOP_SIZE) {
        has_changed |= version_loop(function, &inner_loop, &prepared_loops.dominators).is_some();
    }
    if has_changed {
        ssa::construct_ssa(function);
    }
}

fn is_bounds_check(instruction: &Instruction) -> bool {
    instruction.op == Op::Check(Below, TrapCode::IndexOutOfBounds)
}

fn version_loop(function: &mut Function, inner_loop: &InnerLoop, dominators: &Dominators) -> Option<()> {
    // A conditional check is often skipped in the first or last iteration, as in `if i > 0 then a[i - 1]`. Its guard
    // would always fail, so only the checks that dominate the latch are candidates.
    let mut checks = Vec::new();
    for &id in inner_loop.blocks.iter().filter(|&&id| dominators.dominates(id, inner_loop.latch)) {
        let block_checks = function.blocks[id]
            .instructions
            .iter()
            .enumerate()
            .filter(|(_, instruction)| is_bounds_check(instruction));
        checks.extend(
            block_checks.map(|(check_index, check)| (id, check_index, check.operands[0], check.operands[1])),
        );
    }
    let origin = function.blocks[inner_loop.latch].terminator.origin;
    let mut builder = PreheaderBuilder { function, block: inner_loop.preheader, origin };
    let mut guards = Vec::new();
    let range = build_induction_range(inner_loop, &mut builder, &mut guards)?;
    checks.retain(|&(_, _, index, length)| {
        if let Some(expression) = inner_loop.build_affine_expression(index, &mut builder)
            && inner_loop.is_invariant(length)
            && let Some(last) = range.build_final_value(expression, &mut builder, &mut guards)
        {
            guards.extend([(Below, [expression.start, length]), (Below, [last, length])]);
            return true;
        }
        false
    });
    if checks.is_empty() {
        return None;
    }
    insert_guards(function, inner_loop, guards);
    for (id, check_index, ..) in checks.into_iter().rev() {
        function.blocks[id].instructions.remove(check_index);
    }
    Some(())
}

/// How the value in the loop's exit test changes between the first iteration and the last.
struct InductionRange {
    step: Operand,
    /// `Add` if the value increases, and `Subtract` if it decreases.
    direction: BinaryOp,
    /// An upper bound on the magnitude of the total change.
    distance: Operand,
}

/// Returns the range of the loop's exit test. It is valid only if the conditions that this appends to `guards` hold.
fn build_induction_range(
    inner_loop: &InnerLoop,
    builder: &mut PreheaderBuilder,
    guards: &mut Vec<Guard>,
) -> Option<InductionRange> {
    let branch @ Terminator { kind: exit, operands, .. } =
        &builder.function.blocks[inner_loop.latch].terminator;
    let continue_condition = branch.get_edge_condition(inner_loop.header)?;
    let (continue_condition, tested, limit) = if inner_loop.is_invariant(operands[1]) {
        (continue_condition, operands[0], operands[1])
    } else {
        (continue_condition.swap_operands()?, operands[1], operands[0])
    };
    if !inner_loop.is_invariant(limit)
        || exit.get_successors().iter().all(|next| inner_loop.blocks.contains(next))
    {
        return None;
    }
    let AffineExpression { start: first_tested, step } =
        inner_loop.build_affine_expression(tested, builder)?;
    let (direction, inverse_direction, strict_condition) = match continue_condition {
        Less | LessOrEqual => (Add, Subtract, Less),
        Greater | GreaterOrEqual => (Subtract, Add, Greater),
        _ => return None,
    };
    let stride = builder.emit_binary(direction, Int(0), step);
    // `last` is the last value that continues the loop. `start` is the tested value one step before the first test.
    let last = builder.emit_binary(
        inverse_direction,
        limit,
        Int(matches!(continue_condition, Less | Greater).into()),
    );
    let start = builder.emit_binary(Subtract, first_tested, step);
    let distance = match direction {
        Add => builder.emit_binary(Subtract, last, start),
        _ => builder.emit_binary(Subtract, start, last),
    };
    let is_within = |operand: Operand, minimum| {
        operand.as_constant().is_none_or(|value| (minimum..FACTOR_LIMIT).contains(&value))
    };
    if !is_within(stride, 1) || !is_within(distance, MIN_TRIP_COUNT - 1) {
        return None;
    }
    guards.push((Below, [distance, Int(FACTOR_LIMIT)]));
    if stride != Int(1) || continue_condition != strict_condition {
        // The step after `last` must not wrap, or the loop would continue.
        guards.push((Below, [builder.emit_binary(Subtract, stride, Int(1)), Int(FACTOR_LIMIT)]));
        guards.push((strict_condition, [last, builder.emit_binary(Add, last, step)]));
        guards.extend((continue_condition == strict_condition).then_some((strict_condition, [last, limit])));
    }
    Some(InductionRange { step, direction, distance })
}

impl InductionRange {
    /// Emits a bound on the value of `expression` in the last iteration, and appends the conditions for it to
    /// `guards`.
    fn build_final_value(
        &self,
        expression: AffineExpression,
        builder: &mut PreheaderBuilder,
        guards: &mut Vec<Guard>,
    ) -> Option<Operand> {
        if expression.step == self.step {
            return Some(builder.emit_binary(self.direction, expression.start, self.distance));
        }
        // `distance` counts iterations only if the loop's step is 1 or -1.
        let is_step_too_large = expression
            .step
            .as_constant()
            .is_some_and(|step| !(-FACTOR_LIMIT / 2..FACTOR_LIMIT / 2).contains(&step));
        if !matches!(self.step, Int(1 | -1)) || is_step_too_large {
            return None;
        }
        guards.push((
            Below,
            [builder.emit_binary(Add, expression.step, Int(FACTOR_LIMIT / 2)), Int(FACTOR_LIMIT)],
        ));
        let total_change = builder.emit_binary(Multiply, self.distance, expression.step);
        Some(builder.emit_binary(Add, expression.start, total_change))
    }
}

/// Inserts a branch for each of `guards` before the loop. If one fails, a cold copy of the loop runs instead.
fn insert_guards(function: &mut Function, inner_loop: &InnerLoop, guards: Vec<Guard>) {
    let copies = function.duplicate_blocks(&inner_loop.blocks);
    let origin = function.blocks[inner_loop.latch].terminator.origin;
    let fallback = function.add_block(Block::new(Terminator::new_jump(copies[&inner_loop.header], origin)));
    function.replace_phi_predecessor(fallback, inner_loop.preheader);
    copies.values().chain([&fallback]).for_each(|&id| function.blocks[id].is_cold = true);

    let mut current = inner_loop.preheader;
    for (condition, operands) in guards {
        let next = function.split_edge(current, inner_loop.header);
        let exit = TerminatorKind::Branch(condition, [next, fallback]);
        function.blocks[current].terminator = Terminator { kind: exit, operands: operands.into(), origin };
        current = next;
    }
}
