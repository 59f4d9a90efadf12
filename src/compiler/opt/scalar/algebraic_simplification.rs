//! Algebraic simplification (`algebra`): applies identities and reassociates constants, to make instructions cheaper.
//!
//! ```text
//!     a = x + 1;  b = a + 2            b = x + 3
//!     c = b * 1                 =>     c = b
//!     t = c < n;  if t                 if c < n
//! ```
//!
//! The last rule fuses a comparison with its branch, so that no Boolean is materialized. The branch takes the
//! comparison's origin, because it is the only code that remains of that comparison.
//!
//! Requires SSA, so that an operand's definition is unique.
//!
//! Algorithm: peephole rewriting on use-def chains. One scan in block order applies rules to each instruction until
//! none matches.

use super::constant_propagation::fold_constants;
use super::definition_map::DefinitionMap;
use crate::compiler::ir::BinaryOp::*;
use crate::compiler::ir::Operand::Int;
use crate::compiler::ir::*;
use crate::compiler::opt::{Pass, PassContext};
use crate::compiler::source::Origin;
use rustc_hash::FxHashMap;

pub fn simplify_expressions(function: &mut Function, context: &PassContext) {
    let can_fold = !context.disabled_passes.contains(Pass::ConstantPropagation);
    let mut definitions = DefinitionMap::new_empty(function);
    let mut substitution = Substitution::new(function);
    let mut comparison_origins: FxHashMap<Operand, Origin> = FxHashMap::default();
    for &id in &function.order {
        let block = &mut function.blocks[id];
        for instruction in &mut block.instructions {
            substitution.apply_to_operands(&mut instruction.operands);
            while simplify_instruction(instruction, &definitions, context.module, can_fold) {}
            match (instruction.op, instruction.result) {
                (Op::Copy, Some(result))
                    if context.can_propagate(instruction.operands[0], &function.variables[result]) =>
                {
                    substitution.insert(result, instruction.operands[0])
                }
                (Op::Compare(_), Some(result)) => {
                    comparison_origins.insert(result.into(), instruction.origin);
                    definitions.record_definition(instruction);
                }
                _ => definitions.record_definition(instruction),
            }
        }
        let Terminator { kind: exit, operands, origin } = &mut block.terminator;
        substitution.apply_to_operands(operands);
        if let TerminatorKind::Branch(condition, _) = exit {
            while let tested_operand = operands[0]
                && simplify_condition(condition, operands, &definitions)
            {
                if !operands.contains(&tested_operand) {
                    *origin = comparison_origins.get(&tested_operand).copied().unwrap_or(*origin);
                }
            }
        }
    }
    substitution.apply_to_function(function);
}

/// Applies at most one rule, and returns whether it did. `can_fold` is false while the `constants` pass is disabled,
/// because constant folding belongs to that pass.
fn simplify_instruction(
    instruction: &mut Instruction,
    definitions: &DefinitionMap,
    module: &Module,
    can_fold: bool,
) -> bool {
    if instruction.op == Op::Copy {
        return false;
    }
    if let Some(constant) = fold_constants(instruction.op, &instruction.operands) {
        if can_fold {
            instruction.replace_operation(Op::Copy, &[constant]);
        }
        return can_fold;
    }
    let operands = &mut instruction.operands;
    let (op, new_operands) = match &mut instruction.op {
        Op::Select(_) if operands[2] == operands[3] => (Op::Copy, Operands::from(&operands[2..3])),
        Op::Select(test_condition) if operands[2..] == [Int(1), Int(0)] => {
            (Op::Compare(*test_condition), operands[..2].into())
        }
        Op::Select(test_condition) if operands[2..] == [Int(0), Int(1)] => {
            (Op::Compare(test_condition.negate()), operands[..2].into())
        }
        Op::Compare(condition) | Op::Check(condition, _) | Op::Select(condition) => {
            return simplify_condition(condition, operands, definitions);
        }
        &mut Op::Binary(op) => match simplify_binary(op, operands[0], operands[1], definitions) {
            Some(simplified) => simplified,
            None => return false,
        },
        &mut Op::Unary(op) => match (op, definitions.get_operation(operands[0])) {
            (_, Some((Op::Unary(inner_op), [original, _]))) if inner_op == op => {
                (Op::Copy, [original][..].into())
            }
            (UnaryOp::Not, Some((Op::Compare(test_condition), compared))) => {
                (Op::Compare(test_condition.negate()), compared.into())
            }
            _ => return false,
        },
        Op::Call(Callee::Indirect) => match definitions.get_operation(operands[0]) {
            // Typed-in IR may call an address with the wrong arity, which a direct call must not have.
            Some((Op::LoadFunction(callee), _))
                if Op::Call(callee).compute_signature(module).operands.len() == operands.len() - 1 =>
            {
                (Op::Call(callee), operands[1..].into())
            }
            _ => return false,
        },
        _ => return false,
    };
    instruction.replace_operation(op, &new_operands);
    true
}

