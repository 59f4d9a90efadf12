//! Function inlining (`inline`): replaces a call with a copy of the callee's body.
//!
//! ```text
//!     square(n): return n * n
//!     y = square(x) + 1            =>      y = x * x + 1
//! ```
//!
//! This removes the call overhead, and lets later passes specialize the body for its arguments.
//!
//! Requires SSA, and a direct call in a block that is not cold, to a callee that does not call itself.
//!
//! Algorithm: bottom-up over the call graph, so a callee is measured after it has been optimized. A size threshold
//! depends on the call site, and a growth budget limits each caller.

use super::call_graph::FunctionSummary;
use crate::compiler::ir::analysis::{ControlFlowGraph, Loops};
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::source::Origin;

/// The size thresholds, in instructions: at any call site, in a loop, and at the callee's only call site.
const MAX_CALLEE_SIZE: usize = 24;
const MAX_CALLEE_SIZE_IN_LOOP: usize = 90;
const MAX_CALLEE_SIZE_AT_ONLY_CALL: usize = 400;
/// Above this height in the call graph only `MAX_CALLEE_SIZE` applies. Otherwise the same code would be optimized
/// again in every function of a long call chain.
const MAX_INLINE_CHAIN_HEIGHT: usize = 10;
/// A caller may grow by its own size plus this many instructions.
const MAX_GROWTH: usize = 1500;
/// Scheme's library is linked into every Scheme program, so its growth limit is lower.
const MAX_GROWTH_IN_LIBRARY: usize = 150;

pub fn inline_calls(function: &mut Function, context: &PassContext) {
    if function.iter_referenced_functions().all(|callee| callee == context.function_id) {
        return;
    }
    let cfg = ControlFlowGraph::new(function);
    let loops = Loops::from_cfg(&cfg);
    let mut growth_budget = function.count_instructions()
        + if context.module.is_library() { MAX_GROWTH_IN_LIBRARY } else { MAX_GROWTH };
    inline_selected_calls(function, |callee, block, is_cold| {
        let summary = &context.summaries[callee];
        let is_in_loop = loops.get_depth(block) > 0;
        // After one failed type guard, the rest of a Scheme function runs in its generic copy. Inlined into the top
        // level, one callee's failed guard would slow all the code after it.
        let is_scheme_top_level =
            context.module.scheme.is_some() && context.function_id == ENTRY && !is_in_loop;
        if summary.is_self_recursive || !summary.is_optimized || is_cold || is_scheme_top_level {
            return None;
        }
        let is_repeated = is_in_loop || context.summaries[context.function_id].is_recursive;
        if summary.size > get_size_threshold(summary, is_repeated) {
            return None;
        }
        growth_budget = growth_budget.checked_sub(summary.size)?;
        Some(&context.module.functions[callee])
    });
}

fn get_size_threshold(callee: &FunctionSummary, is_repeated: bool) -> usize {
    // A Scheme loop is a recursive function whose only caller may be the enclosing loop, so height does not limit it.
    if callee.height > MAX_INLINE_CHAIN_HEIGHT && !callee.is_recursive {
        MAX_CALLEE_SIZE
    } else if callee.reference_count == 1 {
        MAX_CALLEE_SIZE_AT_ONLY_CALL
    } else if is_repeated && !callee.is_recursive {
        MAX_CALLEE_SIZE_IN_LOOP
    } else {
        MAX_CALLEE_SIZE
    }
}

