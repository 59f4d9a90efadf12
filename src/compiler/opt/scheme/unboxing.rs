//! Flonum unboxing (`unbox`): keeps flonums as unboxed doubles around loops, and allocates a box only where one is
//! used.
//!
//! ```text
//!     loop: x = phi(box 0.0, y)                loop: f = phi(0.0, g)
//!           y = box (unbox x + 1.5)     =>           g = f + 1.5
//!     return y                                 return box g
//! ```
//!
//! Requires SSA, and arithmetic that has been specialized to doubles. A phi is unboxed only if each input is a flonum
//! literal, a box that this function allocates, or another such phi.
//!
//! Algorithm: finds the largest set of such phis, and replaces each with a phi of doubles and a box. Value numbering
//! then forwards each boxed double to its loads, and allocation sinking moves the remaining boxes to their uses.

use crate::compiler::ir::analysis::{ControlFlowGraph, Loops, estimate_frequencies};
use crate::compiler::ir::scheme::tagged::{Literal, ObjectType};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::opt::scalar::value_numbering;
use crate::compiler::source::Origin;
use rustc_hash::FxHashMap;

const BOX: Op = Op::Allocate(Some(ObjectType::Flonum));

pub fn unbox_flonums(function: &mut Function, context: &PassContext) {
    if function.iter_instructions().any(|instruction| instruction.op == BOX) {
        unbox_phis(function, context.module);
        value_numbering::number_values(function, context);
        ssa::remove_unused_definitions(function, |instruction| instruction.op == BOX);
        sink_boxes(function);
    }
}

fn build_box_instruction(float: Operand, result: Var, origin: Origin) -> Instruction {
    Instruction::new(BOX, &[Operand::Int(ObjectType::Flonum.encode_header(1)), float], result, origin)
}

/// Maps each box that `function` allocates to the double in it.
fn find_boxed_values(function: &Function) -> FxHashMap<Var, Operand> {
    let boxes = function.iter_instructions().filter(|instruction| instruction.op == BOX);
    boxes.filter_map(|instruction| Some((instruction.result?, instruction.operands[1]))).collect()
}

fn unbox_phis(function: &mut Function, module: &Module) {
    let mut boxed_values = find_boxed_values(function);
    let get_constant_double = |operand: Operand| match operand {
        Operand::Literal(id) if let Literal::Flonum(bits) = module.literals[id] => Some(Operand::Float(bits)),
        _ => None,
    };
    // Optimistic fixed point: start with every phi, and remove those with an input that may not be a flonum.
    let hot_blocks = function.iter_blocks().filter(|block| !block.is_cold);
    let mut phis: FxHashMap<Var, Phi> =
        hot_blocks.flat_map(|block| &block.phis).map(|phi| (phi.result, phi.clone())).collect();
    loop {
        let is_flonum = |input: Operand| {
            get_constant_double(input).is_some()
                || input
                    .as_var()
                    .is_some_and(|var| boxed_values.contains_key(&var) || phis.contains_key(&var))
        };
        let rejected_phis: Vec<Var> = phis
            .values()
            .filter(|phi| !phi.inputs.iter().all(|&(_, input)| is_flonum(input)))
            .map(|phi| phi.result)
            .collect();
        if rejected_phis.is_empty() {
            break;
        }
        rejected_phis.iter().for_each(|result| _ = phis.remove(result));
    }

    for &result in phis.keys() {
        let float = function
            .variables
            .push(Variable { value_type: ValueType::Float, ..function.variables[result].clone() });
        boxed_values.insert(result, float.into());
    }
    let get_double = |boxed: Operand| {
        boxed
            .as_var()
            .map(|var| boxed_values[&var])
            .or(get_constant_double(boxed))
            .expect("each input of an unboxed phi is a flonum")
    };
    function.for_each_block(|block| {
        for phi in block.phis.iter_mut().filter(|phi| phis.contains_key(&phi.result)) {
            let float = boxed_values[&phi.result];
            block.instructions.insert(0, build_box_instruction(float, phi.result, phi.origin));
            phi.result = float.as_var().expect("an unboxed phi has a variable as its result");
            phi.inputs.iter_mut().for_each(|(_, input)| *input = get_double(*input));
        }
    });
}

/// Allocation sinking: allocates a box in each block that uses it, if the estimated frequencies of those blocks sum to
/// less than that of its defining block.
fn sink_boxes(function: &mut Function) {
    let boxed_values = find_boxed_values(function);
    for id in function.order.clone() {
        let inputs = function.blocks[id].phis.iter().flat_map(|phi| &phi.inputs);
        let mut sources: Vec<BlockId> = inputs
            .filter(|(_, input)| input.as_var().is_some_and(|var| boxed_values.contains_key(&var)))
            .map(|&(from, _)| from)
            .collect();
        sources.sort();
        sources.dedup();
        for from in sources {
            if function.get_successors(from).len() > 1 {
                function.split_edge(from, id);
            }
        }
    }
    let cfg = ControlFlowGraph::new(function);
    let frequency = estimate_frequencies(function, &cfg, &Loops::from_cfg(&cfg));
    let mut use_blocks = FxHashMap::<Var, Vec<BlockId>>::default();
    for (var, block) in function.iter_uses().filter(|(var, _)| boxed_values.contains_key(var)) {
        use_blocks.entry(var).or_default().push(block);
    }

    for (var, defining_block) in function.iter_definitions().collect::<Vec<_>>() {
        let Some(mut blocks) = use_blocks.remove(&var) else { continue };
        blocks.sort();
        blocks.dedup();
        if !blocks.contains(&defining_block)
            && blocks.iter().map(|&block| frequency[block]).sum::<f32>() < frequency[defining_block]
        {
            for id in blocks {
                let Block { instructions, origin, .. } = &mut function.blocks[id];
                let first_use =
                    instructions.iter().position(|instruction| instruction.operands.contains(&var.into()));
                instructions.insert(
                    first_use.unwrap_or(instructions.len()),
                    build_box_instruction(boxed_values[&var], var, *origin),
                );
            }
        }
    }
    ssa::construct_ssa(function);
    ssa::remove_unused_definitions(function, |instruction| instruction.op == BOX);
}