fn simplify_binary(
    op: BinaryOp,
    left: Operand,
    right: Operand,
    definitions: &DefinitionMap,
) -> Option<(Op, Operands)> {
    let build_binary = |op, left, right| Some((Op::Binary(op), Operands::from([left, right])));
    let build_copy = |operand| Some((Op::Copy, Operands::from([operand])));
    let build_negation = |operand| Some((Op::Unary(UnaryOp::Negate), Operands::from([operand])));
    let as_int = |operand: Operand| operand.as_constant().map_or(operand, Int);
    match (op, as_int(left), as_int(right)) {
        // Canonicalize a constant to the right operand, so that each rule below needs only one form.
        (_, Int(_), Operand::Var(_)) if op.is_commutative() => build_binary(op, right, left),
        (Subtract, _, Int(constant)) if constant != i64::MIN => build_binary(Add, left, Int(-constant)),
        (Add | ShiftLeft | ShiftRight | ShiftRightUnsigned, _, Int(0)) => build_copy(left),
        (Multiply | Divide | DivideUnsigned, _, Int(1)) | (And, _, Int(-1)) => build_copy(left),
        (Multiply | And, _, Int(0)) | (Remainder | RemainderUnsigned, _, Int(1)) => build_copy(Int(0)),
        (Subtract, _, _) if left == right => build_copy(Int(0)),
        (Subtract, Int(0), _) => build_negation(right),
        (Multiply, _, Int(-1)) => build_negation(left),
        (Add | Multiply | And, _, Int(outer_constant)) => {
            let (variable, inner_constant) = definitions.match_constant_operation(left, op)?;
            // Value-range analysis assumes that fixnum arithmetic does not wrap, so the combined constant must not.
            if op != And && Condition::Overflow(op).evaluate(inner_constant, outer_constant) {
                return None;
            }
            build_binary(op, variable, Int(op.evaluate(inner_constant, outer_constant)?))
        }
        (Subtract, _, _)
            if let Some((Op::Binary(Add), [augend, addend])) = definitions.get_operation(left)
                && addend == right =>
        {
            build_copy(augend)
        }
        (Add | Subtract, _, _) => match definitions.get_operation(right)? {
            (Op::Binary(Subtract), [minuend, subtrahend]) if op == Add && subtrahend == left => {
                build_copy(minuend)
            }
            (Op::Unary(UnaryOp::Negate), [negated, _]) => {
                build_binary(if op == Add { Subtract } else { Add }, left, negated)
            }
            _ => None,
        },
        _ => None,
    }
}

/// Simplifies the `condition` that a branch, comparison, check or select applies to its first two `operands`. Returns
/// whether it changed.
fn simplify_condition(
    condition: &mut Condition,
    operands: &mut [Operand],
    definitions: &DefinitionMap,
) -> bool {
    let (left, right) = (operands[0], operands[1]);
    let simplified = match (left.as_constant(), right.as_constant(), *condition) {
        (Some(_), None, _) => condition.swap_operands().map(|swapped| (swapped, [right, left])),
        (None, Some(constant), Condition::Equal) => simplify_equality(left, constant, definitions),
        (None, Some(constant), Condition::NotEqual) => {
            simplify_equality(left, constant, definitions).map(|(test, compared)| (test.negate(), compared))
        }
        _ => None,
    };
    let Some((test, compared)) = simplified else { return false };
    *condition = test;
    operands[..2].copy_from_slice(&compared);
    true
}

/// Returns a condition on the inputs of `value` that is equivalent to `value == constant`.
fn simplify_equality(
    value: Operand,
    constant: i64,
    definitions: &DefinitionMap,
) -> Option<(Condition, [Operand; 2])> {
    if let Some((test, [left, right, then_value, else_value])) = definitions.match_select(value) {
        return match (then_value.as_constant()? == constant, else_value.as_constant()? == constant) {
            (true, false) => Some((test, [left, right])),
            (false, true) => Some((test.negate(), [left, right])),
            _ => None,
        };
    }
    match (definitions.get_operation(value)?, constant) {
        ((Op::Compare(test), compared), 0) => Some((test.negate(), compared)),
        ((Op::Compare(test), compared), 1) => Some((test, compared)),
        ((Op::Unary(UnaryOp::Not), [negated_operand, _]), 0) => {
            Some((Condition::NotEqual, [negated_operand, Operand::Bool(false)]))
        }
        ((Op::Binary(Subtract), compared), 0) => Some((Condition::Equal, compared)),
        ((Op::Binary(And), compared), 0) => Some((Condition::NoCommonBits, compared)),
        ((Op::Binary(Remainder | RemainderUnsigned), [dividend, Int(divisor @ 2..)]), 0) => {
            (divisor.count_ones() == 1).then_some((Condition::NoCommonBits, [dividend, Int(divisor - 1)]))
        }
        _ => None,
    }
}
