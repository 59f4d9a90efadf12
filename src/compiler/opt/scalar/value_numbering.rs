//! Global value numbering (GVN, `numbering`): eliminates common subexpressions, redundant loads, and checks and
//! branches whose condition is already known.
//!
//! ```text
//!     t = a * b;  m[i] = t             t = a * b;  m[i] = t
//!     u = b * a;  v = m[i]      =>     print t + t
//!     print u + v
//! ```
//!
//! Requires SSA, in which equal operands always have equal values.
//!
//! Algorithm: dominator-based value numbering. A preorder walk of the dominator tree hashes each expression, and
//! reuses an equal one from a dominating block. Each alias class has a version, which every write to it increments,
//! and two loads are equal only if they read the same version. A store makes its value available to later loads.

use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, Loops};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub fn number_values(function: &mut Function, context: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let loop_writes = loops.summarize_blocks(|block| context.compute_block_writes(&function.blocks[block]));
    let mut exit_versions: IndexVec<BlockId, Option<Rc<MemoryVersions>>> =
        function.blocks.iter().map(|_| None).collect();
    let mut table = ValueTable {
        context,
        dominators: &dominators,
        available: FxHashMap::default(),
        substitution: Substitution::new(function),
        block: function.get_entry_block(),
        versions: Rc::new([0; AliasSet::CAPACITY]),
        last_version: 0,
    };

    let mut folded_branches = Vec::new();
    for &id in &dominators.preorder {
        table.block = id;
        let forward_predecessors =
            cfg.predecessors[id].iter().filter(|&&from| !dominators.dominates(id, from));
        table.merge_versions(forward_predecessors.map(|&from| exit_versions[from].as_ref()));
        table.invalidate_memory(
            loops.find_loop_with_header(id).map_or(AliasSet::NONE, |loop_id| loop_writes[loop_id]),
        );
        if let Some(from) = cfg.get_single_predecessor(id)
            && let Some(edge_condition) = function.blocks[from].terminator.get_edge_condition(id)
        {
            table.assume_condition(edge_condition, &function.blocks[from].terminator.operands);
        }

        let block = &mut function.blocks[id];
        block.instructions.retain_mut(|instruction| table.visit_instruction(instruction));
        table.substitution.apply_to_operands(&mut block.terminator.operands);
        if let TerminatorKind::Branch(condition, _) = block.terminator.kind {
            folded_branches.extend(
                table.evaluate_condition(condition, &block.terminator.operands).map(|outcome| (id, outcome)),
            );
        }
        exit_versions[id] = Some(table.versions.clone());
    }
    table.substitution.apply_to_function(function);
    folded_branches.into_iter().for_each(|(block, outcome)| function.fold_branch(block, outcome));
    function.remove_unreachable_blocks();
}

type MemoryVersions = [u32; AliasSet::CAPACITY];

/// An operation, its operands, and the version of the alias class that it reads.
#[derive(PartialEq, Eq, Hash)]
struct ExpressionKey(Op, Operands, u32);

struct ValueTable<'a> {
    context: &'a PassContext<'a>,
    dominators: &'a Dominators,
    /// The value of each available expression, and the block that computed it.
    available: FxHashMap<ExpressionKey, (Operand, BlockId)>,
    substitution: Substitution,
    block: BlockId,
    versions: Rc<MemoryVersions>,
    last_version: u32,
}

