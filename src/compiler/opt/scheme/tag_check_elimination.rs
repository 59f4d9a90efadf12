//! Type-check elimination (`tags`): removes the tag checks, branches and write barriers that the possible tags of
//! their operands make redundant.
//!
//! ```text
//!     if x is a pair:                      if x is a pair:
//!         check x is a pair       =>           y = car x
//!         y = car x
//! ```
//!
//! Requires SSA.
//!
//! Algorithm: flow-sensitive type inference on the dominator tree. Each variable has a set of possible tags, which its
//! definition gives and each dominating test narrows. Phis start with the empty set and grow to a fixed point, which
//! finds the types that are invariant in a loop.

use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, TreeVisit};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::scheme::tagged::ObjectType;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use oxc_index::{IndexVec, index_vec};

/// A bit set with one bit for each tag, and three more that distinguish kinds of immediate.
type TagSet = u16;
const FIXNUM: TagSet = 1 << tagged::FIXNUM;
const FALSE: TagSet = 1 << 8;
const NULL: TagSet = 1 << 9;
const CHARACTER: TagSet = 1 << 10;
const IMMEDIATES: TagSet = 1 << tagged::IMMEDIATE | FALSE | NULL | CHARACTER;
const ANY: TagSet = 0xff | IMMEDIATES;
/// The values that the garbage collector never moves, and that therefore need no write barrier.
const IMMOVABLE: TagSet = FIXNUM | IMMEDIATES | 1 << tagged::SYMBOL;

pub fn eliminate_tag_checks(function: &mut Function, context: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    let dominators = Dominators::new(&cfg);
    let mut phi_tags = index_vec![0; function.variables.len()];
    let rewrites = loop {
        let tags = index_vec![ANY; phi_tags.len()];
        let mut analysis = TagAnalysis {
            function,
            module: context.module,
            phi_tags: &mut phi_tags,
            tags,
            undo_log: Vec::new(),
            rewrites: Vec::new(),
            has_changed: false,
        };
        analysis.walk_dominator_tree(&cfg, &dominators);
        if !analysis.has_changed {
            break analysis.rewrites;
        }
    };
    for (var, _) in phi_tags.iter_enumerated().filter(|(_, tags)| **tags == FIXNUM) {
        function.variables[var].value_type = ValueType::Fixnum;
    }
    apply_rewrites(function, rewrites);
}

/// A rewrite that the analysis has justified. Each `usize` is the index of an instruction in its block.
enum TagRewrite {
    /// A check that always passes, or a write barrier for a constant or an immovable value.
    RemoveInstruction(usize),
    FoldSelect(usize, bool),
    /// A generic comparison whose operands are both fixnums becomes a machine comparison.
    CompareFixnums(usize, Condition),
    FoldBranch(bool),
}

fn apply_rewrites(function: &mut Function, rewrites: Vec<(BlockId, TagRewrite)>) {
    let mut redundant_instructions = rustc_hash::FxHashSet::default();
    for (id, rewrite) in rewrites {
        let instructions = &mut function.blocks[id].instructions;
        match rewrite {
            TagRewrite::RemoveInstruction(index) => _ = redundant_instructions.insert((id, index)),
            TagRewrite::FoldSelect(index, outcome) => {
                let select = &mut instructions[index];
                select.replace_operation(Op::Copy, &[select.operands[if outcome { 2 } else { 3 }]]);
            }
            TagRewrite::CompareFixnums(index, condition) => {
                let generic = &mut instructions[index];
                generic
                    .replace_operation(Op::Compare(condition), &[generic.operands[0], generic.operands[1]]);
            }
            TagRewrite::FoldBranch(outcome) => function.fold_branch(id, outcome),
        }
    }
    function.remove_instructions(&redundant_instructions);
    function.remove_unreachable_blocks();
}

struct TagAnalysis<'a> {
    function: &'a Function,
    module: &'a Module,
    /// The union of the tags of each phi's inputs, accumulated over all walks.
    phi_tags: &'a mut IndexVec<Var, TagSet>,
    tags: IndexVec<Var, TagSet>,
    /// Each narrowed variable with its previous tags, to restore when the walk leaves a subtree.
    undo_log: Vec<(Var, TagSet)>,
    rewrites: Vec<(BlockId, TagRewrite)>,
    /// A tag was added to a phi after its block was visited, so the walk must be repeated.
    has_changed: bool,
}

