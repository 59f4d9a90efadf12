//! Tail-recursion elimination (`tail-recursion`): replaces a recursive call in tail position with a jump to the start
//! of the function.
//!
//! ```text
//!     f(n): if n == 0: return 1            f(n): product = 1
//!           return n * f(n - 1)     =>     loop: if n == 0: return product * 1
//!                                                product = product * n;  n = n - 1;  goto loop
//! ```
//!
//! Requires SSA, and the call in the same block as its return. A function with no other return is not changed, so that
//! a missing base case still overflows the stack.
//!
//! Algorithm: assigns the arguments to the parameters, jumps to the former entry block, and reconstructs SSA. A final
//! `+` or `*` of the result moves into an accumulator, which is valid because both are associative and commutative in
//! wrapping arithmetic.

use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::source::Origin;

struct RecursiveTailCall {
    block: BlockId,
    /// The index of the call among the instructions of `block`.
    index: usize,
    /// The operator and the other operand that are applied to the call's result before it is returned.
    accumulation: Option<(BinaryOp, Operand)>,
}

pub fn eliminate_tail_recursion(function: &mut Function, context: &PassContext) {
    if function.convention.has_tail_calls() {
        return eliminate_marked_tail_calls(function, context.function_id);
    }
    let returns = find_blocks_with_terminator(function, TerminatorKind::Return);
    let mut calls: Vec<RecursiveTailCall> =
        returns.iter().filter_map(|&id| match_tail_call(function, id, context.function_id)).collect();
    let accumulator_op = calls.iter().find_map(|call| call.accumulation).map(|(op, _)| op);
    calls.retain(|call| call.accumulation.is_none_or(|(op, _)| Some(op) == accumulator_op));
    if calls.is_empty() || calls.len() == returns.len() {
        return;
    }

    let header = function.get_entry_block();
    let origin = function.origin;
    let start = insert_entry_block(function);
    let accumulator = accumulator_op.map(|op| {
        let (name, identity) = if op == BinaryOp::Add { ("sum", 0) } else { ("product", 1) };
        let var = function.variables.push(Variable { name: Some(name.into()), value_type: ValueType::Int });

        function.blocks[start].instructions.push(Instruction::new_copy(Operand::Int(identity), var, origin));
        (op, var)
    });
    calls.iter().for_each(|call| replace_call_with_jump(function, call, header, accumulator));
    if let Some((op, var)) = accumulator {
        for id in returns {
            let Block { instructions, terminator, .. } = &mut function.blocks[id];
            if let (TerminatorKind::Return, [value]) = (terminator.kind, &mut terminator.operands[..]) {
                let origin = terminator.origin;
                instructions.push(Instruction::new(Op::Binary(op), &[var.into(), *value], var, origin));
                *value = var.into();
            }
        }
    }
    ssa::construct_ssa(function);
}

/// Handles Scheme, whose front end marks tail calls. The language requires them to run in constant space, so they
/// become a loop even without a base case.
fn eliminate_marked_tail_calls(function: &mut Function, function_id: FunctionId) {
    let recursive_call = TerminatorKind::TailCall(Callee::Function(function_id));
    let blocks = find_blocks_with_terminator(function, recursive_call);
    if blocks.is_empty() {
        return;
    }
    let header = function.get_entry_block();
    insert_entry_block(function);
    for block in blocks {
        let Terminator { operands, origin, .. } = function.blocks[block].terminator.clone();
        emit_back_edge(function, block, &operands, header, origin);
    }
    ssa::construct_ssa(function);
}

fn find_blocks_with_terminator(function: &Function, exit: TerminatorKind) -> Vec<BlockId> {
    function.order.iter().copied().filter(|&id| function.blocks[id].terminator.kind == exit).collect()
}

/// Inserts a new entry block, so that the old one can be a loop header: the entry block may have no predecessor.
fn insert_entry_block(function: &mut Function) -> BlockId {
    let start =
        function.blocks.push(Block::new(Terminator::new_jump(function.get_entry_block(), function.origin)));
    function.order.insert(0, start);
    start
}

fn match_tail_call(
    function: &Function,
    block: BlockId,
    function_id: FunctionId,
) -> Option<RecursiveTailCall> {
    let Block { instructions, terminator, .. } = &function.blocks[block];
    let index = instructions.iter().rposition(|instruction| !instruction.get_effects().is_pure())?;
    let call = &instructions[index];
    let later_instructions = &instructions[index + 1..];
    if call.op != Op::Call(Callee::Function(function_id)) {
        return None;
    }
    let result = call.result.map(Operand::Var);
    let returned = terminator.operands.first().copied();
    let mut uses = later_instructions
        .iter()
        .filter(|later| result.is_some_and(|result| later.operands.contains(&result)));
    let accumulation = match (uses.next(), uses.next()) {
        (None, _) if returned == result => None,
        (Some(last), None)
            if returned == last.result.map(Operand::Var)
                && std::ptr::eq(last, later_instructions.last()?) =>
        {
            let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Multiply)) = last.op else { return None };
            Some((op, *last.operands.iter().find(|&&operand| Some(operand) != result)?))
        }
        _ => return None,
    };
    Some(RecursiveTailCall { block, index, accumulation })
}

fn replace_call_with_jump(
    function: &mut Function,
    call: &RecursiveTailCall,
    header: BlockId,
    accumulator: Option<(BinaryOp, Var)>,
) {
    let mut instructions = std::mem::take(&mut function.blocks[call.block].instructions);
    let Instruction { operands: arguments, origin, .. } = instructions.remove(call.index);
    if let (Some((op, operand)), Some((_, var))) = (call.accumulation, accumulator) {
        let origin = instructions.pop().expect("the accumulation is the last instruction").origin;
        instructions.push(Instruction::new(Op::Binary(op), &[var.into(), operand], var, origin));
    }
    function.blocks[call.block].instructions = instructions;
    emit_back_edge(function, call.block, &arguments, header, origin);
}

fn emit_back_edge(
    function: &mut Function,
    block: BlockId,
    arguments: &[Operand],
    header: BlockId,
    origin: Origin,
) {
    // A parallel assignment: an argument may be another parameter, so all are read before any is written.
    let temporaries: Vec<Var> =
        function.parameters.clone().into_iter().map(|var| function.clone_variable(var)).collect();
    let instructions = &mut function.blocks[block].instructions;
    instructions.extend(
        arguments
            .iter()
            .zip(&temporaries)
            .map(|(&argument, &var)| Instruction::new_copy(argument, var, origin)),
    );
    instructions.extend(
        temporaries
            .iter()
            .zip(&function.parameters)
            .map(|(&from, &to)| Instruction::new_copy(from, to, origin)),
    );
    function.blocks[block].terminator = Terminator::new_jump(header, origin);
}
