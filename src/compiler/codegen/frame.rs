//! Frame layout: the location of each variable of a function, and the contents of its stack frame.
//!
//! Slots and stack arguments are only numbered here. Their addresses depend on the target.

use super::machine_description::{MachineDescription, MachineRegister};
use crate::compiler::ir::{BlockId, Function, Var};
use oxc_index::{IndexVec, index_vec};

#[derive(Clone, Debug)]
pub struct FrameLayout<R> {
    /// `None` for a variable that is never read.
    pub locations: IndexVec<Var, Option<Location<R>>>,
    pub slot_count: u32,
    /// The callee-saved registers that the prologue saves, in that order.
    pub saved_registers: Vec<R>,
    /// `None` if slots are addressed relative to the stack pointer.
    pub frame_pointer: Option<R>,
    /// The frame is padded so that the stack pointer is a multiple of this many bytes.
    pub stack_alignment: i32,
    /// No value stays in a register from one IR instruction to the next.
    pub is_unoptimized: bool,
    /// The function's entry and its innermost loops are aligned for instruction fetch.
    pub is_aligned: bool,
    pub block_states: IndexVec<BlockId, FrameState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Location<R> {
    Register(R),
    Slot(u32),
    /// An argument in the caller's frame. The first one that is passed on the stack has index 0.
    StackArgument(u32),
}

/// Whether the frame exists while a block executes. After shrink-wrapping, an early return may never create it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameState {
    Absent,
    /// The block starts with the prologue.
    Prologue,
    Present,
}

impl<R: MachineRegister> FrameLayout<R> {
    /// The layout of `-O0`, which gives every variable of `function` its own slot.
    pub fn new_unoptimized(function: &Function, machine: &MachineDescription<R>) -> Self {
        let mut locations = index_vec![None; function.variables.len()];
        if machine.has_stack_parameters {
            for (&parameter, index) in function.parameters.iter().skip(machine.parameters.len()).zip(0..) {
                locations[parameter] = Some(Location::StackArgument(index));
            }
        }
        let mut slot_count = 0;
        for location in locations.iter_mut().filter(|location| location.is_none()) {
            *location = Some(Location::Slot(slot_count));
            slot_count += 1;
        }
        let mut block_states = index_vec![FrameState::Present; function.blocks.len()];
        block_states[function.get_entry_block()] = FrameState::Prologue;
        FrameLayout {
            locations,
            slot_count,
            saved_registers: Vec::from_iter(machine.frame_pointer),
            frame_pointer: machine.frame_pointer,
            stack_alignment: machine.stack_alignment,
            is_unoptimized: true,
            is_aligned: false,
            block_states,
        }
    }

    pub fn has_frame_pointer(&self) -> bool {
        self.frame_pointer.is_some()
    }
}

impl<R: Copy> Location<R> {
    pub fn as_register(&self) -> Option<R> {
        if let Location::Register(register) = *self { Some(register) } else { None }
    }
}
