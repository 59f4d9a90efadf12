//! SSA construction: gives each assignment its own variable, and merges the versions with phi functions.
//!
//! ```text
//!     x = 1                      x = 1
//!     if c: x = 2       =>       if c: x.2 = 2
//!     print x                    x.3 = phi(x, x.2);  print x.3
//! ```
//!
//! The algorithm is that of Cytron et al.: phis go on the iterated dominance frontier of the definitions. A variable
//! with one definition is unchanged, so a pass may duplicate code and then call `construct_ssa` to repair SSA form.

use super::analysis::{ControlFlowGraph, Dominators, TreeVisit};
use super::*;
use oxc_index::index_vec;

/// The blocks that define each variable, with one entry for each definition.
type DefinitionBlocks = IndexVec<Var, SmallVec<BlockId, 2>>;

pub fn construct_ssa(function: &mut Function) {
    function.remove_unreachable_blocks();
    let mut definition_blocks: DefinitionBlocks = index_vec![SmallVec::new(); function.variables.len()];
    function.iter_definitions().for_each(|(var, block)| definition_blocks[var].push(block));
    if definition_blocks.iter().all(|blocks| blocks.len() < 2) {
        return;
    }
    let cfg = ControlFlowGraph::new(function);
    let dominators = Dominators::new(&cfg);
    insert_phis(function, &definition_blocks, &cfg, &dominators);
    rename_variables(function, &definition_blocks, &dominators);
    remove_unused_definitions(function, |_| false);
}

fn insert_phis(
    function: &mut Function,
    definition_blocks: &DefinitionBlocks,
    cfg: &ControlFlowGraph,
    dominators: &Dominators,
) {
    let frontiers = compute_dominance_frontiers(cfg, dominators);
    let scopes = compute_variable_scopes(function, definition_blocks, dominators);
    let mut has_phi_for = index_vec![None; function.blocks.len()];
    for (var, blocks) in definition_blocks.iter_enumerated() {
        let Some(scope) = scopes[var] else { continue };
        for &block in blocks {
            if function.blocks[block].phis.iter().any(|phi| phi.result == var) {
                has_phi_for[block] = Some(var);
            }
        }
        let mut worklist = blocks.to_vec();
        while let Some(block) = worklist.pop() {
            for &join in &frontiers[block] {
                let in_scope = join != scope && dominators.dominates(scope, join);
                if in_scope && has_phi_for[join].replace(var) != Some(var) {
                    let inputs =
                        cfg.predecessors[join].iter().map(|&predecessor| (predecessor, var.into())).collect();
                    let origin = function.blocks[join].origin;
                    function.blocks[join].phis.push(Phi { result: var, inputs, origin });
                    worklist.push(join);
                }
            }
        }
    }
}

/// For each block, the join points that it does not strictly dominate, though it dominates one of their predecessors.
fn compute_dominance_frontiers(
    cfg: &ControlFlowGraph,
    dominators: &Dominators,
) -> IndexVec<BlockId, SmallVec<BlockId, 2>> {
    let mut frontiers: IndexVec<BlockId, SmallVec<BlockId, 2>> =
        index_vec![SmallVec::new(); cfg.rpo_index.len()];
    for &join in cfg.reverse_postorder.iter().filter(|&&block| cfg.predecessors[block].len() > 1) {
        for mut block in cfg.predecessors[join].iter().copied() {
            while block != dominators.immediate_dominator[join] && frontiers[block].last() != Some(&join) {
                frontiers[block].push(join);
                block = dominators.immediate_dominator[block];
            }
        }
    }
    frontiers
}

/// For each variable with several definitions, the nearest common dominator of its definitions and uses. The variable
/// is dead on entry to that block, so it needs no phi there or outside its subtree.
fn compute_variable_scopes(
    function: &Function,
    definition_blocks: &DefinitionBlocks,
    dominators: &Dominators,
) -> IndexVec<Var, Option<BlockId>> {
    let is_upward_exposed = find_upward_exposed_variables(function);
    let mut scopes = index_vec![None; function.variables.len()];
    for (var, block) in function.iter_definitions().chain(function.iter_uses()) {
        if definition_blocks[var].len() > 1 && is_upward_exposed[var] {
            scopes[var] =
                Some(scopes[var].map_or(block, |scope| dominators.find_common_dominator(scope, block)));
        }
    }
    scopes
}

/// Whether each variable has an upward-exposed use: one that no definition in the same block precedes. Only then can
/// it need a phi.
fn find_upward_exposed_variables(function: &Function) -> IndexVec<Var, bool> {
    let mut is_upward_exposed = index_vec![false; function.variables.len()];
    let mut defining_block = index_vec![None; function.variables.len()];
    for &id in &function.order {
        let block = &function.blocks[id];
        let mut visit_use = |operand: &Operand, defining_block: &IndexVec<Var, Option<BlockId>>| {
            if let Some(var) = operand.as_var() {
                is_upward_exposed[var] |= defining_block[var] != Some(id);
            }
        };
        block.phis.iter().for_each(|phi| defining_block[phi.result] = Some(id));
        for instruction in &block.instructions {
            instruction.operands.iter().for_each(|operand| visit_use(operand, &defining_block));
            if let Some(result) = instruction.result {
                defining_block[result] = Some(id);
            }
        }
        block.terminator.operands.iter().for_each(|operand| visit_use(operand, &defining_block));
        let phis = function.get_successors(id).iter().flat_map(|&successor| &function.blocks[successor].phis);
        phis.for_each(|phi| visit_use(&phi.get_input(id), &defining_block));
    }
    is_upward_exposed
}

