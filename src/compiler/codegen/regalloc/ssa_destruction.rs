//! SSA destruction: merges the variables that share a location, and replaces each phi with copies in its predecessors.
//!
//! ```text
//!     loop: i.2 = phi(0, i.3)             i = 0
//!           i.3 = i.2 + 1        =>       loop: i = i + 1
//! ```
//!
//! The phis of a block are one parallel move for each incoming edge, which is sequentialized on the assigned
//! locations. That avoids the swap problem. Requires split critical edges, which avoid the lost-copy problem.

use super::assign::Locations;
use super::coalesce::LiveBundles;
use crate::compiler::codegen::frame::Location;
use crate::compiler::codegen::machine_description::{MachineDescription, MachineRegister};
use crate::compiler::codegen::parallel_move::sequentialize_moves;
use crate::compiler::ir::analysis::find_representative;
use crate::compiler::ir::{BlockId, Function, Instruction, Op, Operand, ValueType, Var};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

/// Given the location of each of `bundles`, returns the location of every variable.
pub fn destruct_ssa<R: MachineRegister>(
    function: &mut Function,
    machine: &MachineDescription<R>,
    bundles: &LiveBundles<R>,
    bundle_locations: &Locations<R>,
) -> Locations<R> {
    let mut locations: Locations<R> =
        bundles.representatives.iter().map(|&id| bundle_locations[id]).collect();
    let replacements = merge_variables(function, bundles, &locations);
    for (var, &replacement) in replacements.iter_enumerated() {
        let merged_type = function.variables[replacement].value_type.max(function.variables[var].value_type);
        function.variables[replacement].value_type = merged_type;
    }
    function.rename_variables(|var| replacements[var]);
    function.for_each_block(|block| {
        block.instructions.retain(|copy| copy.op != Op::Copy || copy.operands[0].as_var() != copy.result);
    });

    replace_phis_with_copies(function, machine, &mut locations);
    locations
}

/// Appends to `locations` the location of each temporary that breaks a cycle of copies.
fn replace_phis_with_copies<R: MachineRegister>(
    function: &mut Function,
    machine: &MachineDescription<R>,
    locations: &mut Locations<R>,
) {
    let slot_ends = locations.iter().flatten().filter_map(|location| match location {
        Location::Slot(slot) => Some(slot + 1),
        _ => None,
    });
    let temporary_slot = Location::Slot(slot_ends.max().unwrap_or(0));
    for id in function.order.clone() {
        let mut edge_moves = FxHashMap::<BlockId, Vec<(Operand, Operand)>>::default();
        let phis = std::mem::take(&mut function.blocks[id].phis);
        for phi in phis.iter().filter(|phi| locations[phi.result].is_some()) {
            for &(predecessor, input) in &phi.inputs {
                edge_moves.entry(predecessor).or_default().push((input, phi.result.into()));
            }
        }
        for (predecessor, moves) in edge_moves {
            let get_location = |operand: &Operand| operand.as_var().and_then(|var| locations[var]);
            // A copy between slots goes through the scratch register, which then cannot hold the temporary.
            let writes_slot = moves
                .iter()
                .any(|(_, destination)| matches!(get_location(destination), Some(Location::Slot(_))));
            let create_temporary = |source: &Operand| {
                function.clone_variable(source.as_var().expect("a constant is not part of a cycle")).into()
            };
            let sequence = sequentialize_moves(moves, get_location, create_temporary);
            for temporary in &function.variables.raw[locations.len()..] {
                let is_float = temporary.value_type == ValueType::Float;
                let scratch = if is_float { machine.float_scratch } else { machine.scratch };
                locations.push(Some(if writes_slot { temporary_slot } else { Location::Register(scratch) }));
            }

            let origin = function.blocks[id].origin;
            for (source, destination) in sequence {
                let destination = destination.as_var().expect("the result of a phi is a variable");
                function.blocks[predecessor].instructions.push(Instruction::new_copy(
                    source,
                    destination,
                    origin,
                ));
            }
        }
    }
}

/// Maps all the variables that phis and copies connect within one location to one of them, preferably a named one.
fn merge_variables<R: MachineRegister>(
    function: &Function,
    bundles: &LiveBundles<R>,
    locations: &Locations<R>,
) -> IndexVec<Var, Var> {
    let mut parents = bundles.representatives.clone();
    let is_float = |var: Var| function.variables[var].value_type == ValueType::Float;
    for block in function.iter_blocks() {
        let phi_moves =
            block.phis.iter().flat_map(|phi| phi.inputs.iter().map(|&(_, input)| (input, Some(phi.result))));
        let copies = block.instructions.iter().filter(|instruction| instruction.op == Op::Copy);
        let moves = phi_moves.chain(copies.map(|copy| (copy.operands[0], copy.result)));
        for (source, result) in moves.filter_map(|(source, result)| source.as_var().zip(result)) {
            if locations[source] == locations[result] && is_float(source) == is_float(result) {
                let [source, result] = [source, result].map(|var| find_representative(&mut parents, var));
                parents[source] = result;
            }
        }
    }
    let mut replacements: IndexVec<Var, Var> = function.variables.indices().collect();
    for var in function.variables.indices() {
        let best = &mut replacements[find_representative(&mut parents, var)];
        *best = std::cmp::min_by_key(*best, var, |&var| (function.variables[var].name.is_none(), var));
    }
    function.variables.indices().map(|var| replacements[find_representative(&mut parents, var)]).collect()
}