impl ValueTable<'_> {
    /// Records or reuses the value of `instruction`. Returns `false` if it is a redundant check, which the caller
    /// deletes.
    fn visit_instruction(&mut self, instruction: &mut Instruction) -> bool {
        self.substitution.apply_to_operands(&mut instruction.operands);
        let effects = instruction.get_effects_with_callees(self.context.callee_writes);
        self.invalidate_memory(effects.writes);
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.result) {
            (Op::Check(condition, _), _) if self.evaluate_condition(condition, operands) == Some(true) => {
                return false;
            }
            (Op::Check(condition, _), _) => self.assume_condition(condition, operands),
            (Op::Store(access), _) => {
                let (value, address) = operands.split_last().expect("a store has a value");
                self.record_memory_contents(access, address, *value);
            }
            (Op::StoreGlobal(global), _) => {
                self.record_value(self.build_key(Op::LoadGlobal(global), &[], effects.writes), operands[0]);
            }
            (Op::Call(Callee::Runtime(RuntimeFunction::ArrayCreate)), Some(array)) => {
                self.record_memory_contents(MemoryAccess::LENGTH, &[array.into()], operands[0]);
            }
            (Op::Allocate(kind), Some(object)) => {
                for (index, &word) in operands.iter().enumerate() {
                    self.record_memory_contents(
                        MemoryAccess::from_object_word(kind, index),
                        &[object.into()],
                        word,
                    );
                }
            }
            (op, Some(result)) if !effects.has_side_effects => {
                let key = self.build_key(op, operands, effects.reads);
                let known_outcome = match op {
                    Op::Compare(condition) => self.evaluate_condition(condition, operands).map(Operand::Bool),
                    _ => None,
                };
                match known_outcome.or_else(|| self.find_available_value(&key)) {
                    Some(available_value) => self.substitution.insert(result, available_value),
                    None => self.record_value(key, result.into()),
                }
            }
            _ => {}
        }
        true
    }

    /// Sorts the operands of a commutative operation or a comparison, so that `a * b` and `b * a` have one key.
    fn build_key(&self, op: Op, operands: &[Operand], reads: AliasSet) -> ExpressionKey {
        let version = reads.iter_indices().next().map_or(0, |class_index| self.versions[class_index]);
        match (op, operands) {
            (Op::Binary(binary), &[Operand::Var(left), Operand::Var(right)])
                if binary.is_commutative() && left > right =>
            {
                ExpressionKey(op, [right.into(), left.into()].into(), version)
            }
            (Op::Compare(condition), &[Operand::Var(left), Operand::Var(right), ..])
                if left > right
                    && let Some(swapped) = condition.swap_operands() =>
            {
                ExpressionKey(Op::Compare(swapped), [right.into(), left.into()].into(), version)
            }
            _ => ExpressionKey(op, operands.into(), version),
        }
    }

    fn build_condition_key(&self, condition: Condition, operands: &[Operand]) -> ExpressionKey {
        self.build_key(Op::Compare(condition), &operands[..2], AliasSet::NONE)
    }

    fn record_value(&mut self, key: ExpressionKey, value: Operand) {
        self.available.insert(key, (value, self.block));
    }

    /// Records that a load from `address` yields `value` until the next write to its alias class.
    fn record_memory_contents(&mut self, access: MemoryAccess, address: &[Operand], value: Operand) {
        let reads =
            if access.class.is_immutable() { AliasSet::NONE } else { AliasSet::from_class(access.class) };
        self.record_value(self.build_key(Op::Load(access), address, reads), value);
    }

    fn find_available_value(&self, key: &ExpressionKey) -> Option<Operand> {
        self.available
            .get(key)
            .filter(|(_, from)| self.dominators.dominates(*from, self.block))
            .map(|(value, _)| *value)
    }

    fn assume_condition(&mut self, condition: Condition, operands: &[Operand]) {
        if self.evaluate_condition(condition, operands).is_none() {
            self.record_value(self.build_condition_key(condition, operands), Operand::Bool(true));
        }
    }

    fn evaluate_condition(&self, condition: Condition, operands: &[Operand]) -> Option<bool> {
        let is_known = |condition| {
            self.find_available_value(&self.build_condition_key(condition, operands))
                == Some(Operand::Bool(true))
        };
        if is_known(condition) { Some(true) } else { is_known(condition.negate()).then_some(false) }
    }

    fn invalidate_memory(&mut self, memory: AliasSet) {
        self.last_version += 1;
        memory
            .iter_indices()
            .for_each(|class_index| Rc::make_mut(&mut self.versions)[class_index] = self.last_version);
    }

    /// Keeps the version of an alias class only if all `incoming_versions` agree on it. `None` is a predecessor that
    /// has not been visited yet, which invalidates all of memory.
    fn merge_versions<'v>(
        &mut self,
        incoming_versions: impl Iterator<Item = Option<&'v Rc<MemoryVersions>>>,
    ) {
        self.last_version += 1;
        for (index, predecessor_versions) in incoming_versions.enumerate() {
            match predecessor_versions {
                None => return self.invalidate_memory(AliasSet::ALL),
                Some(versions) if index == 0 => self.versions = versions.clone(),
                Some(versions) if Rc::ptr_eq(versions, &self.versions) => {}
                Some(versions) => {
                    let pairs = Rc::make_mut(&mut self.versions).iter_mut().zip(versions.iter());
                    for (current, _) in pairs.filter(|(current, incoming)| *current != *incoming) {
                        *current = self.last_version;
                    }
                }
            }
        }
    }
}
