//! Live-range splitting: divides a variable's live range, so that each segment can have its own location.
//!
//! ```text
//!     r = f(n - 1)               saved = n;  r = f(n - 1);  n = saved
//!     use n, n           =>      use n, n
//! ```
//!
//! Ranges are split around calls, at loop preheaders and at the prologue. A split is an ordinary copy, placed by block
//! frequency and dominance. SSA reconstruction then renames each segment.

use super::analyses::{AllocationAnalyses, InstructionLocation, is_call};
use super::shrink_wrap::compute_frame_states;
use crate::compiler::codegen::frame::FrameState;
use crate::compiler::ir::{
    Block, BlockId, Function, Instruction, Op, Operand, PreparedLoops, Substitution, Var, ssa,
};
use oxc_index::{IndexVec, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

/// A variable that is live across more calls than this is not split, which keeps the running time linear.
const MAX_CROSSED_CALLS: usize = 64;
/// Frequencies have rounding errors, so a sum counts as less than another only below this fraction of it.
const FREQUENCY_TOLERANCE: f32 = 0.99;
/// The value of [`Insertion::before`] that appends to a block.
const END_OF_BLOCK: usize = usize::MAX;

/// Splits the variables for which a slot is no more expensive than a callee-saved register. That register costs a save
/// and a restore, so it is profitable only across more than one executed call. Returns whether `function` changed.
pub fn split_before_assignment(
    function: &mut Function,
    analyses: &AllocationAnalyses,
    has_callee_saved: bool,
    slot_variables: &mut FxHashSet<Var>,
) -> bool {
    let mut splitter = Splitter::new(function, analyses);
    for var in function.variables.indices() {
        let calls = analyses.list_crossed_calls(var).take(MAX_CROSSED_CALLS);
        if !has_callee_saved || calls.map(|call| analyses.frequency[call.block]).sum::<f32>() <= 1.0 {
            splitter.split_around_calls(function, var, slot_variables);
        }
    }
    if has_callee_saved {
        splitter.split_parameters_at_prologue(function);
    }
    splitter.apply_insertions(function, slot_variables)
}

/// Splits each of `spilled`, so that a segment may be assigned a register. Returns whether `function` changed.
pub fn split_spilled_variables(
    function: &mut Function,
    analyses: &AllocationAnalyses,
    spilled: Vec<Var>,
    slot_variables: &mut FxHashSet<Var>,
) -> bool {
    if spilled.is_empty() {
        return false;
    }
    let mut splitter = Splitter::new(function, analyses);
    let unsplit: FxHashSet<Var> = spilled
        .into_iter()
        .filter(|&var| !splitter.split_around_calls(function, var, slot_variables))
        .collect();
    splitter.split_at_loops(function, &unsplit);
    splitter.apply_insertions(function, slot_variables)
}

struct Splitter<'a> {
    analyses: &'a AllocationAnalyses,
    defining_blocks: IndexVec<Var, BlockId>,
    insertions: Vec<Insertion>,
}

/// A `copy` to insert into `block`, before the instruction at index `before`.
struct Insertion {
    block: BlockId,
    before: usize,
    /// At the same index, reloads precede saves, because a save may read the result of a reload.
    is_save: bool,
    copy: Instruction,
}

