//! Loop-invariant code motion (LICM, `hoist`): moves computations whose operands do not change in a loop to its
//! preheader.
//!
//! ```text
//!     loop: t = a * b          t = a * b
//!           s = s + t    =>    loop: s = s + t
//! ```
//!
//! Requires SSA. A load is invariant only if the loop does not write its alias class. An instruction that can trap, or
//! that depends on a check, moves only from the start of the header, because the rest of the loop may execute zero
//! times.
//!
//! Algorithm: one scan in reverse postorder, which visits definitions before uses, so a chain of invariants moves
//! together. Each goes to the preheader of the outermost loop in which it is invariant.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

/// The maximum number of loops that an instruction leaves. Hoisting further saves little, and keeps the result live
/// through every loop in between.
const MAX_HOIST_DEPTH: usize = 4;

pub fn hoist_loop_invariants(function: &mut Function, context: &PassContext) {
    let PreparedLoops { cfg, loops, preheaders, .. } = function.prepare_loops();
    let loop_writes = loops.summarize_blocks(|block| context.compute_block_writes(&function.blocks[block]));
    let mut defining_blocks = function.compute_defining_blocks();

    for &id in cfg.reverse_postorder.iter().filter(|&&id| loops.get_depth(id) > 0) {
        let mut executes_first = loops.find_loop_with_header(id).is_some();
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let effects = instruction.get_effects();
            let max_depth = if function.blocks[id].is_cold {
                0
            } else {
                compute_max_hoist_depth(function, &instruction, executes_first)
            };
            let iter_operands = || instruction.operands.iter().filter_map(|operand| operand.as_var());
            let is_invariant = |loop_id: &analysis::LoopId| {
                !loop_writes[*loop_id].overlaps(effects.reads)
                    && iter_operands().all(|var| !loops.contains(*loop_id, defining_blocks[var]))
            };
            let outermost_loop =
                loops.iter_enclosing_loops(id).take(max_depth).take_while(is_invariant).last();
            let target = outermost_loop.map_or(id, |loop_id| preheaders[loop_id]);
            executes_first &= target != id || !effects.is_observable();
            if let Some(result) = instruction.result {
                defining_blocks[result] = target;
            }
            function.blocks[target].instructions.push(instruction);
        }
    }
}

/// Returns the number of loops that `instruction` may leave if it is invariant in them. `executes_first` means that it
/// is in a loop header, with no observable effect before it.
fn compute_max_hoist_depth(function: &Function, instruction: &Instruction, executes_first: bool) -> usize {
    let effects = instruction.get_effects();
    if effects.has_side_effects || effects.allocates || effects.writes != AliasSet::NONE {
        return 0;
    }
    // Speculative arithmetic on a Scheme value whose tag is unchecked could produce an invalid pointer.
    if instruction.is_speculatable() && !function.convention.is_garbage_collected() {
        MAX_HOIST_DEPTH
    } else {
        usize::from(executes_first)
    }
}
