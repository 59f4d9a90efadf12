//! Loop rotation (`rotate`), also called loop inversion: moves the exit test to the bottom of a loop, so that an
//! iteration executes one jump instead of two.
//!
//! ```text
//!     test: if i >= n: goto end            if i >= n: goto end
//!           body;  goto test        =>     loop: body;  if i < n: goto loop
//! ```
//!
//! Requires SSA, a header of at most `MAX_HEADER_SIZE` instructions that can exit the loop, and a latch that cannot.
//!
//! Algorithm: duplicates the header for the edge from the preheader, so that the original becomes the latch, and
//! reconstructs SSA.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

const MAX_HEADER_SIZE: usize = 16;

pub fn rotate_loops(function: &mut Function, _: &PassContext) {
    let PreparedLoops { cfg, loops, preheaders, .. } = function.prepare_loops();
    let has_exit_edge = |loop_id, block| {
        function
            .get_successors(block)
            .iter()
            .any(|&next| !loops.contains(loop_id, next) && !function.blocks[next].is_cold)
    };
    let top_tested_loops = loops.all.iter_enumerated().filter(|&(loop_id, natural_loop)| {
        let header = &function.blocks[natural_loop.header];
        let mut latches =
            cfg.predecessors[natural_loop.header].iter().filter(|&&from| loops.contains(loop_id, from));
        let is_small = header.instructions.len() <= MAX_HEADER_SIZE && !header.is_cold;
        is_small
            && has_exit_edge(loop_id, natural_loop.header)
            && !latches.all(|&latch| has_exit_edge(loop_id, latch))
    });
    let entry_edges: Vec<_> =
        top_tested_loops.map(|(loop_id, natural_loop)| (preheaders[loop_id], natural_loop.header)).collect();
    for (preheader, header) in entry_edges {
        function.duplicate_block_for_edge(preheader, header);
    }
    ssa::construct_ssa(function);
}
