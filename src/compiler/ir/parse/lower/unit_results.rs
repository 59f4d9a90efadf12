//! Defines the result of a function that returns no value, so that reading it gives 0 at every level.
//!
//! The course's IR gives every call a result variable, and a front end may copy or return that.

use crate::compiler::ir::operation_table::ResultKind;
use crate::compiler::ir::*;

pub fn define_unit_results(module: &mut Module) {
    let returns_value: IndexVec<FunctionId, bool> =
        module.functions.iter().map(Function::has_return_value).collect();
    let is_void_call = |op: Op| match op {
        Op::Call(Callee::Function(id)) => !returns_value[id],
        _ => op.find_operator().is_some_and(|operator| operator.result == ResultKind::Void),
    };
    for (function, &returns_value) in module.functions.iter_mut().zip(&returns_value) {
        let use_counts = function.count_uses();
        function.for_each_block(|block| {
            for mut instruction in std::mem::take(&mut block.instructions) {
                let Instruction { op, origin, .. } = instruction;
                let unit_result =
                    instruction.result.take_if(|result| use_counts[*result] > 0 && is_void_call(op));
                block.instructions.push(instruction);
                block
                    .instructions
                    .extend(unit_result.map(|result| Instruction::new_copy(Operand::Int(0), result, origin)));
            }
            if returns_value
                && block.terminator.kind == TerminatorKind::Return
                && block.terminator.operands.is_empty()
            {
                block.terminator.operands.push(Operand::Int(0));
            }
        });
    }
}
