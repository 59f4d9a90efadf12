//! Loop peeling (`peel`): copies the first iteration of a loop in front of it.
//!
//! ```text
//!     loop: check v is a vector             check v is a vector;  s = s + v[0]
//!           s = s + v[i]            =>      loop: check v is a vector;  s = s + v[i]
//! ```
//!
//! The peeled checks dominate the loop, so later passes find its loop-invariant checks redundant.
//!
//! Requires SSA, and an innermost loop of at most `MAX_LOOP_SIZE` instructions.
//!
//! Algorithm: duplicates the body, redirects the preheader to the copy and the copy's back edges to the original
//! header, and reconstructs SSA.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

const MAX_LOOP_SIZE: usize = 150;

pub fn peel_loops(function: &mut Function, _: &PassContext) {
    let PreparedLoops { cfg, loops, preheaders, .. } = function.prepare_loops();
    let bodies = loops.group_blocks_by_loop(&cfg);
    for (loop_id, body) in bodies.iter_enumerated().filter(|(loop_id, _)| loops.is_innermost(*loop_id)) {
        let header = loops.all[loop_id].header;
        let size: usize = body.iter().map(|&id| function.blocks[id].count_instructions()).sum();
        if size > MAX_LOOP_SIZE || function.blocks[header].is_cold {
            continue;
        }
        let copies = function.duplicate_blocks(body);
        let preheader = preheaders[loop_id];
        let peeled_header = copies[&header];
        let latches: Vec<BlockId> =
            cfg.predecessors[header].iter().copied().filter(|&from| from != preheader).collect();
        function.redirect_edge(preheader, header, peeled_header);
        latches.iter().for_each(|latch| function.redirect_edge(copies[latch], peeled_header, header));
        for index in 0..function.blocks[header].phis.len() {
            let phi = &mut function.blocks[header].phis[index];
            let entry_input = phi.inputs.swap_remove(phi.find_input_index(preheader));
            let peeled_inputs: Vec<_> =
                phi.inputs.iter().map(|&(latch, input)| (copies[&latch], input)).collect();
            phi.inputs.extend(peeled_inputs);
            function.blocks[peeled_header].phis[index].inputs = vec![entry_input];
        }
    }
    ssa::construct_ssa(function);
}
