//! Sparse conditional constant propagation (SCCP, `constants`): folds operations on constants, substitutes the
//! results, and removes the branches and checks whose conditions become constant.
//!
//! ```text
//!     x = 10;  y = 1 + x
//!     if y > 7: print y        =>     print 11
//! ```
//!
//! Requires SSA. An operation that would trap, such as division by zero, is not folded.
//!
//! Algorithm: Wegman and Zadeck's. It is optimistic: every block starts unreachable and every variable `Undefined`,
//! and a worklist lowers them to a fixed point. That also finds variables that stay constant around a loop.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use oxc_index::{IndexVec, index_vec};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub fn propagate_constants(function: &mut Function, _: &PassContext) {
    let values = Solver::compute_values(function);
    let mut substitution = Substitution::new(function);
    for (var, value) in values.iter_enumerated() {
        if let LatticeValue::Constant(constant) = *value {
            match constant.as_constant() {
                Some(word) if function.variables[var].value_type.is_scheme_value() => {
                    substitution.insert(var, Operand::Immediate(word))
                }
                _ => substitution.insert(var, constant),
            }
        }
    }
    substitution.apply_to_function(function);

    for id in function.order.clone() {
        let block = &mut function.blocks[id];
        block.instructions.retain(|instruction| match instruction.op {
            Op::Check(condition, _) => evaluate_condition(condition, &instruction.operands) != Some(true),
            _ => true,
        });
        if let TerminatorKind::Branch(condition, _) = block.terminator.kind
            && let Some(outcome) = evaluate_condition(condition, &block.terminator.operands)
        {
            function.fold_branch(id, outcome);
        }
    }
    function.remove_unreachable_blocks();
}

/// Evaluates `condition` on the first two `operands`. Returns `None` unless both are constants.
pub fn evaluate_condition(condition: Condition, operands: &[Operand]) -> Option<bool> {
    Some(condition.evaluate(operands[0].as_constant()?, operands[1].as_constant()?))
}

/// Constant folding: returns the result of `op`, or `None` if an operand is not constant or `op` would trap.
pub fn fold_constants(op: Op, operands: &[Operand]) -> Option<Operand> {
    let get_constant = |index: usize| operands[index].as_constant();
    match op {
        Op::Copy => operands[0].as_var().is_none().then_some(operands[0]),
        Op::Unary(UnaryOp::Not) => Some(Operand::Bool(get_constant(0)? == 0)),
        Op::Unary(op) => Some(Operand::Int(op.evaluate(get_constant(0)?))),
        Op::Binary(op) => op.evaluate(get_constant(0)?, get_constant(1)?).map(Operand::Int),
        Op::Compare(condition) => evaluate_condition(condition, operands).map(Operand::Bool),
        Op::Select(condition) => {
            let selected = if evaluate_condition(condition, operands)? { operands[2] } else { operands[3] };
            fold_constants(Op::Copy, &[selected])
        }
        _ => None,
    }
}

/// The constant-propagation lattice. A variable's value only moves from one variant to a later one.
#[derive(Clone, Copy, PartialEq)]
enum LatticeValue {
    /// No executable definition has been visited yet.
    Undefined,
    Constant(Operand),
    /// The variable can have more than one value at run time.
    Overdefined,
}

/// A use of a variable, which is visited again whenever that variable's `LatticeValue` changes.
#[derive(Clone, Copy)]
enum UseSite<'a> {
    PhiInput { result: Var, input: Operand },
    Instruction(&'a Instruction),
    Terminator,
}

