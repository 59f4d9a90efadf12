//! Jump threading (`thread`): when an incoming edge determines the outcome of a later branch, redirects that edge to
//! the branch's target.
//!
//! ```text
//!     if a: t = b  else: t = false            if a: if b: goto L1
//!     if t: goto L1  else: goto L2      =>    goto L2
//! ```
//!
//! Requires SSA. A path may not cross a loop header, because a second entry would make the loop irreducible.
//!
//! Algorithm: from each edge into a merge block, follows jumps and folds constants up to the first branch. If its
//! condition is constant, duplicates the path for that edge, folds the copied branch, and reconstructs SSA.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::opt::scalar::constant_propagation::{evaluate_condition, fold_constants};
use oxc_index::IndexVec;

const MAX_PATH_LENGTH: usize = 4;
/// The maximum number of phis and instructions that are duplicated for one edge.
const MAX_DUPLICATED_INSTRUCTIONS: usize = 10;

pub fn thread_jumps(function: &mut Function, _: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    let is_header =
        |block: BlockId| cfg.predecessors[block].iter().any(|&from| cfg.is_back_edge(from, block));
    let can_cross: IndexVec<BlockId, bool> =
        function.blocks.indices().map(|block| !is_header(block)).collect();
    let original_block_count = function.blocks.len();
    for &merge in cfg.reverse_postorder.iter().filter(|&&block| cfg.predecessors[block].len() > 1) {
        for &from in &cfg.predecessors[merge] {
            if function.get_successors(from).contains(&merge)
                && let Some((path, outcome)) = find_threadable_path(function, from, merge, &can_cross)
            {
                let last =
                    path.into_iter().fold(from, |from, block| function.duplicate_block_for_edge(from, block));
                function.fold_branch(last, outcome);
            }
        }
    }
    if function.blocks.len() > original_block_count {
        ssa::construct_ssa(function);
    }
}

/// Follows jumps from the edge `from` → `id` to the first branch. Returns the blocks on that path and the branch's
/// outcome, if the constants on the path determine it.
fn find_threadable_path(
    function: &Function,
    mut from: BlockId,
    mut id: BlockId,
    can_cross: &IndexVec<BlockId, bool>,
) -> Option<(Vec<BlockId>, bool)> {
    let mut path_values = Vec::<(Var, Operand)>::new();
    let resolve_operand = |operand: Operand, path_values: &[(Var, Operand)]| {
        path_values
            .iter()
            .rfind(|(var, _)| operand == Operand::Var(*var))
            .map_or(operand, |&(_, value)| value)
    };
    let mut path = Vec::new();
    while path.len() < MAX_PATH_LENGTH && can_cross.get(id) == Some(&true) {
        let block = &function.blocks[id];
        if path_values.len() + block.phis.len() + block.instructions.len() > MAX_DUPLICATED_INSTRUCTIONS {
            return None;
        }
        path.push(id);
        let phi_values = block.phis.iter().map(|phi| {
            let input = resolve_operand(phi.get_input(from), &path_values);
            (phi.result, fold_constants(Op::Copy, &[input]).unwrap_or(phi.result.into()))
        });
        path_values.extend(phi_values.collect::<Vec<_>>());
        for instruction in &block.instructions {
            let operands: Operands =
                instruction.operands.iter().map(|&operand| resolve_operand(operand, &path_values)).collect();
            path_values.extend(
                instruction
                    .result
                    .map(|var| (var, fold_constants(instruction.op, &operands).unwrap_or(var.into()))),
            );
        }
        let operands: Operands =
            block.terminator.operands.iter().map(|&operand| resolve_operand(operand, &path_values)).collect();
        match block.terminator.kind {
            TerminatorKind::Jump(next) => (from, id) = (id, next),
            TerminatorKind::Branch(condition, _) => {
                return Some((path, evaluate_condition(condition, &operands)?));
            }
            _ => return None,
        }
    }
    None
}
