//! Register allocation: assigns each variable a register, or spills it to a stack slot.
//!
//! This is a priority-based allocator on SSA form, with live-range splitting and eviction. Its phases are:
//!
//! 1. `legalize` splits critical edges, and materializes the constants that are not valid immediates.
//! 2. `split` splits live ranges around calls, where a stack slot is cheaper than a callee-saved register.
//! 3. `coalesce` merges the variables that phis connect into bundles, and computes their weights and hints.
//! 4. `assign` assigns registers. Spilled variables are split further, and phases 3 and 4 repeat.
//! 5. `ssa_destruction` replaces the remaining phis with copies.
//! 6. `shrink_wrap` finds the blocks that need a stack frame, and `block_layout` orders the blocks.
//!
//! The phases rewrite the function, so the IR that the user sees has a copy for each move.

mod analyses;
mod assign;
mod block_layout;
mod coalesce;
mod interval_map;
mod legalize;
mod shrink_wrap;
mod split;
mod ssa_destruction;

use super::frame::FrameLayout;
use super::machine_description::{MachineDescription, MachineRegister};
use crate::compiler::ir::Function;
use analyses::AllocationAnalyses;
use coalesce::LiveBundles;
use rustc_hash::FxHashSet;

/// The maximum number of times that coalescing and assignment run.
const MAX_ATTEMPTS: usize = 3;

/// Allocates at most `register_limit` of the general-purpose registers of `machine` to `function`.
pub fn allocate_registers<R: MachineRegister>(
    function: &mut Function,
    machine: &MachineDescription<R>,
    register_limit: usize,
) -> FrameLayout<R> {
    let is_allowed = |register: &R| machine.limit_order[..register_limit].contains(register);
    let registers: Vec<R> = machine.allocatable.iter().copied().filter(is_allowed).collect();
    legalize::legalize_function(function, machine);

    // The variables that splitting creates to hold a value in memory. They are never assigned a register.
    let mut slot_variables = FxHashSet::default();
    let mut analyses = AllocationAnalyses::new(function);
    let has_callee_saved = !machine.callee_saved.is_empty();
    if split::split_before_assignment(function, &analyses, has_callee_saved, &mut slot_variables) {
        analyses = AllocationAnalyses::new(function);
    }
    let mut attempt_count = 1;
    let (bundles, locations) = loop {
        let bundles = LiveBundles::new(function, &analyses, machine, &slot_variables);
        let locations = assign::assign_locations(&bundles, function, machine, &registers);
        let spilled = assign::list_spilled_variables(&bundles, &locations);
        let spilled = spilled.filter(|var| !slot_variables.contains(var)).collect();
        if attempt_count == MAX_ATTEMPTS
            || !split::split_spilled_variables(function, &analyses, spilled, &mut slot_variables)
        {
            break (bundles, locations);
        }
        analyses = AllocationAnalyses::new(function);
        attempt_count += 1;
    };

    let locations = ssa_destruction::destruct_ssa(function, machine, &bundles, &locations);
    let frame = shrink_wrap::compute_frame_layout(function, machine, locations);
    block_layout::order_blocks(function, &frame.block_states);
    frame
}
