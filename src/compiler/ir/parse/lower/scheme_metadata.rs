//! Infers what Scheme's passes need and its printed IR omits: the type of each variable, and each closure's arity.

use crate::compiler::ir::operation_table::ResultKind;
use crate::compiler::ir::scheme::tagged::{self, Literal};
use crate::compiler::ir::*;
use oxc_index::index_vec;

pub fn infer_metadata(module: &mut Module) {
    for id in module.functions.indices() {
        let types = infer_variable_types(module, &module.functions[id]);
        let variables = module.functions[id].variables.iter_mut();
        variables.zip(types).for_each(|(variable, value_type)| variable.value_type = value_type);
        mark_math_calls(&mut module.functions[id]);
    }
    add_checked_entries(module);

    // Only code outside the module can capture a continuation.
    let is_external = |callee| !matches!(callee, Callee::Function(_));
    let has_external_call = module.functions.iter().flat_map(Function::iter_blocks).any(|block| {
        matches!(block.terminator.kind, TerminatorKind::TailCall(callee) if is_external(callee))
            || block
                .instructions
                .iter()
                .any(|instruction| matches!(instruction.op, Op::Call(callee) if is_external(callee)))
    });
    module.scheme.iter_mut().for_each(|scheme| scheme.is_single_shot = !has_external_call);
}

/// A variable's type is the join of its definitions' types, which a worklist propagates to a fixed point.
fn infer_variable_types(module: &Module, function: &Function) -> IndexVec<Var, ValueType> {
    let mut types = index_vec![ValueType::Int; function.variables.len()];
    // Each edge propagates the type of an operand to a result, with an upper bound on that type.
    let mut edges: IndexVec<Var, Vec<(Var, ValueType)>> = index_vec![Vec::new(); types.len()];
    let mut worklist: Vec<(Var, ValueType)> =
        function.parameters.iter().map(|&var| (var, ValueType::Tagged)).collect();
    let mut add_edge = |source: Operand, result: Var, limit: ValueType, worklist: &mut Vec<_>| match source {
        Operand::Var(var) => edges[var].push((result, limit)),
        constant => worklist.push((result, get_constant_type(constant).min(limit))),
    };
    for block in function.iter_blocks() {
        for phi in &block.phis {
            phi.inputs
                .iter()
                .for_each(|&(_, input)| add_edge(input, phi.result, ValueType::Float, &mut worklist));
        }
        for Instruction { op, operands, result, .. } in &block.instructions {
            let Some(result) = *result else { continue };
            let mut add_edges =
                |limit| operands.iter().for_each(|&source| add_edge(source, result, limit, &mut worklist));
            match op.compute_signature(module).result {
                ResultKind::SameAsOperand => add_edges(ValueType::Float),
                ResultKind::Arithmetic => add_edges(ValueType::Fixnum),
                ResultKind::Int if is_tagging_shift(*op, operands) => {
                    worklist.push((result, ValueType::Fixnum))
                }
                ResultKind::Int | ResultKind::Void => {}
                // A foreign function that takes a float returns one.
                ResultKind::Word if matches!(op, Op::Call(Callee::C(_))) => {
                    add_edges(ValueType::Float);
                    worklist.push((result, ValueType::Tagged));
                }
                ResultKind::Word | ResultKind::Tagged => worklist.push((result, ValueType::Tagged)),
                ResultKind::Float => worklist.push((result, ValueType::Float)),
            }
        }
    }
    while let Some((var, value_type)) = worklist.pop() {
        if value_type > types[var] {
            types[var] = value_type;
            worklist.extend(edges[var].iter().map(|&(result, limit)| (result, value_type.min(limit))));
        }
    }
    types
}

/// The text does not specify whether a foreign function takes words or doubles, so its result type determines that.
fn mark_math_calls(function: &mut Function) {
    for instruction in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
        if let (Op::Call(Callee::C(name)), Some(result)) = (instruction.op, instruction.result)
            && function.variables[result].value_type == ValueType::Float
        {
            instruction.op = Op::Call(Callee::Math(name));
        }
    }
}

fn get_constant_type(constant: Operand) -> ValueType {
    match constant {
        Operand::Float(_) => ValueType::Float,
        Operand::Immediate(word) if tagged::is_fixnum(word) => ValueType::Fixnum,
        Operand::Immediate(_) | Operand::Literal(_) => ValueType::Tagged,
        _ => ValueType::Int,
    }
}

/// Whether `op` on `operands` converts an untagged integer, or the length in a header, to a fixnum.
fn is_tagging_shift(op: Op, operands: &[Operand]) -> bool {
    matches!(
        (op, operands),
        (Op::Binary(BinaryOp::ShiftLeft), [_, Operand::Int(tagged::TAG_BITS)])
            | (Op::Binary(BinaryOp::ShiftRightUnsigned), [_, Operand::Int(tagged::TYPE_BITS)])
    )
}

/// A function that is used as a value can be called through a closure. Its last parameter is that closure if the
/// function loads a free variable from it.
fn add_checked_entries(module: &mut Module) {
    let constant_closures = module.literals.iter().filter_map(|literal| match literal {
        Literal::Procedure(id) => Some(*id),
        _ => None,
    });
    let instructions = module.functions.iter().flat_map(Function::iter_instructions);
    let code_addresses = instructions.filter_map(|instruction| match instruction.op {
        Op::LoadFunction(Callee::Function(id)) => Some(id),
        _ => None,
    });
    for id in constant_closures.chain(code_addresses).collect::<std::collections::BTreeSet<_>>() {
        let function = &mut module.functions[id];
        let last_parameter = function.parameters.last().map(|&parameter| Operand::Var(parameter));
        let takes_closure = function.iter_instructions().any(|instruction| {
            matches!(instruction.op, Op::Load(access) if access.class == AliasClass::Closure)
                && last_parameter.is_some_and(|closure| instruction.operands.first() == Some(&closure))
        });
        let required_count = function.parameters.len() - usize::from(takes_closure);
        let count = Operand::Immediate(tagged::encode_fixnum(required_count as i64));
        let on_mismatch = ArityMismatch::Fail {
            name: Operand::Immediate(tagged::FALSE),
            min_count: count,
            max_count: count,
        };
        function.checked_entry =
            Some(CheckedEntry { required_count, has_rest: false, takes_closure, on_mismatch });
    }
}
