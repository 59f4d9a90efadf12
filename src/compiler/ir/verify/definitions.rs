//! Checks that each variable is defined before it is used: by dominance in SSA, and otherwise by liveness.

use super::{VerifierResult, report_error};
use crate::compiler::ir::analysis::{ControlFlowGraph, Dominators, Liveness, ProgramPoint};
use crate::compiler::ir::print::name_variables;
use crate::compiler::ir::*;
use crate::compiler::source::Origin;
use oxc_index::index_vec;
use rustc_hash::FxHashSet;

fn report_variable(function: &Function, var: Var, origin: Origin, problem: &str) -> VerifierResult {
    report_error(origin, format!("`{}` {problem}", name_variables(function)[var]))
}

/// The operands that `block` reads, in order, each with its index in the block and its origin. The inputs that it
/// gives to the phis of its successors come last.
fn iter_block_uses(function: &Function, id: BlockId) -> impl Iterator<Item = (Var, usize, Origin)> {
    let Block { instructions, terminator, .. } = &function.blocks[id];
    let operand_lists = (instructions.iter().map(|instruction| (&instruction.operands, instruction.origin)))
        .chain([(&terminator.operands, terminator.origin)]);
    let operands = operand_lists.enumerate().flat_map(|(index, (operands, origin))| {
        operands.iter().map(move |&operand| (operand, index, origin))
    });
    let phis = function.get_successors(id).iter().flat_map(|&successor| &function.blocks[successor].phis);
    let phi_inputs = phis.map(move |phi| (phi.get_input(id), instructions.len(), phi.origin));
    operands.chain(phi_inputs).filter_map(|(operand, index, origin)| Some((operand.as_var()?, index, origin)))
}

/// Each variable has one definition, which dominates its uses.
pub fn verify_ssa(function: &Function, cfg: &ControlFlowGraph) -> VerifierResult {
    // For each variable: its block, and the index of the first instruction there that may read it.
    let mut definitions = index_vec![None; function.variables.len()];
    let entry = function.get_entry_block();
    let parameters = function.parameters.iter().map(|&parameter| (parameter, entry, 0, function.origin));
    let results = function.order.iter().flat_map(|&id| {
        let Block { phis, instructions, .. } = &function.blocks[id];
        let instruction_results = (instructions.iter().zip(1..))
            .filter_map(move |(instruction, next)| Some((instruction.result?, id, next, instruction.origin)));
        phis.iter().map(move |phi| (phi.result, id, 0, phi.origin)).chain(instruction_results)
    });
    for (var, block, first_use_index, origin) in parameters.chain(results) {
        if definitions[var].replace((block, first_use_index)).is_some() {
            return report_variable(function, var, origin, "is defined twice, which SSA does not allow");
        }
    }

    let dominators = Dominators::new(cfg);
    for &id in &function.order {
        for (var, index, origin) in iter_block_uses(function, id) {
            let is_dominated = definitions[var].is_some_and(|(block, first_use_index)| match block == id {
                true => first_use_index <= index,
                false => dominators.dominates(block, id),
            });
            if !is_dominated {
                return report_variable(function, var, origin, "has no definition that dominates this use");
            }
        }
    }
    Ok(())
}

/// A variable that is live into the entry block, and is not a parameter, is read on some path before its definition.
pub fn verify_definite_assignment(function: &Function, cfg: &ControlFlowGraph) -> VerifierResult {
    let mut parameters = FxHashSet::default();
    if let Some(&duplicate) = function.parameters.iter().find(|&&parameter| !parameters.insert(parameter)) {
        return report_variable(function, duplicate, function.origin, "is the name of two parameters");
    }
    for block in function.iter_blocks() {
        let mut results = FxHashSet::default();
        if let Some(phi) = block.phis.iter().find(|phi| !results.insert(phi.result)) {
            return report_variable(
                function,
                phi.result,
                phi.origin,
                "is the result of two phis of one block",
            );
        }
    }

    let liveness = Liveness::new(function, cfg);
    let entry_point = ProgramPoint::from_use(liveness.block_bounds[function.get_entry_block()].0);
    for (var, ranges) in liveness.ranges.iter_enumerated() {
        if !parameters.contains(&var)
            && ranges.first().is_some_and(|range| range.first <= entry_point)
            && let Some(origin) = find_undefined_use(function, var)
        {
            let definition_count = function.iter_definitions().filter(|&(defined, _)| defined == var).count();
            let problem = match definition_count {
                0 => "is never defined",
                1 => "is used before it is defined: its definition does not dominate this use",
                _ => "is used before it is defined, on some path to this use",
            };
            return report_variable(function, var, origin, problem);
        }
    }
    Ok(())
}

/// The origin of a use of `var` that a path from the entry reaches without passing a definition of it.
fn find_undefined_use(function: &Function, var: Var) -> Option<Origin> {
    let mut is_visited = index_vec![false; function.blocks.len()];
    let mut worklist = vec![function.get_entry_block()];
    while let Some(id) = worklist.pop() {
        let block = &function.blocks[id];
        if std::mem::replace(&mut is_visited[id], true) || block.phis.iter().any(|phi| phi.result == var) {
            continue;
        }
        let definition_index =
            block.instructions.iter().position(|instruction| instruction.result == Some(var));
        match iter_block_uses(function, id).find(|&(used, ..)| used == var) {
            Some((_, index, origin)) if definition_index.is_none_or(|defined| index <= defined) => {
                return Some(origin);
            }
            _ if definition_index.is_none() => worklist.extend(function.get_successors(id).iter().rev()),
            _ => {}
        }
    }
    None
}
