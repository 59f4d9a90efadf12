//! Safepoints and stack maps: the instructions at which the garbage collector may run, and its roots there.
//!
//! At a call every live value is in a slot, because Scheme's convention has no callee-saved register. A slow path
//! pushes the live registers before its call and pops them afterwards, so the fast path saves nothing.

use super::frame::{FrameLayout, Location};
use super::machine_description::MachineRegister;
use crate::compiler::ir::analysis::{ControlFlowGraph, Liveness, ProgramPoint};
use crate::compiler::ir::{Condition, Function, Instruction, Op, TerminatorKind, ValueType, Var};
use rustc_hash::FxHashMap;

/// The location and the type of a variable that is live across a safepoint.
pub type LiveValue<R> = (Location<R>, ValueType);

/// Describes the caller's frame at one return address.
pub struct StackMap {
    pub(super) word_count: u32,
    /// The indices of the words that hold live tagged values, counted from the stack pointer, in ascending order.
    pub(super) live_slots: Vec<u32>,
}

impl StackMap {
    /// The frame has `word_count` words. These include the registers in `pushed`, which were pushed in that order.
    pub fn new<R: MachineRegister>(word_count: u32, live_values: &[LiveValue<R>], pushed: &[R]) -> StackMap {
        let find_word_index = |location| match location {
            Location::Slot(slot) => Some(pushed.len() as u32 + slot),
            Location::Register(register) => {
                pushed.iter().rev().position(|&saved| saved == register).map(|index| index as u32)
            }
            Location::StackArgument(_) => None,
        };
        let roots = live_values.iter().filter(|(_, value_type)| *value_type == ValueType::Tagged);
        let mut live_slots: Vec<u32> = roots
            .map(|&(location, _)| {
                find_word_index(location).expect("a live value is in a slot or in `pushed`")
            })
            .collect();
        live_slots.sort_unstable();
        StackMap { word_count, live_slots }
    }
}

/// The variables that are live across each safepoint, keyed by its instruction index.
#[derive(Default)]
pub struct Safepoints(FxHashMap<u32, Vec<Var>>);

impl Safepoints {
    pub fn new(function: &Function, cfg: &ControlFlowGraph) -> Safepoints {
        let mut live_variables = FxHashMap::<u32, Vec<Var>>::default();
        visit_crossings(function, cfg, |var, indices| {
            indices.iter().for_each(|&index| live_variables.entry(index).or_default().push(var))
        });
        Safepoints(live_variables)
    }

    /// The values that are live across the instruction at `index`. Empty unless it is a safepoint.
    pub fn list_live_values<R: MachineRegister>(
        &self,
        index: u32,
        function: &Function,
        frame: &FrameLayout<R>,
    ) -> Vec<LiveValue<R>> {
        let variables = self.0.get(&index).into_iter().flatten();
        variables
            .filter_map(|&var| Some((frame.locations[var]?, function.variables[var].value_type)))
            .collect()
    }
}

/// Estimates the total size of the stack maps of `function` without building them, since it can be quadratic.
pub fn count_stack_map_entries(function: &Function) -> usize {
    let mut count = 0;
    visit_crossings(function, &ControlFlowGraph::new(function), |_, indices| count += indices.len());
    count
}

/// Calls `visit` for each live range, with its variable and the instruction indices of the safepoints that it crosses.
fn visit_crossings(function: &Function, cfg: &ControlFlowGraph, mut visit: impl FnMut(Var, &[u32])) {
    let liveness = Liveness::new(function, cfg);
    let mut indices = Vec::new();
    for (id, label_index) in function.iter_label_indices() {
        let block = &function.blocks[id];
        let can_collect = |(instruction, _): &(&Instruction, u32)| {
            matches!(instruction.op, Op::Call(_) | Op::Generic(_) | Op::CheckHeap)
        };
        let instructions = block.instructions.iter().zip(label_index + 1..);
        indices.extend(instructions.filter(can_collect).map(|(_, index)| index));
        // A branch on overflow is not a safepoint, but instruction selection needs its live values too.
        if let TerminatorKind::Branch(Condition::NoOverflow(_), _) = block.terminator.kind {
            indices.push(liveness.block_bounds[id].1);
        }
    }
    for (var, ranges) in liveness.ranges.iter_enumerated() {
        for range in ranges {
            let start = indices.partition_point(|&index| ProgramPoint::from_clobber(index) < range.first);
            let end = indices.partition_point(|&index| ProgramPoint::from_clobber(index) <= range.last);
            visit(var, &indices[start..end]);
        }
    }
}