impl TagAnalysis<'_> {
    fn walk_dominator_tree(&mut self, cfg: &ControlFlowGraph, dominators: &Dominators) {
        let mut checkpoints = Vec::new();
        let mut visited = index_vec![false; self.function.blocks.len()];
        for visit in dominators.walk_tree() {
            let TreeVisit::Enter(id) = visit else {
                self.restore_checkpoint(checkpoints.pop().expect("each exit from a block follows its entry"));
                continue;
            };
            checkpoints.push(self.undo_log.len());
            visited[id] = true;
            if let Some(from) = cfg.get_single_predecessor(id) {
                self.assume_edge_condition(from, id);
            }
            self.visit_block(id);
            for &next in self.function.get_successors(id) {
                let checkpoint = self.undo_log.len();
                self.assume_edge_condition(id, next);
                for phi in &self.function.blocks[next].phis {
                    let input_tags =
                        if self.is_scheme_value(phi.result) { self.get_tags(phi.get_input(id)) } else { ANY };
                    let joined_tags = self.phi_tags[phi.result] | input_tags;
                    self.has_changed |= std::mem::replace(&mut self.phi_tags[phi.result], joined_tags)
                        != joined_tags
                        && visited[next];
                }
                self.restore_checkpoint(checkpoint);
            }
        }
    }

    fn is_scheme_value(&self, var: Var) -> bool {
        self.function.variables[var].value_type.is_scheme_value()
    }

    fn visit_block(&mut self, id: BlockId) {
        let Block { phis, instructions, terminator, .. } = &self.function.blocks[id];
        for phi in phis {
            self.tags[phi.result] = self.phi_tags[phi.result];
        }
        for (index, Instruction { op, operands, result, .. }) in instructions.iter().enumerate() {
            self.rewrites.extend(self.find_rewrite(*op, operands, index).map(|rewrite| (id, rewrite)));
            if let Op::Check(condition, _) = *op {
                self.assume_condition(condition, operands);
            }
            if let Some(result) = result.filter(|&result| self.is_scheme_value(result)) {
                self.tags[result] = match (*op, self.function.variables[result].value_type) {
                    (Op::Allocate(object_type), _) => {
                        1 << object_type.map_or(tagged::PAIR, ObjectType::get_tag)
                    }
                    (Op::Select(_), _) => self.get_tags(operands[2]) | self.get_tags(operands[3]),
                    (Op::Copy, _) => self.get_tags(operands[0]),
                    (_, ValueType::Fixnum) => FIXNUM,
                    (_, ValueType::Character) => CHARACTER,
                    _ => ANY,
                };
            }
        }
        if let TerminatorKind::Branch(condition, _) = terminator.kind
            && let Some(outcome) = self.evaluate_condition(condition, &terminator.operands)
        {
            self.rewrites.push((id, TagRewrite::FoldBranch(outcome)));
        }
    }

    fn find_rewrite(&self, op: Op, operands: &[Operand], index: usize) -> Option<TagRewrite> {
        match op {
            Op::Check(condition, _) => {
                self.evaluate_condition(condition, operands)?.then_some(TagRewrite::RemoveInstruction(index))
            }
            Op::Select(condition) => {
                Some(TagRewrite::FoldSelect(index, self.evaluate_condition(condition, operands)?))
            }
            Op::WriteBarrier(_) => {
                let stored = *operands.last()?;
                (stored.as_var().is_none() || self.get_tags(stored) & !IMMOVABLE == 0)
                    .then_some(TagRewrite::RemoveInstruction(index))
            }
            Op::Generic(GenericOp::Compare(condition)) => {
                let operand_tags = self.get_tags(operands[0]) | self.get_tags(operands[1]);
                (operand_tags == FIXNUM).then_some(TagRewrite::CompareFixnums(index, condition))
            }
            _ => None,
        }
    }

    fn get_tags(&self, operand: Operand) -> TagSet {
        match (operand, operand.as_constant()) {
            (Operand::Var(var), _) => self.tags[var],
            (Operand::Literal(id), _) => 1 << self.module.literals[id].get_tag(),
            (_, Some(tagged::FALSE)) => FALSE,
            (_, Some(tagged::NULL)) => NULL,
            (_, Some(word)) if word & 0xff == tagged::CHARACTER => CHARACTER,
            (_, word) => word.map_or(ANY, |word| 1 << (word & tagged::TAG_MASK)),
        }
    }

    /// Returns the tags of the first operand for which `condition` can be true, and those for which it can be false.
    fn partition_tags(&self, condition: Condition, operands: &[Operand]) -> Option<(TagSet, TagSet)> {
        let split_tags = |tags: TagSet| Some((tags, ANY & !tags));
        let has_scheme_operands =
            operands[..2].iter().all(|operand| operand.as_var().is_none_or(|var| self.is_scheme_value(var)));
        match (condition, operands[1].as_constant()) {
            _ if !has_scheme_operands => None,
            (Condition::HasTag, Some(tag)) if tag != tagged::IMMEDIATE => split_tags(1 << tag),
            (Condition::HasLowByte, Some(tagged::CHARACTER)) => split_tags(CHARACTER),
            (Condition::Equal, Some(tagged::FALSE | tagged::NULL)) => split_tags(self.get_tags(operands[1])),
            (Condition::Equal, _) => Some((self.get_tags(operands[1]), ANY)),
            (Condition::LacksTag | Condition::LacksLowByte | Condition::NotEqual, _) => self
                .partition_tags(condition.negate(), operands)
                .map(|(true_tags, false_tags)| (false_tags, true_tags)),
            _ => None,
        }
    }

    fn evaluate_condition(&self, condition: Condition, operands: &[Operand]) -> Option<bool> {
        let (true_tags, false_tags) = self.partition_tags(condition, operands)?;
        let tags = self.get_tags(operands[0]);
        if tags & false_tags == 0 { Some(true) } else { (tags & true_tags == 0).then_some(false) }
    }

    fn assume_condition(&mut self, condition: Condition, operands: &[Operand]) {
        if let (Some(var), Some((true_tags, _))) =
            (operands[0].as_var(), self.partition_tags(condition, operands))
        {
            self.undo_log.push((var, self.tags[var]));
            self.tags[var] &= true_tags;
        }
    }

    fn assume_edge_condition(&mut self, from: BlockId, to: BlockId) {
        let terminator = &self.function.blocks[from].terminator;
        if let Some(condition) = terminator.get_edge_condition(to) {
            self.assume_condition(condition, &terminator.operands);
        }
    }

    fn restore_checkpoint(&mut self, checkpoint: usize) {
        self.undo_log
            .drain(checkpoint..)
            .rev()
            .for_each(|(var, previous_tags)| self.tags[var] = previous_tags);
    }
}
