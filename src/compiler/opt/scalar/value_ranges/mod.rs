//! Value-range analysis (`ranges`): bounds each integer, for bounds-check elimination. It also folds the branches that
//! the bounds decide, and makes a division unsigned when neither operand can be negative.
//!
//! ```text
//!     i = 0                                i = 0
//!     while i < length:                    while i < length:
//!         check 0 <= i < length     =>         a[i] = i & 1
//!         a[i] = i % 2;  i = i + 1             i = i + 1
//! ```
//!
//! Requires SSA, and comparisons fused with their branches.
//!
//! Algorithm: a walk of the dominator tree collects intervals and inequalities from definitions, branches and checks.
//! A loop-header phi is handled by induction: the walk assumes an `InductionHypothesis` at the header, tries to prove
//! it on each back edge, and restarts without the parts that it could not prove.

mod constraints;
mod interval;

use super::definition_map::DefinitionMap;
use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, TreeVisit};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use constraints::RangeConstraints;
use interval::Interval;
use oxc_index::{IndexVec, index_vec};

/// After this many walks that refute a hypothesis, the analysis runs with no hypotheses, which bounds its time.
const MAX_ATTEMPTS: usize = 6;

pub fn propagate_ranges(function: &mut Function, _: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    let dominators = Dominators::new(&cfg);
    let definitions = DefinitionMap::new(function);
    let mut hypotheses = create_hypotheses(function, &cfg, &definitions);
    for attempt in 0.. {
        if attempt == MAX_ATTEMPTS {
            hypotheses.raw.fill(InductionHypothesis::default());
        }
        let mut analysis = RangeAnalysis {
            function,
            cfg: &cfg,
            definitions: &definitions,
            hypotheses: &mut hypotheses,
            constraints: RangeConstraints::new(function.variables.len()),
            incoming: index_vec![None; function.variables.len()],
            rewrites: Vec::new(),
            has_refuted_hypothesis: false,
        };
        analysis.walk_dominator_tree(&dominators);
        if !analysis.has_refuted_hypothesis {
            let rewrites = analysis.rewrites;
            return apply_rewrites(function, rewrites);
        }
    }
}

/// The properties assumed of a loop-header phi, until a back edge refutes them.
#[derive(Clone, Copy, Default, PartialEq)]
struct InductionHypothesis {
    is_non_decreasing: bool,
    is_non_increasing: bool,
    is_non_negative: bool,
}

/// Assumes that each loop-header phi is non-negative, and monotonic in the direction that its step suggests.
fn create_hypotheses(
    function: &Function,
    cfg: &ControlFlowGraph,
    definitions: &DefinitionMap,
) -> IndexVec<Var, InductionHypothesis> {
    let mut hypotheses = index_vec![InductionHypothesis::default(); function.variables.len()];
    for &id in &function.order {
        for phi in &function.blocks[id].phis {
            if let Some(&(_, next)) = phi.inputs.iter().find(|&&(from, _)| cfg.is_back_edge(from, id)) {
                let is_increasing = match definitions.get_operation(next) {
                    Some((Op::Binary(BinaryOp::Add), [_, step])) => {
                        Some(step.as_constant().is_none_or(|step| step > 0))
                    }
                    Some((Op::Binary(BinaryOp::Subtract | BinaryOp::Divide), _)) => Some(false),
                    _ => None,
                };
                let (is_non_decreasing, is_non_increasing) =
                    (is_increasing == Some(true), is_increasing == Some(false));
                hypotheses[phi.result] =
                    InductionHypothesis { is_non_decreasing, is_non_increasing, is_non_negative: true };
            }
        }
    }
    hypotheses
}

/// A rewrite that the analysis has justified. Each `usize` is the index of an instruction in its block.
enum RangeRewrite {
    RemoveCheck(usize),
    ReplaceDivision(usize, BinaryOp, Operand),
    FoldBranch(bool),
}

struct RangeAnalysis<'a> {
    function: &'a Function,
    cfg: &'a ControlFlowGraph,
    definitions: &'a DefinitionMap,
    hypotheses: &'a mut IndexVec<Var, InductionHypothesis>,
    constraints: RangeConstraints,
    /// For each phi, the join of its inputs on the forward edges visited so far.
    incoming: IndexVec<Var, Option<Interval>>,
    rewrites: Vec<(BlockId, RangeRewrite)>,
    has_refuted_hypothesis: bool,
}

