//! If-conversion (`if-conversion`): executes both arms of a small branch and selects the result, so that there is no
//! branch to mispredict.
//!
//! ```text
//!     if a < b: m = a  else: m = b + 1      =>      t = b + 1;  m = a < b ? a : t
//! ```
//!
//! Requires SSA, and a diamond or triangle whose arms hold only instructions that are safe to execute speculatively.
//!
//! Algorithm: in postorder, moves the arms' instructions above the branch, and turns each phi at the merge into a
//! select.

use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

/// The maximum number of instructions, selects included, that may replace a branch.
const MAX_INSTRUCTIONS: usize = 7;
const MAX_SELECTS: usize = 3;

pub fn convert_branches(function: &mut Function, _: &PassContext) {
    let cfg = ControlFlowGraph::new(function);
    for &id in cfg.reverse_postorder.iter().rev() {
        let TerminatorKind::Branch(condition, targets) = function.blocks[id].terminator.kind else {
            continue;
        };
        // For each outcome, the merge block and its predecessor on that path, which is `id` itself in a triangle.
        let [(then_block, merge), (else_block, else_merge)] =
            targets.map(|target| match function.blocks[target].terminator.kind {
                TerminatorKind::Jump(merge) if cfg.get_single_predecessor(target).is_some() => {
                    (target, merge)
                }
                _ => (id, target),
            });
        let arms: Vec<BlockId> = [then_block, else_block].into_iter().filter(|&arm| arm != id).collect();
        if merge == else_merge
            && is_profitable(function, &arms, [then_block, else_block], merge)
            && !is_dependent_on_type_test(function, condition, id, &arms)
        {
            convert_branch(function, id, condition, &arms, [then_block, else_block], merge);
        }
    }
    function.remove_unreachable_blocks();
}

fn is_profitable(
    function: &Function,
    arms: &[BlockId],
    [then_block, else_block]: [BlockId; 2],
    merge: BlockId,
) -> bool {
    let iter_arms = || arms.iter().map(|&arm| &function.blocks[arm]);
    let is_cheap = |instruction: &Instruction| {
        instruction.is_speculatable() && !matches!(instruction.op, Op::Binary(op) if op.is_division())
    };
    let select_count = function.blocks[merge]
        .phis
        .iter()
        .filter(|phi| phi.get_input(then_block) != phi.get_input(else_block))
        .count();
    let has_floats = function.blocks[merge]
        .phis
        .iter()
        .any(|phi| function.variables[phi.result].value_type == ValueType::Float);
    !has_floats
        && select_count <= MAX_SELECTS
        && select_count + iter_arms().map(|arm| arm.instructions.len()).sum::<usize>() <= MAX_INSTRUCTIONS
        && iter_arms().all(|arm| !arm.is_cold && arm.phis.is_empty() && arm.instructions.iter().all(is_cheap))
}

/// Whether the value type of a variable in `arms` may depend on `condition`, as `x | 8` is a fixnum only if `x` is.
/// Computed speculatively, that variable could hide a pointer from the garbage collector, or give it an invalid one.
fn is_dependent_on_type_test(
    function: &Function,
    condition: Condition,
    id: BlockId,
    arms: &[BlockId],
) -> bool {
    use Condition::*;
    let get_type = |var: Var| function.variables[var].value_type;
    let has_tagged_operand = |operands: &[Operand]| {
        operands.iter().any(|operand| operand.as_var().map(get_type) == Some(ValueType::Tagged))
    };
    let is_narrowing = |Instruction { op, operands, result, .. }: &Instruction| {
        matches!(result.map(get_type), Some(ValueType::Fixnum | ValueType::Character))
            && has_tagged_operand(if let Op::Select(_) = op { &operands[2..] } else { operands })
    };
    matches!(condition, HasTag | LacksTag | HasLowByte | LacksLowByte | Equal | NotEqual)
        && has_tagged_operand(&function.blocks[id].terminator.operands)
        && arms.iter().flat_map(|&arm| &function.blocks[arm].instructions).any(is_narrowing)
}

fn convert_branch(
    function: &mut Function,
    id: BlockId,
    condition: Condition,
    arms: &[BlockId],
    [then_block, else_block]: [BlockId; 2],
    merge: BlockId,
) {
    let mut instructions: Vec<_> =
        arms.iter().flat_map(|&arm| std::mem::take(&mut function.blocks[arm].instructions)).collect();
    let Terminator { operands: compared, origin, .. } = function.blocks[id].terminator.clone();
    let mut phis = std::mem::take(&mut function.blocks[merge].phis);
    for phi in &mut phis {
        let (mut value, else_value) = (phi.get_input(then_block), phi.get_input(else_block));
        if value != else_value {
            let selected = function.clone_variable(phi.result);
            let operands = [compared[0], compared[1], value, else_value];
            instructions.push(Instruction::new(Op::Select(condition), &operands, selected, origin));
            value = selected.into();
        }
        phi.inputs.retain(|&(from, _)| from != then_block && from != else_block);
        phi.inputs.push((id, value));
    }
    function.blocks[merge].phis = phis;
    function.blocks[id].instructions.extend(instructions);
    function.blocks[id].terminator = Terminator::new_jump(merge, origin);
}
