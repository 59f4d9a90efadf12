//! Static type prediction: a heuristic for which variables hold flonums. Type specialization guards every prediction,
//! so a wrong one costs time and never changes a result.
//!
//! Three propagations run over a value-flow graph, in decreasing order of confidence. A value computed from a flonum
//! is a flonum. A value that is incremented by a constant or used as an index is an integer. Any other value that is
//! connected to a flonum by arithmetic is predicted to be a flonum.

use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::scheme::tagged::{Literal, ObjectType};
use crate::compiler::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A node of the value-flow graph.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ValueNode {
    Variable(FunctionId, Var),
    Result(FunctionId),
    Global(GlobalId),
}

#[derive(Default)]
pub struct TypePredictions {
    flonums: FxHashSet<ValueNode>,
}

impl TypePredictions {
    pub fn new(module: &Module) -> TypePredictions {
        if module.scheme.is_none() {
            return TypePredictions::default();
        }
        let mut graph = ValueFlowGraph {
            module,
            function: ENTRY,
            successors: AdjacencyMap::default(),
            predecessors: AdjacencyMap::default(),
            flonums: Vec::new(),
            integers: Vec::new(),
        };
        module.functions.indices().for_each(|id| graph.visit_function(id));

        let ValueFlowGraph { successors, predecessors, flonums, integers, .. } = graph;
        let definite_flonums = find_reachable_nodes(flonums, &[&successors], &FxHashSet::default());
        let integers = find_reachable_nodes(integers, &[&predecessors], &definite_flonums);
        TypePredictions {
            flonums: find_reachable_nodes(
                definite_flonums.into_iter().collect(),
                &[&successors, &predecessors],
                &integers,
            ),
        }
    }

    pub fn is_flonum(&self, function: FunctionId, var: Var) -> bool {
        self.flonums.contains(&ValueNode::Variable(function, var))
    }
}

type AdjacencyMap = FxHashMap<ValueNode, Vec<ValueNode>>;

/// Returns the nodes that are reachable from `worklist` along `edge_maps`, without entering an `excluded` node.
fn find_reachable_nodes(
    mut worklist: Vec<ValueNode>,
    edge_maps: &[&AdjacencyMap],
    excluded: &FxHashSet<ValueNode>,
) -> FxHashSet<ValueNode> {
    let mut reached = FxHashSet::default();
    while let Some(node) = worklist.pop() {
        if !excluded.contains(&node) && reached.insert(node) {
            worklist.extend(edge_maps.iter().filter_map(|edges| edges.get(&node)).flatten());
        }
    }
    reached
}

struct ValueFlowGraph<'a> {
    module: &'a Module,
    function: FunctionId,
    /// The edges from each value to the values computed from it. `predecessors` has the reverse edges.
    successors: AdjacencyMap,
    predecessors: AdjacencyMap,
    flonums: Vec<ValueNode>,
    integers: Vec<ValueNode>,
}

