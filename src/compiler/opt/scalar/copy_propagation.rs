//! Copy propagation (`copies`): replaces each use of a copy's destination with its source.
//!
//! ```text
//!     b = a
//!     c = b + 1      =>      c = a + 1
//! ```
//!
//! Requires SSA, in which neither variable can be reassigned between the copy and the use.
//!
//! Algorithm: builds one substitution from all copies and trivial phis (those with a single distinct input), repeating
//! until no further phi becomes trivial, and then applies it.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use oxc_index::IndexVec;

pub fn propagate_copies(function: &mut Function, context: &PassContext) {
    let mut substitution = Substitution::new(function);
    // When a temporary is copied to a source-level variable, the merged variable keeps the source-level name.
    let mut preferred_names: IndexVec<Var, Var> = function.variables.indices().collect();
    // Removing a phi in a loop can make an earlier phi trivial, so iterate to a fixed point.
    loop {
        let mut has_removed_phi = false;
        for block in function.iter_blocks() {
            for phi in &block.phis {
                if !substitution.contains(phi.result)
                    && let Some(unique_input) = find_unique_input(phi, &substitution)
                    && context.can_propagate(unique_input, &function.variables[phi.result])
                {
                    substitution.insert(phi.result, unique_input);
                    has_removed_phi |= phi.inputs.len() > 1;
                }
            }
            for copy in block.instructions.iter().filter(|instruction| instruction.op == Op::Copy) {
                let source = substitution.resolve_operand(copy.operands[0]);
                let destination = copy.result.expect("a copy has a result");
                if !context.can_propagate(source, &function.variables[destination]) {
                    continue;
                }
                substitution.insert(destination, source);
                if let Some(source) = source.as_var()
                    && function.variables[preferred_names[source]].name.is_none()
                {
                    preferred_names[source] =
                        if function.variables[destination].name.is_some() { destination } else { source };
                }
            }
        }
        if !has_removed_phi {
            break;
        }
    }
    substitution.apply_to_function(function);
    for (var, &name) in preferred_names.iter_enumerated().filter(|(var, name)| var != *name) {
        function.variables[name].value_type = function.variables[var].value_type;
    }
    function.rename_variables(|var| preferred_names[var]);
}

/// Returns the input of a trivial phi: one whose inputs, apart from its own result, all resolve to the same operand.
fn find_unique_input(phi: &Phi, substitution: &Substitution) -> Option<Operand> {
    let inputs = phi.inputs.iter().map(|&(_, input)| substitution.resolve_operand(input));
    let mut other_inputs = inputs.filter(|&input| input != phi.result.into());
    let first = other_inputs.next()?;
    other_inputs.all(|input| input == first).then_some(first)
}