impl<'a> Splitter<'a> {
    fn new(function: &Function, analyses: &'a AllocationAnalyses) -> Splitter<'a> {
        Splitter { analyses, defining_blocks: function.compute_defining_blocks(), insertions: Vec::new() }
    }

    fn add_save(&mut self, block: BlockId, before: usize, copy: Instruction) {
        self.insertions.push(Insertion { block, before, is_save: true, copy });
    }

    fn add_reload(&mut self, block: BlockId, before: usize, copy: Instruction) {
        self.insertions.push(Insertion { block, before, is_save: false, copy });
    }

    /// Saves `var` before the calls that it crosses, and reloads it after each. Returns whether it was split.
    fn split_around_calls(
        &mut self,
        function: &mut Function,
        var: Var,
        slot_variables: &mut FxHashSet<Var>,
    ) -> bool {
        let calls: Vec<_> = self.analyses.list_crossed_calls(var).take(MAX_CROSSED_CALLS + 1).collect();
        if calls.is_empty() || calls.len() > MAX_CROSSED_CALLS {
            return false;
        }
        let mut saves = FxHashMap::<BlockId, Var>::default();
        for (call, block) in calls.iter().zip(self.choose_save_blocks(var, &calls)) {
            let origin = function.blocks[call.block].instructions[call.index].origin;
            let saved = *saves.entry(block).or_insert_with(|| {
                let saved = function.clone_variable(var);
                let first_call = calls.iter().find(|call| call.block == block);
                let before = first_call.map_or(END_OF_BLOCK, |call| call.index);
                self.add_save(block, before, Instruction::new_copy(var, saved, origin));
                slot_variables.insert(saved);
                saved
            });
            self.add_reload(call.block, call.index + 1, Instruction::new_copy(saved, var, origin));
        }
        true
    }

    /// For each of `calls`, the block that saves `var`. That is their common dominator, unless lazy saves, one on each
    /// path that reaches a call, execute less often. A path without a call then saves nothing.
    fn choose_save_blocks(&self, var: Var, calls: &[InstructionLocation]) -> Vec<BlockId> {
        let AllocationAnalyses { loop_analyses, frequency, .. } = self.analyses;
        let PreparedLoops { dominators, loops, preheaders, .. } = loop_analyses;
        let hoist_save = |block: BlockId| {
            let invariant_loops = loops
                .iter_enclosing_loops(block)
                .take_while(|&loop_id| !loops.contains(loop_id, self.defining_blocks[var]));
            let candidates = [block].into_iter().chain(invariant_loops.map(|loop_id| preheaders[loop_id]));
            candidates.min_by(|&left, &right| frequency[left].total_cmp(&frequency[right])).unwrap_or(block)
        };
        let common_block = hoist_save(
            calls
                .iter()
                .fold(calls[0].block, |block, call| dominators.find_common_dominator(block, call.block)),
        );

        let mut lazy_blocks = Vec::<BlockId>::new();
        let mut save_blocks = Vec::new();
        for call in calls {
            let dominating =
                lazy_blocks.iter().copied().find(|&block| dominators.dominates(block, call.block));
            let block = dominating.unwrap_or_else(|| hoist_save(call.block));
            if dominating.is_none() {
                lazy_blocks.push(block);
            }
            save_blocks.push(block);
        }
        let lazy_cost: f32 = lazy_blocks.iter().map(|&block| frequency[block]).sum();
        if lazy_cost < FREQUENCY_TOLERANCE * frequency[common_block] {
            save_blocks
        } else {
            vec![common_block; calls.len()]
        }
    }

    /// In the preheader of each innermost loop without calls, copies the loop-invariant `variables` that it uses.
    fn split_at_loops(&mut self, function: &mut Function, variables: &FxHashSet<Var>) {
        let PreparedLoops { cfg, loops, preheaders, .. } = &self.analyses.loop_analyses;
        let has_calls =
            loops.summarize_blocks(|block| function.blocks[block].instructions.iter().any(is_call));
        let mut segments = FxHashMap::default();
        for &id in &cfg.reverse_postorder {
            let Some(loop_id) =
                loops.innermost[id].filter(|&loop_id| loops.is_innermost(loop_id) && !has_calls[loop_id])
            else {
                continue;
            };
            let Block { instructions, terminator, origin, .. } = &mut function.blocks[id];
            let operands = instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
            for operand in operands.chain(&mut terminator.operands) {
                if let Some(var) = operand.as_var()
                    && variables.contains(&var)
                    && !loops.contains(loop_id, self.defining_blocks[var])
                    && self.defining_blocks[var] != preheaders[loop_id]
                {
                    *operand = Operand::Var(*segments.entry((var, loop_id)).or_insert_with(|| {
                        let segment = function.variables.push(function.variables[var].clone());
                        self.add_save(
                            preheaders[loop_id],
                            END_OF_BLOCK,
                            Instruction::new_copy(var, segment, *origin),
                        );
                        segment
                    }));
                }
            }
        }
    }

    /// Copies the parameters in each block where calls will require the prologue. Before that block they can stay in
    /// their argument registers, so an early return needs no frame.
    fn split_parameters_at_prologue(&mut self, function: &Function) {
        let cfg = &self.analyses.loop_analyses.cfg;
        let mut needs_frame = index_vec![false; function.blocks.len()];
        self.analyses.calls.iter().for_each(|call| needs_frame[call.block] = true);
        let states = compute_frame_states(function, cfg, needs_frame);
        for &id in cfg.reverse_postorder[1..].iter().filter(|&&id| states[id] == FrameState::Prologue) {
            for &parameter in &function.parameters {
                self.add_reload(id, 0, Instruction::new_copy(parameter, parameter, function.origin));
            }
        }
    }

    /// Inserts the copies into `function` and reconstructs SSA form. Returns whether any copy was inserted.
    fn apply_insertions(mut self, function: &mut Function, slot_variables: &FxHashSet<Var>) -> bool {
        if self.insertions.is_empty() {
            return false;
        }
        self.insertions.sort_by_key(|insertion| (insertion.block, insertion.before, insertion.is_save));
        for block_insertions in self.insertions.chunk_by(|left, right| left.block == right.block) {
            let instructions = &mut function.blocks[block_insertions[0].block].instructions;
            let mut original = std::mem::take(instructions).into_iter().enumerate().peekable();
            for Insertion { before, copy, .. } in block_insertions {
                while let Some((_, instruction)) = original.next_if(|(index, _)| index < before) {
                    instructions.push(instruction);
                }
                instructions.push(copy.clone());
            }
            instructions.extend(original.map(|(_, instruction)| instruction));
        }
        ssa::construct_ssa(function);
        ssa::remove_unused_definitions(function, |instruction| instruction.op == Op::Copy);
        self.fold_reloads(function, slot_variables);
        true
    }

    /// Replaces a reloaded variable with its slot, if it has one use and that executes no more often than the reload.
    fn fold_reloads(&self, function: &mut Function, slot_variables: &FxHashSet<Var>) {
        let use_counts = function.count_uses();
        let mut use_frequency: IndexVec<Var, f32> = index_vec![0.0; function.variables.len()];
        function.iter_uses().for_each(|(var, block)| use_frequency[var] = self.analyses.frequency[block]);
        let mut substitution = Substitution::new(function);
        for &id in &function.order {
            for copy in
                function.blocks[id].instructions.iter().filter(|instruction| instruction.op == Op::Copy)
            {
                let reloaded = copy.result.expect("a copy has a result");
                let is_reload = copy.operands[0].as_var().is_some_and(|var| slot_variables.contains(&var));
                if is_reload
                    && !slot_variables.contains(&reloaded)
                    && use_counts[reloaded] == 1
                    && use_frequency[reloaded] <= self.analyses.frequency[id]
                {
                    substitution.insert(reloaded, copy.operands[0]);
                }
            }
        }
        substitution.apply_to_function(function);
    }
}
