//! The analyses that the allocator's phases share. They are recomputed whenever splitting changes the function.

use crate::compiler::ir::analysis::{Liveness, ProgramPoint, estimate_frequencies};
use crate::compiler::ir::{BlockId, Function, Instruction, Op, PreparedLoops, Var};
use oxc_index::IndexVec;

pub struct AllocationAnalyses {
    pub loop_analyses: PreparedLoops,
    /// The estimated number of executions of each block, for one execution of the function.
    pub frequency: IndexVec<BlockId, f32>,
    pub liveness: Liveness,
    /// Sorted by `linear_index`.
    pub calls: Vec<InstructionLocation>,
}

#[derive(Clone, Copy)]
pub struct InstructionLocation {
    /// The instruction's index in the whole function, as liveness analysis numbers it.
    pub linear_index: u32,
    pub block: BlockId,
    /// The instruction's index among the instructions of `block`.
    pub index: usize,
}

impl AllocationAnalyses {
    /// Also inserts any missing loop preheaders into `function`.
    pub fn new(function: &mut Function) -> AllocationAnalyses {
        let loop_analyses = function.prepare_loops();
        let frequency = estimate_frequencies(function, &loop_analyses.cfg, &loop_analyses.loops);
        let liveness = Liveness::new(function, &loop_analyses.cfg);
        let calls = enumerate_instructions(function).filter(|(_, instruction)| is_call(instruction));
        let calls = calls.map(|(location, _)| location).collect();
        AllocationAnalyses { loop_analyses, frequency, liveness, calls }
    }

    /// The calls across which `var` is live.
    pub fn list_crossed_calls(&self, var: Var) -> impl Iterator<Item = InstructionLocation> {
        let get_point = |call: &InstructionLocation| ProgramPoint::from_clobber(call.linear_index);
        self.liveness.ranges[var].iter().flat_map(move |range| {
            let later_calls = &self.calls[self.calls.partition_point(|call| get_point(call) < range.first)..];
            later_calls.iter().copied().take_while(move |call| get_point(call) <= range.last)
        })
    }
}

pub fn is_call(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Call(_))
}

/// Every instruction of `function` with its location, in block order.
pub fn enumerate_instructions(
    function: &Function,
) -> impl Iterator<Item = (InstructionLocation, &Instruction)> {
    function.iter_label_indices().flat_map(|(id, label_index)| {
        let block = &function.blocks[id];
        let first_index = label_index + 1 + block.phis.len() as u32;
        block.instructions.iter().enumerate().map(move |(index, instruction)| {
            (InstructionLocation { linear_index: first_index + index as u32, block: id, index }, instruction)
        })
    })
}
