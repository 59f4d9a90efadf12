//! Induction-variable strength reduction (`strength`): replaces the arithmetic of an array index with one addition in
//! each iteration, or with none.
//!
//! ```text
//!                                          row = a + 8 * r;  t = j
//!     loop: x = a[r + k]             =>    loop: x = row[k]
//!           y = b[k * n + j]                     y = b[t]
//!           k = k + 1                            k = k + 1;  t = t + n
//! ```
//!
//! Requires SSA, a loop-invariant base, and an index that no check reads. It creates interior pointers, so it must not
//! run on objects that a garbage collector moves.
//!
//! Algorithm: expresses each index as `start + k * step`. If an induction variable has the same step, the index
//! becomes that variable and the base is adjusted in the preheader. Otherwise the index gets a new induction variable.

use super::induction_variables::{
    AffineExpression, InductionVariable, InnerLoop, PreheaderBuilder, find_inner_loops,
};
use crate::compiler::ir::BinaryOp::{Add, Multiply, Subtract};
use crate::compiler::ir::Operand::Int;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use rustc_hash::FxHashMap;

const MAX_LOOP_SIZE: usize = 120;
/// The maximum number of reduced addresses in one loop. Each occupies a register throughout that loop.
const MAX_REDUCED_ADDRESSES: usize = 6;

pub fn reduce_strength(function: &mut Function, _: &PassContext) {
    if function.iter_instructions().any(|instruction| get_element_address(instruction).is_some()) {
        let prepared_loops = function.prepare_loops();
        find_inner_loops(function, &prepared_loops, MAX_LOOP_SIZE)
            .into_iter()
            .for_each(|inner_loop| reduce_loop_addresses(function, inner_loop));
    }
}

/// Returns the base and index of an array element access. Arrays never move, so the base may be an interior pointer.
fn get_element_address(instruction: &Instruction) -> Option<[Operand; 2]> {
    let (Op::Load(access) | Op::Store(access)) = instruction.op else { return None };
    (access.class == AliasClass::ArrayElement && access.scale == MemoryAccess::ELEMENT.scale)
        .then(|| [instruction.operands[0], instruction.operands[1]])
}

fn reduce_loop_addresses(function: &mut Function, mut inner_loop: InnerLoop) {
    let iter_instructions = || inner_loop.blocks.iter().flat_map(|&id| &function.blocks[id].instructions);
    let is_checked = |index| {
        iter_instructions().any(|check| matches!(check.op, Op::Check(..)) && check.operands[0] == index)
    };
    let candidates: Vec<_> = iter_instructions()
        .filter_map(|instruction| Some((get_element_address(instruction)?, instruction.origin)))
        .filter(|&([base, index], _)| {
            inner_loop.is_invariant(base) && is_reducible_index(&inner_loop, index) && !is_checked(index)
        })
        .collect();

    let mut reduced_addresses = FxHashMap::default();
    for (address, origin) in candidates {
        if reduced_addresses.len() < MAX_REDUCED_ADDRESSES && !reduced_addresses.contains_key(&address) {
            let mut builder = PreheaderBuilder { function, block: inner_loop.preheader, origin };
            reduced_addresses.extend(
                reduce_address(&mut inner_loop, address, &mut builder).map(|reduced| (address, reduced)),
            );
        }
    }
    for &id in &inner_loop.blocks {
        for instruction in &mut function.blocks[id].instructions {
            if let Some(reduced) =
                get_element_address(instruction).and_then(|address| reduced_addresses.get(&address))
            {
                instruction.operands[..2].copy_from_slice(reduced);
            }
        }
    }
}

/// Whether the loop computes `index` by arithmetic other than an induction variable's increment, which it needs
/// anyway.
fn is_reducible_index(inner_loop: &InnerLoop, index: Operand) -> bool {
    inner_loop.get_binary_definition(index).is_some_and(|(op, [left, right])| {
        let is_increment =
            |variable: &InductionVariable| [left, right] == [variable.var.into(), variable.expression.step];
        op != Add || !inner_loop.induction_variables.iter().any(is_increment)
    })
}

fn reduce_address(
    inner_loop: &mut InnerLoop,
    [base, index]: [Operand; 2],
    builder: &mut PreheaderBuilder,
) -> Option<[Operand; 2]> {
    let expression = inner_loop.build_affine_expression(index, builder)?;
    let same_step_variable =
        inner_loop.induction_variables.iter().find(|variable| variable.expression.step == expression.step);
    let Some(variable) = same_step_variable else {
        let var = add_induction_variable(inner_loop, expression, builder);
        inner_loop.induction_variables.push(InductionVariable { var, expression });
        return Some([base, var.into()]);
    };
    let element_offset = builder.emit_binary(Subtract, expression.start, variable.expression.start);
    let byte_offset = builder.emit_binary(Multiply, element_offset, Int(MemoryAccess::ELEMENT.scale.into()));
    Some([builder.emit_binary(Add, base, byte_offset), variable.var.into()])
}

fn add_induction_variable(
    inner_loop: &InnerLoop,
    expression: AffineExpression,
    PreheaderBuilder { function, origin, .. }: &mut PreheaderBuilder,
) -> Var {
    let (result, next) = (function.add_temporary(), function.add_temporary());
    let increment = Instruction::new(Op::Binary(Add), &[result.into(), expression.step], next, *origin);
    function.blocks[inner_loop.latch].instructions.push(increment);
    let inputs = vec![(inner_loop.preheader, expression.start), (inner_loop.latch, next.into())];
    function.blocks[inner_loop.header].phis.push(Phi { result, inputs, origin: *origin });
    result
}
