//! Loop-carried store-to-load forwarding (`carry`): keeps the value that one iteration stores in a variable, so that
//! the next iteration need not load it.
//!
//! ```text
//!                                               x = a[first - 1]
//!     loop: x = a[i - 1]              =>        loop: y = x + i;  a[i] = y;  i = i + 1
//!           y = x + i;  a[i] = y                      x = y
//!           i = i + 1
//! ```
//!
//! This removes the memory latency from the dependence chain of a prefix sum or a dynamic-programming row.
//!
//! Requires SSA, rotated loops and folded addresses. The store must be the last write of the latch, and the load must
//! precede every observable effect of the header.
//!
//! Algorithm: matches a store and a load with the same base and induction variable, at a dependence distance of one
//! iteration. The load becomes a phi of the stored value and of a load in the preheader.

use super::induction_variables::{InnerLoop, find_inner_loops};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

const MAX_LOOP_SIZE: usize = 120;

pub fn eliminate_loop_loads(function: &mut Function, _: &PassContext) {
    if function.iter_instructions().any(|instruction| matches!(instruction.op, Op::Store(_))) {
        let prepared_loops = function.prepare_loops();
        for inner_loop in find_inner_loops(function, &prepared_loops, MAX_LOOP_SIZE) {
            forward_store_across_back_edge(function, &inner_loop);
        }
    }
}

fn forward_store_across_back_edge(function: &mut Function, inner_loop: &InnerLoop) -> Option<()> {
    // Any two arrays may alias, so only the last store is certain not to be overwritten.
    let mut reversed_instructions = function.blocks[inner_loop.latch].instructions.iter().rev();
    let store =
        reversed_instructions.find(|instruction| instruction.get_effects().writes != AliasSet::NONE)?;
    let (Op::Store(access), &[base, index, stored]) = (store.op, &store.operands[..]) else { return None };
    let induction_variable = inner_loop
        .induction_variables
        .iter()
        .find(|induction_variable| index == induction_variable.var.into())?;
    let step = i32::try_from(induction_variable.expression.step.as_constant()?)
        .ok()?
        .checked_mul(access.scale.into())?;
    let previous_element_load = Op::Load(MemoryAccess { offset: access.offset.checked_sub(step)?, ..access });
    if access.class != AliasClass::ArrayElement || !inner_loop.is_invariant(base) {
        return None;
    }

    // The first load moves to the preheader, so it must execute unconditionally, before any observable effect.
    let header = &function.blocks[inner_loop.header].instructions;
    let mut leading_instructions =
        header.iter().take_while(|instruction| !instruction.get_effects().is_observable());
    let load_index = leading_instructions
        .position(|load| load.op == previous_element_load && load.operands[..] == [base, index])?;
    let Instruction { result, origin, .. } =
        function.blocks[inner_loop.header].instructions.remove(load_index);
    let result = result.expect("a load has a result");
    let initial_value = function.clone_variable(result);
    let load = Instruction::new(
        previous_element_load,
        &[base, induction_variable.expression.start],
        initial_value,
        origin,
    );
    function.blocks[inner_loop.preheader].instructions.push(load);
    let inputs = vec![(inner_loop.preheader, initial_value.into()), (inner_loop.latch, stored)];
    function.blocks[inner_loop.header].phis.push(Phi { result, inputs, origin });
    Some(())
}
