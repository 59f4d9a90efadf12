//! Address-mode folding (`addressing`): moves the constant part of an index into the offset of its load or store.
//!
//! ```text
//!     j = i + 1;  x = memory[base + 8 * j]      =>      x = memory[base + 8 * i + 8]
//! ```
//!
//! Requires SSA. The new offset must fit in 32 bits, and the index may have no use other than as an index.
//!
//! Algorithm: one scan, which matches each index's definition against `constant` and `variable + constant`.

use super::definition_map::DefinitionMap;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;

pub fn fold_addresses(function: &mut Function, _: &PassContext) {
    let definitions = DefinitionMap::new(function);
    // An index with another use, such as a bounds check, is computed anyway. Folding it would keep both `i` and `j`
    // live, and raise register pressure.
    let mut non_index_use_counts = function.count_uses();
    for index in
        function.iter_instructions().filter_map(|instruction| get_index_operand(instruction)?.as_var())
    {
        non_index_use_counts[index] -= 1;
    }
    function.for_each_block(|block| {
        for instruction in &mut block.instructions {
            let Some(index) = get_index_operand(instruction) else { continue };
            if index.as_var().is_some_and(|var| non_index_use_counts[var] > 0) {
                continue;
            }
            if let Some(constant) = index.as_constant() {
                fold_into_offset(instruction, None, constant);
            } else if let Some((variable_index, constant)) =
                definitions.match_constant_operation(index, BinaryOp::Add)
            {
                fold_into_offset(instruction, Some(variable_index), constant);
            }
        }
    });
}

/// Adds `constant`, scaled, to the instruction's offset, unless the sum overflows 32 bits. `variable_index` is the
/// index without `constant`, or `None` if the whole index is constant.
fn fold_into_offset(instruction: &mut Instruction, variable_index: Option<Operand>, constant: i64) {
    let (Op::Load(access) | Op::Store(access)) = &mut instruction.op else { return };
    let offset = i128::from(access.offset) + i128::from(constant) * i128::from(access.scale);
    let Ok(offset) = i32::try_from(offset) else { return };
    access.offset = offset;
    match variable_index {
        Some(variable_index) => instruction.operands[1] = variable_index,
        None => {
            access.scale = 0;
            instruction.operands.remove(1);
        }
    }
}

fn get_index_operand(instruction: &Instruction) -> Option<Operand> {
    matches!(instruction.op, Op::Load(access) | Op::Store(access) if access.scale > 0)
        .then(|| instruction.operands[1])
}
