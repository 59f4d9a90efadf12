//! The verifier: checks the invariants that every pass and the back end may assume, and must preserve.
//!
//! Control flow (this file):
//! - `Function::order` lists exactly the reachable blocks, and no edge leads to the entry block.
//! - The two targets of a branch differ.
//! - A phi has one input for each predecessor of its block.
//!
//! Types (`types.rs`), against the table of operations:
//! - An instruction has the operand count of its signature, and a direct call one argument for each parameter.
//! - Each operand is a word or a float, as the signature requires. Shift counts and tags are constants in range.
//! - An instruction has a result if its operation yields one, of a type that can hold it. A call's is optional.
//! - An operation or a constant that belongs to one calling convention occurs only in functions of that convention.
//!
//! Definitions (`definitions.rs`):
//! - No two parameters, and no two phis of one block, define the same variable.
//! - Every path from the entry to a use of a variable passes a definition of it.
//! - In SSA, each variable has one definition, which dominates its uses.
//!
//! It runs on all parsed IR, and in a debug build after each pass.

mod definitions;
mod types;

use super::analysis::ControlFlowGraph;
use super::print::format_label;
use super::{BlockId, Function, Module, TerminatorKind};
use crate::compiler::source::Origin;
use std::fmt;

/// Which rule applies to the definitions of variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IrForm {
    /// A variable may be assigned any number of times. Phis are allowed.
    Mutable,
    Ssa,
}

/// A violated invariant.
#[derive(Debug)]
pub struct VerifierError {
    pub message: String,
    /// The origin of the instruction that violates the invariant.
    pub origin: Origin,
}

impl fmt::Display for VerifierError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

type VerifierResult = Result<(), VerifierError>;

fn report_error(origin: Origin, message: impl Into<String>) -> VerifierResult {
    Err(VerifierError { message: message.into(), origin })
}

/// Returns the first violation in `function`, whose callees are in `module`.
pub fn verify_function(module: &Module, function: &Function, form: IrForm) -> VerifierResult {
    let cfg = ControlFlowGraph::new(function);
    verify_control_flow(function, &cfg)?;
    types::verify_types(module, function)?;
    match form {
        IrForm::Mutable => definitions::verify_definite_assignment(function, &cfg),
        IrForm::Ssa => definitions::verify_ssa(function, &cfg),
    }
}

fn verify_control_flow(function: &Function, cfg: &ControlFlowGraph) -> VerifierResult {
    if sort_blocks(function.order.iter().copied()) != sort_blocks(cfg.reverse_postorder.iter().copied()) {
        return report_error(function.origin, "the block order does not list exactly the reachable blocks");
    }
    if !cfg.predecessors[function.get_entry_block()].is_empty() {
        return report_error(function.origin, "the entry block has a predecessor");
    }
    for &id in &function.order {
        let block = &function.blocks[id];
        let predecessors = sort_blocks(cfg.predecessors[id].iter().copied());
        for phi in &block.phis {
            if predecessors.is_empty() {
                return report_error(
                    phi.origin,
                    "the entry block has no predecessors, so it cannot have a phi",
                );
            }
            if sort_blocks(phi.inputs.iter().map(|&(predecessor, _)| predecessor)) != predecessors {
                let labels: Vec<String> = predecessors.into_iter().map(format_label).collect();
                let labels = labels.join(", ");
                return report_error(
                    phi.origin,
                    format!("this phi needs one input for each predecessor: {labels}"),
                );
            }
        }
        if matches!(block.terminator.kind, TerminatorKind::Branch(_, [first, second]) if first == second) {
            return report_error(block.terminator.origin, "both targets of this branch are the same block");
        }
    }
    Ok(())
}

fn sort_blocks(blocks: impl Iterator<Item = BlockId>) -> Vec<BlockId> {
    let mut blocks: Vec<BlockId> = blocks.collect();
    blocks.sort();
    blocks
}
