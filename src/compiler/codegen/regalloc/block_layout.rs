//! Block placement: orders the blocks so that loops are contiguous, branches fall through, and cold blocks come last.
//!
//! The order is a topological sort of the CFG without its back edges, which finishes the innermost loop before it
//! leaves it.

use crate::compiler::codegen::frame::FrameState;
use crate::compiler::ir::analysis::{ControlFlowGraph, LoopId, Loops};
use crate::compiler::ir::{BlockId, Function, Op, Terminator, TerminatorKind};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn order_blocks(function: &mut Function, frame_states: &IndexVec<BlockId, FrameState>) {
    skip_empty_blocks(function, frame_states);
    let cfg = ControlFlowGraph::new(function);
    let loops = Loops::from_cfg(&cfg);
    let mut unplaced_predecessor_counts: IndexVec<BlockId, usize> =
        function.blocks.indices().map(|id| cfg.iter_forward_predecessors(id).count()).collect();

    // The blocks whose forward predecessors are all placed, keyed by the loop from which they are entered.
    let mut ready = FxHashMap::<Option<LoopId>, Vec<BlockId>>::default();
    let mut order = Vec::new();
    let mut next = Some(function.get_entry_block());
    while let Some(id) = next {
        order.push(id);
        for &target in
            function.get_successors(id).iter().rev().filter(|&&target| !cfg.is_back_edge(id, target))
        {
            unplaced_predecessor_counts[target] -= 1;
            if unplaced_predecessor_counts[target] == 0 {
                let enclosing_loop = loops
                    .find_loop_with_header(target)
                    .map_or(loops.innermost[target], |loop_id| loops.all[loop_id].parent);
                ready.entry(enclosing_loop).or_default().push(target);
            }
        }
        let mut enclosing_loops = loops.iter_enclosing_loops(id).map(Some).chain([None]);
        next = enclosing_loops.find_map(|loop_id| ready.get_mut(&loop_id)?.pop());
    }
    order[1..].sort_by_key(|&id| function.blocks[id].is_cold);
    function.order = move_latches_before_headers(function, order, &cfg);
}

/// A latch that has only the copies of a back edge falls through into its loop's header, which saves a jump.
fn move_latches_before_headers(
    function: &Function,
    order: Vec<BlockId>,
    cfg: &ControlFlowGraph,
) -> Vec<BlockId> {
    let mut latches = FxHashMap::default();
    for &id in &order {
        let block = &function.blocks[id];
        let follows_branch = cfg
            .get_single_predecessor(id)
            .is_some_and(|predecessor| function.get_successors(predecessor).len() == 2);
        if let TerminatorKind::Jump(header) = block.terminator.kind
            && cfg.is_back_edge(id, header)
            && follows_branch
            && !block.is_cold
            && block.instructions.iter().all(|instruction| instruction.op == Op::Copy)
        {
            latches.insert(header, id);
        }
    }
    let moved: FxHashSet<BlockId> = latches.values().copied().collect();
    let mut new_order = Vec::new();
    for id in order.into_iter().filter(|id| !moved.contains(id)) {
        new_order.extend(latches.get(&id));
        new_order.push(id);
    }
    new_order
}

/// Redirects edges past blocks that have only a jump and no prologue, as most blocks on split critical edges do.
fn skip_empty_blocks(function: &mut Function, frame_states: &IndexVec<BlockId, FrameState>) {
    for id in function.order.clone().into_iter().rev() {
        let mut kind = function.blocks[id].terminator.kind;
        for target in kind.get_successors_mut() {
            if frame_states[*target] != FrameState::Prologue {
                *target = function.blocks[*target].get_forwarding_target().unwrap_or(*target);
            }
        }
        let terminator = &mut function.blocks[id].terminator;
        match kind {
            TerminatorKind::Branch(_, [then_block, else_block]) if then_block == else_block => {
                *terminator = Terminator::new_jump(then_block, terminator.origin)
            }
            _ => terminator.kind = kind,
        }
    }
}
