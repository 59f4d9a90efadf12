//! Static estimation of block frequencies: how often each block executes for one call of its function.

use super::{ControlFlowGraph, Loops};
use crate::compiler::ir::{BlockId, Function};
use oxc_index::{IndexVec, index_vec};

const ESTIMATED_TRIP_COUNT: f32 = 8.0;
const COLD_EDGE_WEIGHT: f32 = 1e-4;
/// Clamps the estimates, so that deeply nested loops or branches do not reach infinity or zero.
const MAX_FREQUENCY: f32 = 1e12;

/// Assumes that a loop iterates `ESTIMATED_TRIP_COUNT` times, that an edge to a cold block is almost never taken, and
/// that the targets of any other branch are equally likely.
pub fn estimate_frequencies(
    function: &Function,
    cfg: &ControlFlowGraph,
    loops: &Loops,
) -> IndexVec<BlockId, f32> {
    let mut frequency: IndexVec<BlockId, f32> = index_vec![0.0; function.blocks.len()];
    frequency[function.get_entry_block()] = 1.0;
    for &block in &cfg.reverse_postorder {
        let trip_count =
            if loops.find_loop_with_header(block).is_some() { ESTIMATED_TRIP_COUNT } else { 1.0 };
        frequency[block] = (frequency[block] * trip_count).clamp(1.0 / MAX_FREQUENCY, MAX_FREQUENCY);

        let get_edge_weight = |successor: BlockId| match loops.innermost[block] {
            _ if function.blocks[successor].is_cold => COLD_EDGE_WEIGHT,
            Some(loop_id) if !loops.contains(loop_id, successor) => 1.0,
            _ => ESTIMATED_TRIP_COUNT - 1.0,
        };
        let total_weight: f32 = function.get_successors(block).iter().copied().map(get_edge_weight).sum();
        for &successor in
            function.get_successors(block).iter().filter(|&&successor| !cfg.is_back_edge(block, successor))
        {
            frequency[successor] += frequency[block] * get_edge_weight(successor) / total_weight;
        }
    }
    frequency
}
