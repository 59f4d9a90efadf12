//! Dead code elimination (DCE, `dead-code`): deletes instructions that have no side effect and an unused result.
//!
//! ```text
//!     t = a * b
//!     q = a / b      =>      q = a / b
//!     print a                print a
//! ```
//!
//! Requires SSA. The division stays, because it can trap.
//!
//! Algorithm: mark and sweep, in `ssa::remove_unused_definitions`. Terminators and instructions with observable
//! effects are the roots, and marking follows use-def chains, so a dead cycle of phis is removed too.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::{BlockId, Function, Var, ssa};
use crate::compiler::opt::PassContext;
use rustc_hash::FxHashSet;

pub fn eliminate_dead_code(function: &mut Function, _: &PassContext) {
    let retained_allocations = find_allocations_in_infinite_loops(function);
    ssa::remove_unused_definitions(function, |instruction| {
        !instruction.get_effects().is_observable()
            && instruction.result.is_none_or(|result| !retained_allocations.contains(&result))
    });
}

/// Returns the objects allocated in blocks from which no exit is reachable. These allocations are kept, so that a
/// loop with no base case still exhausts the heap and produces the same diagnostic as at `-O0`.
fn find_allocations_in_infinite_loops(function: &Function) -> FxHashSet<Var> {
    if !function.iter_instructions().any(|instruction| instruction.get_effects().allocates) {
        return FxHashSet::default();
    }
    let cfg = ControlFlowGraph::new(function);
    let mut reaches_exit = oxc_index::index_vec![false; function.blocks.len()];
    let mut worklist: Vec<BlockId> =
        cfg.reverse_postorder.iter().copied().filter(|&id| function.get_successors(id).is_empty()).collect();
    while let Some(id) = worklist.pop() {
        if !std::mem::replace(&mut reaches_exit[id], true) {
            worklist.extend(&cfg.predecessors[id]);
        }
    }
    let non_terminating_instructions = cfg
        .reverse_postorder
        .iter()
        .filter(|&&id| !reaches_exit[id])
        .flat_map(|&id| &function.blocks[id].instructions);
    non_terminating_instructions
        .filter(|instruction| instruction.get_effects().allocates)
        .filter_map(|instruction| instruction.result)
        .collect()
}
