//! Heap check insertion: makes one check of the heap limit cover consecutive allocations of a basic block.
//!
//! ```text
//!     a = allocate x, y                check heap
//!     b = allocate a, z        =>      a = allocate x, y
//!                                      b = allocate a, z
//! ```

use super::WORD_BYTES;
use crate::compiler::ir::{Function, Instruction, Op, Operand};
use crate::compiler::runtime_abi::context::BYTES_PER_HEAP_CHECK;

/// Inserts a check before the first allocation of each block of `function`. Another follows only after a call,
/// which may itself allocate, or after `BYTES_PER_HEAP_CHECK`.
pub fn insert_heap_checks(function: &mut Function) {
    function.for_each_block(|block| {
        let mut available_bytes = 0;
        for instruction in std::mem::take(&mut block.instructions) {
            match instruction.op {
                Op::Allocate(_) => {
                    let object_bytes = get_object_bytes(&instruction.operands);
                    if available_bytes < object_bytes {
                        block.instructions.push(Instruction::new(
                            Op::CheckHeap,
                            &[],
                            None,
                            instruction.origin,
                        ));
                        available_bytes = BYTES_PER_HEAP_CHECK;
                    }
                    available_bytes = available_bytes
                        .checked_sub(object_bytes)
                        .expect("an inline allocation is at most BYTES_PER_HEAP_CHECK");
                }
                Op::Call(_) | Op::Generic(_) => available_bytes = 0,
                _ => {}
            }
            block.instructions.push(instruction);
        }
    });
}

/// The size of an object that consists of `words`. The collector needs two words to store a forwarding address.
pub fn get_object_bytes(words: &[Operand]) -> usize {
    WORD_BYTES as usize * words.len().max(2)
}