impl ValueFlowGraph<'_> {
    fn get_node(&self, operand: impl Into<Operand>) -> Option<ValueNode> {
        operand.into().as_var().map(|var| ValueNode::Variable(self.function, var))
    }

    fn visit_function(&mut self, id: FunctionId) {
        self.function = id;
        let function = &self.module.functions[id];
        for block in function.iter_blocks() {
            for phi in &block.phis {
                phi.inputs
                    .iter()
                    .for_each(|&(_, input)| self.visit_move(input, ValueNode::Variable(id, phi.result)));
            }
            block.instructions.iter().for_each(|instruction| self.visit_instruction(instruction));
            match (block.terminator.kind, &block.terminator.operands[..]) {
                (TerminatorKind::Return, &[value]) => self.visit_move(value, ValueNode::Result(id)),
                (TerminatorKind::TailCall(Callee::Function(callee)), arguments) => {
                    self.visit_call(callee, arguments, ValueNode::Result(id))
                }
                _ => {}
            }
        }
        let fixnums = function
            .variables
            .iter_enumerated()
            .filter(|(_, variable)| variable.value_type == ValueType::Fixnum);
        self.integers.extend(fixnums.map(|(var, _)| ValueNode::Variable(id, var)));
    }

    fn visit_instruction(&mut self, instruction: &Instruction) {
        let operands = &instruction.operands[..];
        match (instruction.op, instruction.result.and_then(|result| self.get_node(result))) {
            (Op::Check(Condition::HasTag, _), _) if operands[1] == Operand::Int(tagged::FIXNUM) => {
                self.integers.extend(self.get_node(operands[0]))
            }
            (Op::StoreGlobal(global), _) => self.visit_move(operands[0], ValueNode::Global(global)),
            (Op::LoadGlobal(global), Some(result)) => self.add_edge(ValueNode::Global(global), result),
            (Op::Call(Callee::Function(callee)), Some(result)) => self.visit_call(callee, operands, result),
            (Op::Copy, Some(result)) => self.visit_move(operands[0], result),
            (Op::Select(_), Some(result)) => {
                operands[2..].iter().for_each(|&operand| self.visit_move(operand, result))
            }
            (Op::Float(FloatOp::FromInt | FloatOp::SquareRoot) | Op::Call(Callee::Math(_)), Some(result)) => {
                self.flonums.push(result)
            }
            // These operations also occur in the flonum branch of generic procedures, so they propagate a prediction
            // but do not start one.
            (
                Op::Float(FloatOp::Add | FloatOp::Subtract | FloatOp::Multiply | FloatOp::Divide)
                | Op::Allocate(Some(ObjectType::Flonum)),
                Some(result),
            )
            | (Op::Load(MemoryAccess { class: AliasClass::Flonum, .. }), Some(result)) => {
                for &operand in operands {
                    if let Some(from) = self.get_node(operand) {
                        self.add_edge(from, result);
                    }
                }
            }
            (Op::Generic(op), Some(result)) => self.visit_arithmetic(op, [operands[0], operands[1]], result),
            _ => {}
        }
    }

    fn visit_arithmetic(&mut self, op: GenericOp, operands: [Operand; 2], result: ValueNode) {
        let nodes = operands.map(|operand| self.get_node(operand));
        let has_flonum = operands.iter().any(|&operand| self.is_flonum(operand));
        match (op, nodes) {
            (GenericOp::Quotient | GenericOp::Remainder | GenericOp::Modulo, _) => {
                self.integers.extend(nodes.into_iter().flatten().chain([result]))
            }
            (GenericOp::Compare(_), [Some(left), Some(right)]) => {
                self.predecessors.entry(left).or_default().push(right);
                self.predecessors.entry(right).or_default().push(left);
            }
            (GenericOp::Compare(_), _) => {}
            _ => {
                nodes.into_iter().flatten().for_each(|operand| self.add_edge(operand, result));
                self.flonums.extend(has_flonum.then_some(result));
                let is_increment =
                    matches!(op, GenericOp::Add | GenericOp::Subtract) && operands[1].as_constant().is_some();
                self.integers.extend(is_increment.then_some(result));
            }
        }
    }

    fn visit_call(&mut self, callee: FunctionId, arguments: &[Operand], result: ValueNode) {
        for (&argument, &parameter) in arguments.iter().zip(&self.module.functions[callee].parameters) {
            self.visit_move(argument, ValueNode::Variable(callee, parameter));
        }
        self.add_edge(ValueNode::Result(callee), result);
    }

    fn visit_move(&mut self, value: Operand, to: ValueNode) {
        match self.get_node(value) {
            Some(from) => self.add_edge(from, to),
            None if self.is_flonum(value) => self.flonums.push(to),
            // A sum of flonums often starts from an exact 0, so 0 does not predict an integer.
            None if value.is_fixnum_constant() && value.as_constant() != Some(0) => self.integers.push(to),
            None => {}
        }
    }

    fn add_edge(&mut self, from: ValueNode, to: ValueNode) {
        self.successors.entry(from).or_default().push(to);
        self.predecessors.entry(to).or_default().push(from);
    }

    fn is_flonum(&self, operand: Operand) -> bool {
        is_flonum_literal(self.module, operand)
    }
}

pub fn is_flonum_literal(module: &Module, operand: Operand) -> bool {
    matches!(operand, Operand::Literal(id) if matches!(module.literals[id], Literal::Flonum(_)))
}
