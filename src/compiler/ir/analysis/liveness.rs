//! Liveness analysis: the ranges of program points at which each variable holds a value that may still be used.
//!
//! From each use, it traverses the graph backward until it reaches a definition, skipping whole single-entry regions
//! where it can. It does not require SSA. A phi uses its inputs at the end of each predecessor, and defines its result
//! at the start of its block.

use super::ControlFlowGraph;
use super::single_entry_regions::SingleEntryRegions;
use crate::compiler::ir::{BlockId, Function, Var};
use oxc_index::{IndexVec, index_vec};
use smallvec::SmallVec;

/// A point in the function's layout. Each instruction index has three: use, clobber and definition, in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ProgramPoint(pub u32);

impl ProgramPoint {
    pub fn from_use(index: u32) -> ProgramPoint {
        ProgramPoint(3 * index)
    }

    /// A variable that is live here must survive the registers that the instruction clobbers.
    pub fn from_clobber(index: u32) -> ProgramPoint {
        ProgramPoint(3 * index + 1)
    }

    pub fn from_definition(index: u32) -> ProgramPoint {
        ProgramPoint(3 * index + 2)
    }

    pub fn to_instruction_index(self) -> u32 {
        self.0 / 3
    }
}

/// An inclusive range of program points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveRange {
    pub first: ProgramPoint,
    pub last: ProgramPoint,
}

pub struct Liveness {
    /// The live ranges of each variable, sorted and disjoint.
    pub ranges: IndexVec<Var, SmallVec<LiveRange, 1>>,
    /// The instruction indices of each block's label and terminator.
    pub block_bounds: IndexVec<BlockId, (u32, u32)>,
}

#[derive(Clone, Copy)]
struct Occurrence {
    var: Var,
    point: ProgramPoint,
    block: BlockId,
    is_definition: bool,
}

impl Liveness {
    pub fn new(function: &Function, cfg: &ControlFlowGraph) -> Liveness {
        let mut block_bounds = index_vec![(0, 0); function.blocks.len()];
        for (block, label) in function.iter_label_indices() {
            block_bounds[block] = (label, label + function.blocks[block].count_locations() - 1);
        }
        let mut range_builder = LiveRangeBuilder {
            cfg,
            block_bounds: &block_bounds,
            regions: SingleEntryRegions::new(&function.order, cfg),
            definitions: Vec::new(),
            live_out: index_vec![None; block_bounds.len()],
            worklist: Vec::new(),
        };
        let mut ranges = index_vec![SmallVec::new(); function.variables.len()];
        for occurrences in
            collect_occurrences(function, &block_bounds).chunk_by(|left, right| left.var == right.var)
        {
            ranges[occurrences[0].var] = range_builder.compute_ranges(occurrences);
        }
        Liveness { ranges, block_bounds }
    }
}

/// Returns the definitions and uses in `function`, sorted by variable and then by program point.
fn collect_occurrences(function: &Function, block_bounds: &IndexVec<BlockId, (u32, u32)>) -> Vec<Occurrence> {
    let mut occurrences = Vec::new();
    let mut add_occurrence = |var: Option<Var>, point, block, is_definition| {
        occurrences.extend(var.map(|var| Occurrence { var, point, block, is_definition }))
    };
    for &parameter in &function.parameters {
        add_occurrence(Some(parameter), ProgramPoint::from_definition(0), function.get_entry_block(), true);
    }
    for &id in &function.order {
        let block = &function.blocks[id];
        let (label, last) = block_bounds[id];
        for phi in &block.phis {
            add_occurrence(Some(phi.result), ProgramPoint::from_use(label), id, true);
            for &(predecessor, input) in &phi.inputs {
                add_occurrence(
                    input.as_var(),
                    ProgramPoint::from_definition(block_bounds[predecessor].1),
                    predecessor,
                    false,
                );
            }
        }
        for (instruction, index) in block.instructions.iter().zip(label + 1 + block.phis.len() as u32..) {
            for operand in &instruction.operands {
                add_occurrence(operand.as_var(), ProgramPoint::from_use(index), id, false);
            }
            add_occurrence(instruction.result, ProgramPoint::from_definition(index), id, true);
        }
        for operand in &block.terminator.operands {
            add_occurrence(operand.as_var(), ProgramPoint::from_use(last), id, false);
        }
    }
    occurrences.sort_unstable_by_key(|occurrence| (occurrence.var, occurrence.point));
    occurrences
}

struct LiveRangeBuilder<'a> {
    cfg: &'a ControlFlowGraph,
    block_bounds: &'a IndexVec<BlockId, (u32, u32)>,
    regions: SingleEntryRegions,
    /// The definition points of the current variable, in ascending order.
    definitions: Vec<ProgramPoint>,
    /// The last variable that was found live out of each block, so it needs no clearing between variables.
    live_out: IndexVec<BlockId, Option<Var>>,
    worklist: Vec<BlockId>,
}

impl LiveRangeBuilder<'_> {
    fn compute_ranges(&mut self, occurrences: &[Occurrence]) -> SmallVec<LiveRange, 1> {
        let var = occurrences[0].var;
        let mut ranges = SmallVec::<LiveRange, 1>::new();
        self.definitions.clear();
        for occurrence in occurrences {
            if occurrence.is_definition {
                self.definitions.push(occurrence.point);
                ranges.push(LiveRange { first: occurrence.point, last: occurrence.point });
                continue;
            }
            let range = self.extend_range_backward(var, occurrence.block, occurrence.point);
            match ranges.last_mut() {
                Some(previous) if previous.first == range.first => *previous = range,
                _ => ranges.push(range),
            }
        }
        while let Some(block) = self.worklist.pop() {
            if self.live_out[block].replace(var) != Some(var) {
                let range = self.extend_range_backward(
                    var,
                    block,
                    ProgramPoint::from_definition(self.block_bounds[block].1),
                );
                match ranges.last_mut() {
                    Some(after) if after.first.0 == range.last.0 + 1 => after.first = range.first,
                    _ => ranges.push(range),
                }
            }
        }
        ranges.sort_unstable_by_key(|range| range.first);
        ranges.dedup_by(|next, kept| {
            let is_adjacent = next.first.0 <= kept.last.0 + 1;
            if is_adjacent {
                kept.last = kept.last.max(next.last);
            }
            is_adjacent
        });
        ranges.shrink_to_fit();
        ranges
    }

    /// The range that ends at `last` and starts at the latest definition in `block` or, without one, at the entry of
    /// the preceding regions that have none either.
    fn extend_range_backward(&mut self, var: Var, block: BlockId, last: ProgramPoint) -> LiveRange {
        let get_start_point = |block: BlockId| ProgramPoint::from_use(self.block_bounds[block].0);
        let last_definition =
            self.definitions[..self.definitions.partition_point(|&point| point <= last)].last().copied();
        if let Some(first) = last_definition.filter(|&point| point >= get_start_point(block)) {
            return LiveRange { first, last };
        }
        let region_entry = self.regions.skip_regions(block, |region_entry| {
            last_definition.is_none_or(|point| point < get_start_point(region_entry))
        });
        // The last predecessor is popped first, so that consecutive ranges tend to be adjacent and merge.
        let predecessors = self.cfg.predecessors[region_entry].iter();
        self.worklist.extend(predecessors.filter(|&&predecessor| self.live_out[predecessor] != Some(var)));
        LiveRange { first: get_start_point(region_entry), last }
    }
}