impl RangeAnalysis<'_> {
    fn walk_dominator_tree(&mut self, dominators: &Dominators) {
        let mut checkpoints = Vec::new();
        let mut visited = index_vec![false; self.function.blocks.len()];
        for visit in dominators.walk_tree() {
            let TreeVisit::Enter(id) = visit else {
                self.constraints
                    .restore_checkpoint(checkpoints.pop().expect("each exit from a block follows its entry"));
                continue;
            };
            checkpoints.push(self.constraints.create_checkpoint());
            if let Some(from) = self.cfg.get_single_predecessor(id) {
                self.assume_edge_condition(from, id);
            }
            let block = &self.function.blocks[id];
            if self.cfg.predecessors[id].iter().all(|&from| visited[from] || dominators.dominates(id, from)) {
                let is_header = self.cfg.predecessors[id].iter().any(|&from| !visited[from]);
                block.phis.iter().for_each(|phi| self.visit_phi(phi, is_header, &visited));
            }
            visited[id] = true;
            for (index, instruction) in block.instructions.iter().enumerate() {
                let rewrite = self.visit_instruction(instruction, index);
                self.rewrites.extend(rewrite.map(|rewrite| (id, rewrite)));
            }
            self.visit_terminator(id, dominators);
        }
    }

    fn assume_edge_condition(&mut self, from: BlockId, to: BlockId) {
        let branch = &self.function.blocks[from].terminator;
        if let Some(condition) = branch.get_edge_condition(to) {
            self.constraints.assume_condition(condition, branch.operands[0], branch.operands[1]);
        }
    }

    fn visit_phi(&mut self, phi: &Phi, is_header: bool, visited: &IndexVec<BlockId, bool>) {
        let value = phi.result.into();
        let entry_interval = self.incoming[phi.result].unwrap_or(Interval::ANY);
        if self.function.variables[phi.result].value_type == ValueType::Fixnum {
            self.constraints.narrow_interval(value, Interval::FIXNUM);
        }
        if !is_header {
            return self.constraints.narrow_interval(value, entry_interval);
        }
        let hypothesis = &mut self.hypotheses[phi.result];
        hypothesis.is_non_negative &= entry_interval.low >= 0;
        let mut entry_inputs = phi.inputs.iter().filter(|&&(from, _)| visited[from]).map(|&(_, input)| input);
        let single_entry_input = entry_inputs.next().filter(|_| entry_inputs.next().is_none());
        if hypothesis.is_non_negative {
            self.constraints.narrow_interval(value, Interval::from_lower_bound(0));
        }
        if hypothesis.is_non_decreasing {
            self.constraints.narrow_interval(value, Interval::from_lower_bound(entry_interval.low));
            if let Some(start) = single_entry_input {
                self.constraints.add_inequality(start, value, 0);
            }
        }
        if hypothesis.is_non_increasing {
            self.constraints.narrow_interval(value, Interval::from_upper_bound(entry_interval.high));
            if let Some(start) = single_entry_input {
                self.constraints.add_inequality(value, start, 0);
            }
        }
    }

    fn visit_instruction(&mut self, instruction: &Instruction, index: usize) -> Option<RangeRewrite> {
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.result.map(Operand::Var)) {
            (Op::Check(condition, _), _)
                if self.constraints.can_prove(condition, operands[0], operands[1]) =>
            {
                return Some(RangeRewrite::RemoveCheck(index));
            }
            (Op::Check(condition, trap_code), _) => {
                if trap_code == TrapCode::IndexOutOfBounds {
                    self.constraints.narrow_interval(operands[1], Interval::LENGTH);
                }
                self.constraints.assume_condition(condition, operands[0], operands[1]);
                self.constrain_addend(operands[0]);
            }
            (Op::Load(MemoryAccess::LENGTH), Some(length)) => {
                self.constraints.narrow_interval(length, Interval::LENGTH)
            }
            (Op::Call(Callee::Runtime(RuntimeFunction::ArrayCreate)), _) => {
                self.constraints.narrow_interval(operands[0], Interval::LENGTH);
                self.constrain_addend(operands[0]);
            }
            (Op::Binary(op), Some(result)) => {
                // This precedes `visit_arithmetic`, whose constraints hold only if the division has not trapped.
                let replacement = self
                    .find_cheaper_division(op, operands[0], operands[1])
                    .map(|(op, right)| RangeRewrite::ReplaceDivision(index, op, right));
                self.visit_arithmetic(op, operands[0], operands[1], result);
                return replacement;
            }
            _ => {}
        }
        None
    }

    fn visit_arithmetic(&mut self, op: BinaryOp, left: Operand, right: Operand, result: Operand) {
        let constraints = &mut self.constraints;
        let (left_interval, right_interval) =
            (constraints.get_interval(left), constraints.get_interval(right));
        // Arithmetic with a fixnum result follows an overflow guard, so it does not wrap.
        let is_fixnum =
            result.as_var().is_some_and(|var| self.function.variables[var].value_type == ValueType::Fixnum);
        let cannot_wrap = is_fixnum && matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply);
        let Some(interval) = left_interval
            .apply_unbounded(op, right_interval)
            .filter(|interval| cannot_wrap || interval.is_representable())
        else {
            return;
        };
        constraints.narrow_interval(result, if is_fixnum { Interval::FIXNUM } else { Interval::ANY });
        constraints.narrow_interval(result, interval);
        let (low, high) = (right_interval.low as i64, right_interval.high as i64);
        match op {
            BinaryOp::Add => {
                constraints.add_inequality(result, left, high);
                if let Some(offset) = low.checked_neg() {
                    constraints.add_inequality(left, result, offset);
                }
            }
            BinaryOp::Subtract if low > i64::MIN => {
                constraints.add_inequality(result, left, -low);
                if let Some(min_difference) = [1, 0]
                    .into_iter()
                    .find(|&min_difference| constraints.is_ordered(right, left, -min_difference))
                {
                    constraints.narrow_interval(result, Interval::from_lower_bound(min_difference.into()));
                }
            }
            BinaryOp::Divide if left_interval.low >= 0 => constraints.add_inequality(result, left, 0),
            BinaryOp::Remainder if low >= 0 => constraints.add_inequality(result, right, -1),
            _ => {}
        }
    }

    /// If `sum` is `x + c` and its interval shows that the addition did not wrap, relates `x` to `sum`.
    fn constrain_addend(&mut self, sum: Operand) {
        if let Some((addend, constant)) = self.definitions.match_constant_operation(sum, BinaryOp::Add)
            && self
                .constraints
                .get_interval(sum)
                .apply_checked(BinaryOp::Subtract, Interval::from_constant(constant))
                .is_some()
            && let Some(negated_constant) = constant.checked_neg()
        {
            self.constraints.add_inequality(addend, sum, negated_constant);
            self.constraints.add_inequality(sum, addend, constant);
        }
    }

    /// Returns the operator and right operand of an unsigned division or a shift that is equivalent to this division.
    fn find_cheaper_division(
        &self,
        op: BinaryOp,
        dividend: Operand,
        divisor: Operand,
    ) -> Option<(BinaryOp, Operand)> {
        let unsigned = match op {
            BinaryOp::Divide => BinaryOp::DivideUnsigned,
            BinaryOp::Remainder => BinaryOp::RemainderUnsigned,
            _ => return None,
        };
        match divisor {
            _ if self.constraints.get_interval(divisor).low < 1 => None,
            _ if self.constraints.is_non_negative(dividend) => Some((unsigned, divisor)),
            // An exact division does not round, so an arithmetic shift gives the same quotient for either sign.
            Operand::Int(power) if op == BinaryOp::Divide && power.count_ones() == 1 => {
                let is_exact = self.constraints.get_zero_bits(dividend) & (power - 1) == power - 1;
                is_exact.then_some((BinaryOp::ShiftRight, Operand::Int(power.ilog2().into())))
            }
            _ => None,
        }
    }

    /// Folds the branch of block `id` if the constraints decide it. Then propagates intervals to the phis along
    /// forward edges, and verifies the hypotheses along back edges.
    fn visit_terminator(&mut self, id: BlockId, dominators: &Dominators) {
        let Terminator { kind: exit, operands, .. } = &self.function.blocks[id].terminator;
        if let TerminatorKind::Branch(condition, _) = *exit {
            let outcomes = [(condition, true), (condition.negate(), false)];
            let proven = outcomes
                .into_iter()
                .find(|&(condition, _)| self.constraints.can_prove(condition, operands[0], operands[1]));
            self.rewrites.extend(proven.map(|(_, outcome)| (id, RangeRewrite::FoldBranch(outcome))));
        }
        for &next in exit.get_successors() {
            let checkpoint = self.constraints.create_checkpoint();
            self.assume_edge_condition(id, next);
            for phi in &self.function.blocks[next].phis {
                let value = phi.result.into();
                let input = phi.get_input(id);
                if dominators.dominates(next, id) {
                    let hypothesis = self.hypotheses[phi.result];
                    self.hypotheses[phi.result] = InductionHypothesis {
                        is_non_decreasing: hypothesis.is_non_decreasing
                            && self.constraints.is_ordered(value, input, 0),
                        is_non_increasing: hypothesis.is_non_increasing
                            && self.constraints.is_ordered(input, value, 0),
                        is_non_negative: hypothesis.is_non_negative
                            && self.constraints.is_non_negative(input),
                    };
                    self.has_refuted_hypothesis |= self.hypotheses[phi.result] != hypothesis;
                } else {
                    let input_interval = self.constraints.get_interval(input);
                    self.incoming[phi.result] = Some(
                        self.incoming[phi.result]
                            .map_or(input_interval, |joined| joined.join(input_interval)),
                    );
                }
            }
            self.constraints.restore_checkpoint(checkpoint);
        }
    }
}

fn apply_rewrites(function: &mut Function, rewrites: Vec<(BlockId, RangeRewrite)>) {
    let mut redundant_checks = rustc_hash::FxHashSet::default();
    for (id, rewrite) in rewrites {
        let instructions = &mut function.blocks[id].instructions;
        match rewrite {
            RangeRewrite::RemoveCheck(index) => _ = redundant_checks.insert((id, index)),
            RangeRewrite::ReplaceDivision(index, op, right) => {
                let left = instructions[index].operands[0];
                instructions[index].replace_operation(Op::Binary(op), &[left, right]);
            }
            RangeRewrite::FoldBranch(outcome) => function.fold_branch(id, outcome),
        }
    }
    function.remove_instructions(&redundant_checks);
    function.remove_unreachable_blocks();
}
