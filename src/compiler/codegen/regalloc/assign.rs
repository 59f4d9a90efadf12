//! Register assignment: greedy priority-based allocation with eviction, then linear scan for the stack slots.
//!
//! Bundles leave a priority queue longest first, because short ones fit into the remaining gaps. A bundle that finds no
//! free register may evict bundles of lower spill weight, which return to the queue. Otherwise it is spilled.

use super::analyses::{enumerate_instructions, is_call};
use super::coalesce::{Hint, LiveBundle, LiveBundles};
use super::interval_map::IntervalMap;
use crate::compiler::codegen::frame::Location;
use crate::compiler::codegen::machine_description::{
    MAX_REGISTER_COUNT, MachineDescription, MachineRegister,
};
use crate::compiler::ir::analysis::{LiveRange, ProgramPoint};
use crate::compiler::ir::{Function, ValueType, Var};
use oxc_index::{IndexVec, index_vec};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A spill weight is a use weight divided by the bundle's length plus this, so that very short ranges do not dominate.
const SPILL_WEIGHT_LENGTH_BIAS: u32 = 12;
/// The maximum number of hints that an unassigned neighbor contributes. Each is scaled by `HINT_DECAY`.
const MAX_NEIGHBOR_HINTS: usize = 8;
const HINT_DECAY: f32 = 0.25;

pub type Locations<R> = IndexVec<Var, Option<Location<R>>>;

/// For each register index, its occupied ranges. Each has a bundle's representative, or `None` for a clobber.
type Occupancy = [IntervalMap<Option<Var>>; MAX_REGISTER_COUNT];

/// Returns the location of each bundle's representative. `registers` are the general-purpose registers to use.
pub fn assign_locations<R: MachineRegister>(
    bundles: &LiveBundles<R>,
    function: &Function,
    machine: &MachineDescription<R>,
    registers: &[R],
) -> Locations<R> {
    let bundles = &bundles.by_representative;
    let compute_spill_weight = |bundle: &LiveBundle<R>| {
        bundle.use_weight / (compute_length(bundle) + SPILL_WEIGHT_LENGTH_BIAS) as f32
    };
    let mut assigner = Assigner {
        bundles,
        registers,
        float_registers: machine.allocatable_floats,
        function,
        spill_weights: bundles.iter().map(compute_spill_weight).collect(),
        occupancy: compute_clobbers(function, machine),
        locations: index_vec![None; bundles.len()],
    };
    let create_queue_entry = |id: Var| (compute_length(&bundles[id]), Reverse(id));
    let candidates = bundles.indices().filter(|&id| bundles[id].is_read && !bundles[id].needs_slot);
    let mut queue: BinaryHeap<_> = candidates.map(create_queue_entry).collect();
    while let Some((_, Reverse(id))) = queue.pop() {
        if let Some(register) =
            assigner.find_free_register(id).or_else(|| assigner.find_eviction_candidate(id))
        {
            queue.extend(assigner.assign_register(register, id).into_iter().map(create_queue_entry));
        }
    }
    assigner.assign_slots();
    assigner.locations
}

/// The variables whose bundle has a slot in `locations`.
pub fn list_spilled_variables<R>(
    bundles: &LiveBundles<R>,
    locations: &Locations<R>,
) -> impl Iterator<Item = Var> {
    let variables = bundles.representatives.indices();
    variables.filter(|&var| matches!(locations[bundles.representatives[var]], Some(Location::Slot(_))))
}

/// The number of program points at which `bundle` is live.
fn compute_length<R>(bundle: &LiveBundle<R>) -> u32 {
    bundle.ranges.iter().map(|range| range.last.0 - range.first.0 + 1).sum()
}

/// Reserves each register at the instructions of `function` that clobber it. A reservation cannot be evicted.
fn compute_clobbers<R: MachineRegister>(function: &Function, machine: &MachineDescription<R>) -> Occupancy {
    let mut occupancy: Occupancy = std::array::from_fn(|_| IntervalMap::default());
    let mut caller_saved = machine.allocatable.to_vec();
    caller_saved.retain(|register| !machine.callee_saved.contains(register));
    if function.variables.iter().any(|variable| variable.value_type == ValueType::Float) {
        caller_saved.extend(machine.allocatable_floats);
    }
    for (location, instruction) in enumerate_instructions(function) {
        let clobbers = if is_call(instruction) {
            &caller_saved
        } else {
            (machine.get_constraints)(instruction.op).clobbers
        };
        let point = ProgramPoint::from_clobber(location.linear_index);
        for register in clobbers {
            occupancy[register.to_index()].insert(LiveRange { first: point, last: point }, None);
        }
    }
    occupancy
}