struct Solver<'a> {
    function: &'a Function,
    values: IndexVec<Var, LatticeValue>,
    use_sites: IndexVec<Var, SmallVec<(BlockId, UseSite<'a>), 1>>,
    is_executable: IndexVec<BlockId, bool>,
    executable_edges: FxHashSet<(BlockId, BlockId)>,
    worklist: Vec<(BlockId, UseSite<'a>)>,
}

impl<'a> Solver<'a> {
    fn compute_values(function: &'a Function) -> IndexVec<Var, LatticeValue> {
        let mut solver = Solver {
            function,
            values: index_vec![LatticeValue::Undefined; function.variables.len()],
            use_sites: index_vec![SmallVec::new(); function.variables.len()],
            is_executable: index_vec![false; function.blocks.len()],
            executable_edges: FxHashSet::default(),
            worklist: Vec::new(),
        };
        function
            .parameters
            .iter()
            .for_each(|&parameter| solver.values[parameter] = LatticeValue::Overdefined);
        solver.mark_block_executable(function.get_entry_block());
        while let Some((block, use_site)) = solver.worklist.pop() {
            solver.visit_use(block, use_site);
        }
        solver.values
    }

    fn mark_block_executable(&mut self, id: BlockId) {
        if !std::mem::replace(&mut self.is_executable[id], true) {
            let block = &self.function.blocks[id];
            self.register_use(id, UseSite::Terminator, &block.terminator.operands);
            for instruction in
                block.instructions.iter().rev().filter(|instruction| instruction.result.is_some())
            {
                self.register_use(id, UseSite::Instruction(instruction), &instruction.operands);
            }
        }
    }

    fn mark_edge_executable(&mut self, from: BlockId, to: BlockId) {
        if self.executable_edges.insert((from, to)) {
            self.mark_block_executable(to);
            for phi in &self.function.blocks[to].phis {
                let input = phi.get_input(from);
                self.register_use(to, UseSite::PhiInput { result: phi.result, input }, &[input]);
            }
        }
    }

    fn register_use(&mut self, block: BlockId, use_site: UseSite<'a>, operands: &[Operand]) {
        for var in operands.iter().filter_map(|operand| operand.as_var()) {
            if self.values[var] != LatticeValue::Overdefined {
                self.use_sites[var].push((block, use_site));
            }
        }
        self.worklist.push((block, use_site));
    }

    fn visit_use(&mut self, block: BlockId, use_site: UseSite) {
        match use_site {
            UseSite::PhiInput { result, input } => {
                self.merge_value(result, self.evaluate_operation(Op::Copy, &[input]))
            }
            UseSite::Instruction(Instruction { op, operands, result, .. }) => {
                self.merge_value(
                    result.expect("only instructions with a result are registered"),
                    self.evaluate_operation(*op, operands),
                );
            }
            UseSite::Terminator => {
                let Terminator { kind: exit, operands, .. } = &self.function.blocks[block].terminator;
                let targets = match *exit {
                    TerminatorKind::Branch(condition, _) => {
                        match self.evaluate_operation(Op::Compare(condition), operands) {
                            LatticeValue::Undefined => &[],
                            LatticeValue::Constant(Operand::Bool(true)) => &exit.get_successors()[..1],
                            LatticeValue::Constant(_) => &exit.get_successors()[1..],
                            LatticeValue::Overdefined => exit.get_successors(),
                        }
                    }
                    _ => exit.get_successors(),
                };
                targets.iter().for_each(|&target| self.mark_edge_executable(block, target));
            }
        }
    }

    fn evaluate_operation(&self, op: Op, operands: &[Operand]) -> LatticeValue {
        let mut constants = SmallVec::<Operand, 4>::new();
        for &operand in operands {
            match operand.as_var().map_or(LatticeValue::Constant(operand), |var| self.values[var]) {
                LatticeValue::Constant(constant) => constants.push(constant),
                non_constant => return non_constant,
            }
        }
        fold_constants(op, &constants).map_or(LatticeValue::Overdefined, LatticeValue::Constant)
    }

    /// Replaces the lattice value of `var` by its meet with `value`, and requeues the uses of `var` if that changed
    /// it.
    fn merge_value(&mut self, var: Var, value: LatticeValue) {
        let merged = match (self.values[var], value) {
            (defined, LatticeValue::Undefined) | (LatticeValue::Undefined, defined) => defined,
            (old, new) if old == new => old,
            _ => LatticeValue::Overdefined,
        };
        if std::mem::replace(&mut self.values[var], merged) != merged {
            self.worklist.extend(&self.use_sites[var]);
        }
    }
}
