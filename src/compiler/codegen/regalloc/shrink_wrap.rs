//! Shrink-wrapping: moves the prologue from the function's entry to the paths that need a stack frame.
//!
//! ```text
//!     fib: prologue                           fib: if n < 2: return n
//!          if n < 2: epilogue; return n   =>       prologue
//!          …                                       …
//! ```
//!
//! A block needs the frame if it uses a slot or a callee-saved register, or makes a call that needs an aligned stack.
//! That property is propagated forward over the CFG, and the prologue goes where it first holds.

use super::analyses::is_call;
use super::assign::Locations;
use crate::compiler::codegen::WORD_BYTES;
use crate::compiler::codegen::frame::{FrameLayout, FrameState, Location};
use crate::compiler::codegen::machine_description::{MachineDescription, MachineRegister};
use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::{BlockId, Function};
use oxc_index::{IndexVec, index_vec};

pub fn compute_frame_layout<R: MachineRegister>(
    function: &Function,
    machine: &MachineDescription<R>,
    locations: Locations<R>,
) -> FrameLayout<R> {
    let mut needs_frame = index_vec![false; function.blocks.len()];
    let mut slot_count = 0;
    let mut saved_registers = Vec::new();
    for (var, block) in function.iter_definitions().chain(function.iter_uses()) {
        match locations[var] {
            Some(Location::Slot(slot)) => slot_count = slot_count.max(slot + 1),
            Some(Location::Register(register)) if saved_registers.contains(&register) => {}
            Some(Location::Register(register)) if machine.callee_saved.contains(&register) => {
                saved_registers.push(register)
            }
            _ => continue,
        }
        needs_frame[block] = true;
    }
    saved_registers.sort();
    if machine.stack_alignment > WORD_BYTES {
        for &id in &function.order {
            needs_frame[id] |= function.blocks[id].instructions.iter().any(is_call);
        }
    }
    FrameLayout {
        locations,
        slot_count,
        saved_registers,
        frame_pointer: None,
        stack_alignment: machine.stack_alignment,
        is_unoptimized: false,
        is_aligned: false,
        block_states: compute_frame_states(function, &ControlFlowGraph::new(function), needs_frame),
    }
}

/// A frame exists from its prologue until the function returns, so `needs_frame` is extended to every block that is
/// reachable from one that needs it. Requires split critical edges.
pub fn compute_frame_states(
    function: &Function,
    cfg: &ControlFlowGraph,
    mut needs_frame: IndexVec<BlockId, bool>,
) -> IndexVec<BlockId, FrameState> {
    let mut worklist: Vec<BlockId> =
        cfg.reverse_postorder.iter().copied().filter(|&id| needs_frame[id]).collect();
    while let Some(id) = worklist.pop() {
        for &successor in function.get_successors(id) {
            if !needs_frame[successor] {
                needs_frame[successor] = true;
                worklist.push(successor);
            }
        }
    }

    let mut states = index_vec![FrameState::Absent; function.blocks.len()];
    for &id in cfg.reverse_postorder.iter().filter(|&&id| needs_frame[id]) {
        if cfg.predecessors[id].iter().any(|&predecessor| needs_frame[predecessor]) {
            // All incoming edges must have the same frame state, so each predecessor without a frame needs a
            // prologue.
            states[id] = FrameState::Present;
            for &predecessor in cfg.predecessors[id].iter().filter(|&&predecessor| !needs_frame[predecessor])
            {
                states[predecessor] = FrameState::Prologue;
            }
        } else {
            states[id] = FrameState::Prologue;
        }
    }
    states
}
