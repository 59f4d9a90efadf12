//! Store sinking (`factor`): when both arms of a branch store to the same array element, sinks the store to the merge
//! block, and hoists their common bounds check above the branch.
//!
//! ```text
//!     if x < y: check k;  m[k] = x             check k
//!     else:     check k;  m[k] = y      =>     if x < y: t = x  else: t = y
//!                                              m[k] = t
//! ```
//!
//! The arms are then often small enough for if-conversion.
//!
//! Requires SSA, and a diamond whose arms are single blocks that each end with the store.
//!
//! Algorithm: pattern matching on each diamond. A new phi selects the stored value.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

pub fn sink_stores(function: &mut Function, _: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    for &merge in &cfg.reverse_postorder {
        if let [left, right] = cfg.predecessors[merge][..]
            && let Some(head) = cfg.get_single_predecessor(left)
            && cfg.get_single_predecessor(right) == Some(head)
            && let TerminatorKind::Branch(_, arms) = function.blocks[head].terminator.kind
            && arms
                .iter()
                .all(|&arm| function.get_successors(arm) == [merge] && !function.blocks[arm].is_cold)
            && sink_common_store(function, arms, merge).is_some()
        {
            hoist_common_check(function, head, arms);
        }
    }
    function.remove_unreachable_blocks();
}

/// Moves a store that both `arms` make to the start of `merge`. It must be the last impure instruction of each arm.
fn sink_common_store(function: &mut Function, arms: [BlockId; 2], merge: BlockId) -> Option<()> {
    let find_last_impure = |arm: BlockId| {
        function.blocks[arm]
            .instructions
            .iter()
            .enumerate()
            .rfind(|(_, instruction)| !instruction.get_effects().is_pure())
    };
    let (first_index, first) = find_last_impure(arms[0])?;
    let (second_index, second) = find_last_impure(arms[1])?;
    let is_same = matches!(first.op, Op::Store(MemoryAccess::ELEMENT))
        && first.op == second.op
        && first.operands[..2] == second.operands[..2];
    if !is_same {
        return None;
    }
    let result = function.add_temporary();
    let mut store = function.blocks[arms[0]].instructions.remove(first_index);
    let second_store = function.blocks[arms[1]].instructions.remove(second_index);
    let inputs = vec![(arms[0], store.operands[2]), (arms[1], second_store.operands[2])];
    store.operands[2] = result.into();
    function.blocks[merge].phis.push(Phi { result, inputs, origin: store.origin });
    function.blocks[merge].instructions.insert(0, store);
    Some(())
}

/// Moves a check that is the first observable instruction of both `arms` to the end of `head`. If it fails, the
/// original branch is still evaluated, so that the error has the source span of the arm that would have run.
fn hoist_common_check(function: &mut Function, head: BlockId, arms: [BlockId; 2]) -> Option<()> {
    let find_first_observable = |arm: BlockId| {
        function.blocks[arm]
            .instructions
            .iter()
            .enumerate()
            .find(|(_, instruction)| instruction.get_effects().is_observable())
    };
    let (first_index, first) = find_first_observable(arms[0])?;
    let (second_index, second) = find_first_observable(arms[1])?;
    let Op::Check(condition, trap_code) = first.op else { return None };
    if (first.op, &first.operands) != (second.op, &second.operands) {
        return None;
    }
    let operands = first.operands[..2].into();
    let origin = first.origin;
    let traps = [(arms[0], first_index), (arms[1], second_index)].map(|(arm, index)| {
        let Instruction { operands, origin, .. } = function.blocks[arm].instructions.remove(index);
        let trap =
            Terminator { kind: TerminatorKind::Trap(trap_code), operands: operands[2..].into(), origin };
        function.add_block(Block::new_cold(trap))
    });
    let mut failure_block = Block::new_cold(function.blocks[head].terminator.clone());
    failure_block.terminator.kind.get_successors_mut().copy_from_slice(&traps);
    let end = function.blocks[head].instructions.len();
    let targets = [function.split_block(head, end), function.add_block(failure_block)];
    function.blocks[head].terminator =
        Terminator { kind: TerminatorKind::Branch(condition, targets), operands, origin };
    Some(())
}
