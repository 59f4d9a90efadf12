//! Coalescing: merges the variables that a phi connects into one bundle, unless their live ranges interfere.
//!
//! This is aggressive coalescing with union-find, in descending order of edge frequency. Each bundle also gets a use
//! weight, which estimates the cost of spilling it, and hints: the registers in which it would save a move.

use super::analyses::AllocationAnalyses;
use super::interval_map::IntervalMap;
use crate::compiler::codegen::machine_description::{CallRegisters, MachineDescription, MachineRegister};
use crate::compiler::ir::analysis::{LiveRange, find_representative};
use crate::compiler::ir::{Block, BlockId, Function, Instruction, Op, Operand, TerminatorKind, Var};
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub struct LiveBundles<R> {
    /// For each variable, the variable that represents its bundle.
    pub representatives: IndexVec<Var, Var>,
    /// The entry of a variable that is not a representative is empty.
    pub by_representative: IndexVec<Var, LiveBundle<R>>,
}

/// Disjoint live ranges that are assigned one location.
pub struct LiveBundle<R> {
    pub ranges: SmallVec<LiveRange, 1>,
    pub is_read: bool,
    pub needs_slot: bool,
    /// The sum of the frequencies of the bundle's definitions and uses.
    pub use_weight: f32,
    /// Each hint, with the frequency of the move that it saves.
    pub hints: SmallVec<(Hint<R>, f32), 2>,
}

#[derive(Clone, Copy)]
pub enum Hint<R> {
    Register(R),
    /// The register of the bundle with this representative.
    SameAs(Var),
}

impl<R: MachineRegister> LiveBundles<R> {
    /// Each of `slot_variables` stays in a bundle of its own, which needs a slot.
    pub fn new(
        function: &Function,
        analyses: &AllocationAnalyses,
        machine: &MachineDescription<R>,
        slot_variables: &FxHashSet<Var>,
    ) -> Self {
        let singletons = analyses.liveness.ranges.iter_enumerated().map(|(var, ranges)| LiveBundle {
            ranges: ranges.clone(),
            is_read: false,
            needs_slot: slot_variables.contains(&var),
            use_weight: 0.0,
            hints: SmallVec::new(),
        });
        let representatives = function.variables.indices().collect();
        let mut bundles = LiveBundles { representatives, by_representative: singletons.collect() };
        bundles.coalesce_phis(function, analyses);
        function.iter_uses().for_each(|(var, _)| bundles.get_bundle_mut(var).is_read = true);
        for (&parameter, &register) in function.parameters.iter().zip(machine.parameters) {
            bundles.add_register_hint(parameter.into(), register, 1.0);
        }
        for &id in &function.order {
            bundles.add_block_weights(&function.blocks[id], id, analyses, machine);
        }
        bundles
    }

    /// The most frequent edges are coalesced first, because one merge can prevent another.
    fn coalesce_phis(&mut self, function: &Function, analyses: &AllocationAnalyses) {
        let mut edges = Vec::new();
        for block in function.iter_blocks() {
            for phi in &block.phis {
                for &(predecessor, input) in &phi.inputs {
                    if let Some(input) = input.as_var()
                        && function.blocks[predecessor].is_cold == block.is_cold
                    {
                        edges.push((analyses.frequency[predecessor], phi.result, input));
                    }
                }
            }
        }
        edges.sort_by(|left, right| right.0.total_cmp(&left.0));

        let LiveBundles { representatives, by_representative: bundles } = self;
        let mut interval_maps = FxHashMap::<Var, IntervalMap<()>>::default();
        for (_, result, input) in edges {
            let mut pair = [result, input].map(|var| find_representative(representatives, var));
            pair.sort_by_key(|&representative| bundles[representative].ranges.len());
            let [smaller, larger] = pair;
            if smaller == larger || bundles[smaller].needs_slot || bundles[larger].needs_slot {
                continue;
            }
            let intervals = interval_maps.entry(larger).or_insert_with(|| {
                let mut intervals = IntervalMap::default();
                bundles[larger].ranges.iter().for_each(|&range| intervals.insert(range, ()));
                intervals
            });
            if intervals.is_free(&bundles[smaller].ranges) {
                let ranges = std::mem::take(&mut bundles[smaller].ranges);
                ranges.iter().for_each(|&range| intervals.insert(range, ()));
                bundles[larger].ranges.extend(ranges);
                representatives[smaller] = larger;
            }
        }
        for var in function.variables.indices() {
            representatives[var] = find_representative(representatives, var);
        }
    }