fn rename_variables(function: &mut Function, definition_blocks: &DefinitionBlocks, dominators: &Dominators) {
    let Function { blocks, variables, parameters, .. } = function;
    // On a path where a variable is undefined it is never read, so any value is correct.
    let get_initial_value =
        |var: Var| if definition_blocks[var].len() > 1 { Operand::Int(0) } else { var.into() };
    let mut current: IndexVec<Var, Operand> = variables.indices().map(get_initial_value).collect();
    let mut name_is_taken = index_vec![false; variables.len()];
    for &parameter in parameters.iter() {
        current[parameter] = parameter.into();
        name_is_taken[parameter] = true;
    }

    // An undo log of `current` along the path in the dominator tree, and the log's length on entry to each block of
    // that path.
    let mut undo_log = Vec::<(Var, Operand)>::new();
    let mut log_lengths = Vec::new();
    for visit in dominators.walk_tree() {
        let TreeVisit::Enter(id) = visit else {
            let log_length = log_lengths.pop().expect("a block is left after it is entered");
            undo_log.drain(log_length..).rev().for_each(|(var, previous)| current[var] = previous);
            continue;
        };
        log_lengths.push(undo_log.len());
        let visit_use = |operand: &mut Operand, current: &IndexVec<Var, Operand>| {
            *operand = operand.as_var().map_or(*operand, |var| current[var]);
        };
        let mut visit_definition = |result: &mut Var, current: &mut IndexVec<Var, Operand>| {
            let var = *result;
            if std::mem::replace(&mut name_is_taken[var], true) {
                *result = variables.push(variables[var].clone());
            }
            undo_log.push((var, std::mem::replace(&mut current[var], Operand::Var(*result))));
        };

        let block = &mut blocks[id];
        block.phis.iter_mut().for_each(|phi| visit_definition(&mut phi.result, &mut current));
        for instruction in &mut block.instructions {
            instruction.operands.iter_mut().for_each(|operand| visit_use(operand, &current));
            instruction.result.iter_mut().for_each(|result| visit_definition(result, &mut current));
        }
        block.terminator.operands.iter_mut().for_each(|operand| visit_use(operand, &current));
        let terminator_kind = block.terminator.kind;
        for &successor in terminator_kind.get_successors() {
            for phi in &mut blocks[successor].phis {
                let input_index = phi.find_input_index(id);
                visit_use(&mut phi.inputs[input_index].1, &current);
            }
        }
    }
}

/// Replaces each phi with a copy from a new temporary, which each predecessor assigns before its terminator.
///
/// This is Method I of Sreedhar et al. The temporaries keep the phis of a block parallel, and make it unnecessary to
/// split critical edges. It is for unoptimized code: the register allocator has its own, which coalesces.
pub fn replace_phis_with_copies(function: &mut Function) {
    for id in function.order.clone() {
        let mut result_copies = Vec::new();
        for Phi { result, inputs, origin } in std::mem::take(&mut function.blocks[id].phis) {
            let temporary = function.add_typed_temporary(function.variables[result].value_type);
            for (predecessor, input) in inputs {
                function.blocks[predecessor]
                    .instructions
                    .push(Instruction::new_copy(input, temporary, origin));
            }
            result_copies.push(Instruction::new_copy(temporary, result, origin));
        }
        function.blocks[id].instructions.splice(..0, result_copies);
    }
}

/// Mark-and-sweep dead code elimination: removes the phis, and the instructions for which `is_optional` holds, whose
/// results no remaining instruction uses. Unlike use counts, marking also removes dead cycles.
pub fn remove_unused_definitions(function: &mut Function, is_optional: impl Fn(&Instruction) -> bool) {
    enum Definition<'a> {
        Phi(&'a Phi),
        Instruction(&'a Instruction),
    }
    let mut definitions: IndexVec<Var, Option<Definition>> =
        function.variables.iter().map(|_| None).collect();
    let mut worklist = Vec::<Operand>::new();
    for block in function.iter_blocks() {
        block.phis.iter().for_each(|phi| definitions[phi.result] = Some(Definition::Phi(phi)));
        for instruction in &block.instructions {
            match instruction.result {
                Some(result) if is_optional(instruction) => {
                    definitions[result] = Some(Definition::Instruction(instruction))
                }
                _ => worklist.extend(&instruction.operands),
            }
        }
        worklist.extend(&block.terminator.operands);
    }
    while let Some(operand) = worklist.pop() {
        match operand.as_var().and_then(|var| definitions[var].take()) {
            Some(Definition::Phi(phi)) => worklist.extend(phi.inputs.iter().map(|&(_, input)| input)),
            Some(Definition::Instruction(instruction)) => worklist.extend(&instruction.operands),
            None => {}
        }
    }

    let is_unused: IndexVec<Var, bool> = definitions.iter().map(Option::is_some).collect();
    function.for_each_block(|block| {
        block.phis.retain(|phi| !is_unused[phi.result]);
        block.instructions.retain(|instruction| !instruction.result.is_some_and(|result| is_unused[result]));
    });
}