/// Inlines each direct call for which `select_body` returns a body. Its arguments are the callee, the block that
/// originally held the call, and whether that block is cold.
pub fn inline_selected_calls<'a>(
    function: &mut Function,
    mut select_body: impl FnMut(FunctionId, BlockId, bool) -> Option<&'a Function>,
) {
    for id in function.order.clone() {
        let mut current = id;
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let body = match instruction.op {
                Op::Call(Callee::Function(callee)) => select_body(callee, id, function.blocks[id].is_cold),
                _ => None,
            };
            match body {
                Some(body) => current = splice_callee(function, current, &instruction, body, false),
                None => function.blocks[current].instructions.push(instruction),
            }
        }
        function.replace_phi_predecessor(current, id);
        let Terminator { kind: exit, operands, origin } = function.blocks[current].terminator.clone();
        if let TerminatorKind::TailCall(callee @ Callee::Function(target)) = exit
            && let Some(body) = select_body(target, id, function.blocks[id].is_cold)
        {
            let call = Instruction::new(Op::Call(callee), &operands, None, origin);
            splice_callee(function, current, &call, body, true);
        }
    }
    function.remove_unreachable_blocks();
}

/// Ends `block` with a jump to a copy of `callee`, and returns the block where the caller continues. If `is_tail`, the
/// copy keeps its returns and tail calls.
fn splice_callee(
    function: &mut Function,
    block: BlockId,
    call: &Instruction,
    callee: &Function,
    is_tail: bool,
) -> BlockId {
    // Copy only the variables that are still defined, or deleted ones would accumulate along a call chain.
    let mut new_vars = oxc_index::index_vec![Var::new(0); callee.variables.len()];
    for (var, _) in callee.iter_definitions() {
        new_vars[var] = function.variables.push(callee.variables[var].clone());
    }
    let map_variable = |var: Var| new_vars[var];
    let mut new_blocks = oxc_index::index_vec![block; callee.blocks.len()];
    for (&old, new) in callee.order.iter().zip(function.blocks.len()..) {
        new_blocks[old] = BlockId::new(new);
    }
    let continuation = BlockId::new(function.blocks.len() + callee.order.len());

    let mut results = Vec::new();
    for &old in &callee.order {
        let mut copy = callee.blocks[old].clone();
        copy.rename_variables(map_variable);
        copy.iter_origins_mut().for_each(|origin| *origin = origin.with_call_site(call.origin));
        copy.phis.iter_mut().flat_map(|phi| &mut phi.inputs).for_each(|(from, _)| *from = new_blocks[*from]);
        copy.terminator.kind.get_successors_mut().iter_mut().for_each(|target| *target = new_blocks[*target]);
        if !is_tail {
            demote_tail_call(function, &mut copy, call.origin);
        }
        if copy.terminator.kind == TerminatorKind::Return && !is_tail {
            // The call may have a result variable although the callee returns no value.
            results.push((
                new_blocks[old],
                copy.terminator.operands.first().copied().unwrap_or(Operand::Int(0)),
            ));
            copy.terminator = Terminator::new_jump(continuation, copy.terminator.origin);
        }
        function.add_block(copy);
    }

    let caller = &mut function.blocks[block];
    let arguments = call.operands.iter().zip(&callee.parameters);
    caller.instructions.extend(
        arguments
            .map(|(&value, &parameter)| Instruction::new_copy(value, map_variable(parameter), call.origin)),
    );
    let caller_terminator = std::mem::replace(
        &mut caller.terminator,
        Terminator::new_jump(new_blocks[callee.get_entry_block()], call.origin),
    );
    let phis =
        call.result.map(|result| Phi { result, inputs: results, origin: call.origin }).into_iter().collect();
    function.add_block(Block { phis, origin: call.origin, ..Block::new(caller_terminator) })
}

/// Turns a tail call that ends `block` into a call and a return, because inlined code has no frame of its own to
/// release. The call takes the origin `call_origin`, which is where the other levels report an error in a tail call.
fn demote_tail_call(function: &mut Function, block: &mut Block, call_origin: Origin) {
    if let Terminator { kind: TerminatorKind::TailCall(callee), ref operands, origin } = block.terminator {
        let result = function.add_typed_temporary(ValueType::Tagged);
        block.instructions.push(Instruction::new(Op::Call(callee), operands, result, call_origin));
        block.terminator =
            Terminator { kind: TerminatorKind::Return, operands: [result.into()][..].into(), origin };
    }
}