/// The state of register assignment. Its methods identify a bundle by `id`, the bundle's representative.
struct Assigner<'a, R> {
    bundles: &'a IndexVec<Var, LiveBundle<R>>,
    registers: &'a [R],
    float_registers: &'a [R],
    function: &'a Function,
    spill_weights: IndexVec<Var, f32>,
    occupancy: Occupancy,
    locations: Locations<R>,
}

impl<R: MachineRegister> Assigner<'_, R> {
    /// The register class of the bundle `id`.
    fn get_candidates(&self, id: Var) -> &[R] {
        if self.function.variables[id].value_type == ValueType::Float {
            self.float_registers
        } else {
            self.registers
        }
    }

    /// Among the registers that are free throughout the bundle `id`, the one with the greatest hint weight.
    fn find_free_register(&self, id: Var) -> Option<R> {
        let mut weights = [0.0; MAX_REGISTER_COUNT];
        self.add_hint_weights(id, false, &mut weights);
        let mut candidates = SmallVec::<R, 16>::from(self.get_candidates(id));
        candidates.sort_by(|left, right| weights[right.to_index()].total_cmp(&weights[left.to_index()]));
        candidates
            .into_iter()
            .find(|register| self.occupancy[register.to_index()].is_free(&self.bundles[id].ranges))
    }

    /// Adds the hints of the bundle `id` to `weights` and, unless `is_neighbor`, those of its unassigned neighbors.
    fn add_hint_weights(&self, id: Var, is_neighbor: bool, weights: &mut [f32; MAX_REGISTER_COUNT]) {
        let (scale, max_hints) =
            if is_neighbor { (HINT_DECAY, MAX_NEIGHBOR_HINTS) } else { (1.0, usize::MAX) };
        for &(hint, weight) in self.bundles[id].hints.iter().take(max_hints) {
            match hint {
                Hint::Register(register) => weights[register.to_index()] += weight * scale,
                Hint::SameAs(neighbor) => match self.locations[neighbor] {
                    Some(Location::Register(register)) => weights[register.to_index()] += weight * scale,
                    _ if !is_neighbor && !self.bundles[neighbor].needs_slot => {
                        self.add_hint_weights(neighbor, true, weights)
                    }
                    _ => {}
                },
            }
        }
    }

    /// The register whose interfering bundles have the lowest maximum spill weight, if that is below the bundle `id`'s.
    fn find_eviction_candidate(&self, id: Var) -> Option<R> {
        let compute_cost = |register: R| {
            let mut interfering =
                self.occupancy[register.to_index()].list_overlapping(&self.bundles[id].ranges);
            interfering.try_fold(0.0f32, |cost, occupant| {
                Some(cost.max(self.spill_weights[occupant?])).filter(|&cost| cost < self.spill_weights[id])
            })
        };
        let costs =
            self.get_candidates(id).iter().filter_map(|&register| Some((compute_cost(register)?, register)));
        costs.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, register)| register)
    }

    /// Assigns `register` to the bundle `id`, and returns the bundles that this evicts.
    fn assign_register(&mut self, register: R, id: Var) -> Vec<Var> {
        let intervals = &mut self.occupancy[register.to_index()];
        let ranges = &self.bundles[id].ranges;
        let mut evicted: Vec<Var> = intervals.list_overlapping(ranges).flatten().collect();
        evicted.retain(|&occupant| self.locations[occupant].take().is_some());
        for &range in evicted.iter().flat_map(|&occupant| &self.bundles[occupant].ranges) {
            intervals.remove(range);
        }
        ranges.iter().for_each(|&range| intervals.insert(range, Some(id)));
        self.locations[id] = Some(Location::Register(register));
        evicted
    }

    /// Assigns slots to the spilled bundles by linear scan: a slot is reused after the last use of its bundle.
    fn assign_slots(&mut self) {
        let compute_bounds = |bundle: &LiveBundle<R>| {
            let points = bundle.ranges.iter().flat_map(|range| [range.first, range.last]);
            (points.clone().min(), points.max())
        };
        let spilled = self
            .bundles
            .iter_enumerated()
            .filter(|(id, bundle)| bundle.is_read && self.locations[*id].is_none());
        let mut intervals: Vec<_> = spilled.map(|(id, bundle)| (compute_bounds(bundle), id)).collect();
        intervals.sort();
        // Every slot so far, with the end point of its latest bundle.
        let mut active = BinaryHeap::new();
        for ((first, last), id) in intervals {
            let slot = match active.peek() {
                Some(&Reverse((end, slot))) if end < first => {
                    active.pop();
                    slot
                }
                _ => active.len() as u32,
            };
            active.push(Reverse((last, slot)));
            self.locations[id] = Some(Location::Slot(slot));
        }
    }
}
