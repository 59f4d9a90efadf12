//! The addresses in a stack frame.
//!
//! ```text
//!        -O0                                 optimized
//!   16(%rbp)  the seventh argument                     the seventh argument
//!    8(%rbp)  the return address                       the return address
//!    0(%rbp)  the caller's %rbp                        the callee-saved registers in use
//!   -8(%rbp)  slot 0                         8(%rsp)   slot 1
//!  -16(%rbp)  slot 1                         0(%rsp)   slot 0
//! ```
//!
//! A Scheme frame has only slots, which are addressed from `%rsp` at every optimization level.

use super::instruction::Operand;
use super::register::Register::{self, Rsp};
use crate::compiler::codegen::{self, WORD_BYTES};

pub type FrameLayout = codegen::FrameLayout<Register>;
pub type Location = codegen::Location<Register>;

impl FrameLayout {
    /// The bytes that the prologue allocates: the slots, and the padding that aligns the stack pointer for a call.
    pub(super) fn get_slot_bytes(&self) -> i32 {
        let slot_bytes = WORD_BYTES * self.slot_count as i32;
        // The return address and the saved registers.
        let pushed_bytes = WORD_BYTES + WORD_BYTES * self.saved_registers.len() as i32;
        slot_bytes + (-(pushed_bytes + slot_bytes)).rem_euclid(self.stack_alignment)
    }

    /// The distance in bytes from the stack pointer up to the return address, after the prologue.
    pub fn get_size(&self) -> i32 {
        WORD_BYTES * self.saved_registers.len() as i32 + self.get_slot_bytes()
    }

    /// The operand for `location` while the stack pointer is `stack_depth` bytes below the return address.
    pub(super) fn get_operand(&self, location: Location, stack_depth: i32) -> Operand {
        match (location, self.frame_pointer) {
            (Location::Register(register), _) => register.into(),
            (Location::Slot(slot), Some(base)) => base.to_memory(-WORD_BYTES * (slot as i32 + 1)),
            (Location::Slot(slot), None) => {
                Rsp.to_memory(stack_depth - self.get_size() + WORD_BYTES * slot as i32)
            }
            (Location::StackArgument(index), Some(base)) => base.to_memory(WORD_BYTES * (index as i32 + 2)),
            (Location::StackArgument(index), None) => {
                Rsp.to_memory(stack_depth + WORD_BYTES * (index as i32 + 1))
            }
        }
    }
}
