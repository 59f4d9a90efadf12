//! Loop unrolling (`unroll`): duplicates the body of a small loop, so that only every second iteration takes the back
//! edge.
//!
//! ```text
//!     loop: body;  if i < n: goto loop      =>      loop: body;  if i >= n: goto end
//!                                                         body;  if i < n: goto loop
//! ```
//!
//! A CPU can execute several untaken branches in a cycle, but only one taken branch.
//!
//! Requires SSA, and a rotated inner loop of at most `MAX_LOOP_SIZE` instructions, with an induction variable and a
//! load or store.
//!
//! Algorithm: unrolls by a factor of two. Both copies keep their exit test, so the trip count need not be known.

use super::induction_variables::find_inner_loops;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

const MAX_LOOP_SIZE: usize = 12;

pub fn unroll_loops(function: &mut Function, _: &PassContext) {
    let prepared_loops = function.prepare_loops();
    let mut loops = find_inner_loops(function, &prepared_loops, MAX_LOOP_SIZE);
    // A loop without an induction variable is limited by its dependence chain, and not by its taken branch.
    loops.retain(|inner_loop| {
        let mut instructions = inner_loop.blocks.iter().flat_map(|&id| &function.blocks[id].instructions);
        !inner_loop.induction_variables.is_empty()
            && instructions.any(|instruction| matches!(instruction.op, Op::Load(_) | Op::Store(_)))
    });
    for inner_loop in &loops {
        let copies = function.duplicate_blocks(&inner_loop.blocks);
        let (second_header, second_latch) = (copies[&inner_loop.header], copies[&inner_loop.latch]);
        function.redirect_edge(inner_loop.latch, inner_loop.header, second_header);
        function.redirect_edge(second_latch, second_header, inner_loop.header);
        for (header, old_latch, new_latch) in [
            (inner_loop.header, inner_loop.latch, second_latch),
            (second_header, second_latch, inner_loop.latch),
        ] {
            for phi in &mut function.blocks[header].phis {
                let input_index = phi.find_input_index(old_latch);
                phi.inputs[input_index].0 = new_latch;
            }
        }
    }
    if !loops.is_empty() {
        function.remove_unreachable_blocks();
        ssa::construct_ssa(function);
    }
}
