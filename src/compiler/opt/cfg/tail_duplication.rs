//! Tail duplication (`returns`): copies a short return block into each of its predecessors.
//!
//! ```text
//!     if c: r = 1  else: r = f(n)
//!     return r                        =>      if c: return 1  else: return f(n)
//! ```
//!
//! This exposes tail calls, and lets an early return run without a stack frame.
//!
//! Requires SSA, and a return block of at most `MAX_BLOCK_SIZE` instructions, none of which is a call.
//!
//! Algorithm: in postorder, copies the block for each incoming edge, with that edge's input in place of each phi, and
//! then reconstructs SSA.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

/// The maximum number of instructions in a return block that is duplicated.
const MAX_BLOCK_SIZE: usize = 3;

pub fn duplicate_return_blocks(function: &mut Function, _: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    // In postorder, because a block that receives a copy may itself become a short return block.
    for &id in cfg.reverse_postorder.iter().rev() {
        for next in function.get_successors(id).to_vec() {
            let return_block = &function.blocks[next];
            let is_short = return_block.instructions.len() <= MAX_BLOCK_SIZE
                && return_block
                    .instructions
                    .iter()
                    .all(|instruction| !instruction.get_effects().has_side_effects);
            if return_block.terminator.kind != TerminatorKind::Return
                || return_block.is_cold
                || !is_short
                || cfg.predecessors[next].len() < 2
            {
                continue;
            }
            let instructions = return_block.instructions.clone();
            let terminator = return_block.terminator.clone();
            let mut copy = Block { phis: Vec::new(), instructions, terminator, ..*return_block };
            for operand in copy.iter_operands_mut() {
                let defining_phi = return_block.phis.iter().find(|phi| *operand == phi.result.into());
                *operand = defining_phi.map_or(*operand, |phi| phi.get_input(id));
            }
            if function.get_successors(id).len() == 1 {
                function.blocks[id].instructions.extend(copy.instructions);
                function.blocks[id].terminator = copy.terminator;
            } else {
                let duplicate = function.add_block(copy);
                function.redirect_edge(id, next, duplicate);
            }
        }
    }
    ssa::construct_ssa(function);
}