    /// Adds the use weights and the hints that arise from `block`, whose identifier is `id`.
    fn add_block_weights(
        &mut self,
        block: &Block,
        id: BlockId,
        analyses: &AllocationAnalyses,
        machine: &MachineDescription<R>,
    ) {
        for phi in &block.phis {
            for &(predecessor, input) in &phi.inputs {
                self.add_copy_hint(input, phi.result, analyses.frequency[predecessor]);
            }
        }
        let frequency = analyses.frequency[id];
        for instruction in &block.instructions {
            let operands = &instruction.operands[..];
            // Only the error path reads a check's operands after the second, so spilling them costs nothing.
            let hot_operands = if let Op::Check(..) = instruction.op { &operands[..2] } else { operands };
            for var in hot_operands.iter().filter_map(|operand| operand.as_var()).chain(instruction.result) {
                self.get_bundle_mut(var).use_weight += frequency;
            }
            self.add_instruction_hints(instruction, frequency, machine);
        }
        for var in block.terminator.operands.iter().filter_map(|operand| operand.as_var()) {
            self.get_bundle_mut(var).use_weight += frequency;
        }
        match (block.terminator.kind, &block.terminator.operands[..]) {
            (TerminatorKind::Return, &[value]) => {
                self.add_register_hint(value, machine.return_value, frequency)
            }
            (TerminatorKind::TailCall(callee), operands) => {
                self.add_argument_hints(&(machine.get_call_registers)(callee), operands, frequency)
            }
            _ => {}
        }
    }

    fn add_instruction_hints(
        &mut self,
        instruction: &Instruction,
        frequency: f32,
        machine: &MachineDescription<R>,
    ) {
        let operands = &instruction.operands[..];
        if let Op::Call(callee) = instruction.op {
            let registers = (machine.get_call_registers)(callee);
            self.add_argument_hints(&registers, operands, frequency);
            if let Some(result) = instruction.result {
                self.add_register_hint(result.into(), registers.result, frequency);
            }
        } else if let Some(result) = instruction.result {
            let constraints = (machine.get_constraints)(instruction.op);
            if let Some(register) = constraints.fixed_first_operand {
                self.add_register_hint(operands[0], register, frequency);
            }
            if let Some(register) = constraints.fixed_result {
                self.add_register_hint(result.into(), register, frequency);
            }
            for &index in constraints.tied_operands {
                self.add_copy_hint(operands[index], result, frequency * constraints.tie_weight);
            }
        }
    }

    fn add_argument_hints(&mut self, registers: &CallRegisters<R>, operands: &[Operand], frequency: f32) {
        let arguments = &operands[usize::from(registers.target.is_some())..];
        for (&argument, &register) in arguments.iter().zip(registers.arguments) {
            self.add_register_hint(argument, register, frequency);
        }
        if let Some(register) = registers.target {
            self.add_register_hint(operands[0], register, frequency);
        }
    }

    fn add_register_hint(&mut self, operand: Operand, register: R, weight: f32) {
        if let Some(var) = operand.as_var() {
            self.get_bundle_mut(var).hints.push((Hint::Register(register), weight));
        }
    }

    /// Hints that the bundles of `operand` and `result` should share a register.
    fn add_copy_hint(&mut self, operand: Operand, result: Var, weight: f32) {
        let result = self.representatives[result];
        if let Some(source) = operand.as_var().map(|var| self.representatives[var])
            && source != result
        {
            self.by_representative[source].hints.push((Hint::SameAs(result), weight));
            self.by_representative[result].hints.push((Hint::SameAs(source), weight));
        }
    }

    fn get_bundle_mut(&mut self, var: Var) -> &mut LiveBundle<R> {
        &mut self.by_representative[self.representatives[var]]
    }
}
