//! CFG simplification (`cleanup`): bypasses empty blocks, and merges a block with its only successor if it is that
//! successor's only predecessor.
//!
//! ```text
//!     L1: a = 1; jump L2
//!     L2: jump L3            =>      L1: a = 1; b = 2
//!     L3: b = 2
//! ```
//!
//! Requires SSA: the phis of a merged block are replaced by their single inputs. An empty block stays if a phi needs
//! it to distinguish two edges, or if it marks a path as cold.
//!
//! Algorithm: merge in reverse postorder, bypass in the opposite order, and merge again if an edge was redirected.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use oxc_index::index_vec;

pub fn simplify_cfg(function: &mut Function, _: &PassContext) {
    merge_blocks(function);
    if bypass_empty_blocks(function) {
        merge_blocks(function);
    }
}

fn merge_blocks(function: &mut Function) {
    let cfg = ControlFlowGraph::new(function);
    let mut substitution = Substitution::new(function);
    let mut is_merged = index_vec![false; function.blocks.len()];
    for &id in &cfg.reverse_postorder {
        while !is_merged[id]
            && let TerminatorKind::Jump(next) = function.blocks[id].terminator.kind
            && cfg.get_single_predecessor(next).is_some()
        {
            is_merged[next] = true;
            let next_block = &mut function.blocks[next];
            next_block.phis.drain(..).for_each(|phi| substitution.insert(phi.result, phi.inputs[0].1));
            let instructions = std::mem::take(&mut next_block.instructions);
            let terminator = next_block.terminator.clone();
            function.blocks[id].instructions.extend(instructions);
            function.blocks[id].terminator = terminator;
            function.replace_phi_predecessor(id, next);
        }
    }
    function.order.retain(|&id| !is_merged[id]);
    substitution.apply_to_function(function);
}

/// Bypasses the empty blocks of `function`. Returns whether any edge was redirected.
fn bypass_empty_blocks(function: &mut Function) -> bool {
    let mut has_changed = false;
    // In reverse order, so that one redirection moves an edge past a whole chain of empty blocks.
    for from in function.order.clone().into_iter().rev() {
        for successor_index in 0..function.get_successors(from).len() {
            let Some(&empty) = function.get_successors(from).get(successor_index) else { break };
            if let Some(target) =
                function.blocks[empty].get_forwarding_target().filter(|&target| target != empty)
            {
                has_changed |= bypass_block(function, from, empty, target);
            }
        }
    }
    function.remove_unreachable_blocks();
    has_changed
}

/// Redirects the edge from `from` to `empty`, so that it leads to `target`. Returns whether it did.
fn bypass_block(function: &mut Function, from: BlockId, empty: BlockId, target: BlockId) -> bool {
    if function.blocks[empty].is_cold && !function.blocks[target].is_cold {
        return false;
    }
    if !function.get_successors(from).contains(&target) {
        function.redirect_edge(from, empty, target);
        for phi in &mut function.blocks[target].phis {
            let input = phi.get_input(empty);
            phi.inputs.retain(|&(source, _)| source != from);
            phi.inputs.push((from, input));
        }
        return true;
    }
    // Both edges of the branch lead to `target`. The branch is redundant unless a phi distinguishes them.
    let has_equal_inputs =
        function.blocks[target].phis.iter().all(|phi| phi.get_input(from) == phi.get_input(empty));
    if has_equal_inputs {
        let terminator = &mut function.blocks[from].terminator;
        *terminator = Terminator::new_jump(target, terminator.origin);
    }
    has_equal_inputs
}
