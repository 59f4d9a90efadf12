//! The target-independent half of the back end. It names no register, flag or mnemonic.
//!
//! ```text
//! IR ─ heap_checks ─ regalloc ─▶ IR + FrameLayout ─ instruction selection (isa) ─ module_emitter ─▶ Listing
//! ```
//!
//! Its types are generic over a [`MachineRegister`] or a [`MachineInstruction`], and the register allocator reads a
//! [`MachineDescription`]. The `isa` module, one layer above, supplies all three.

mod data;
mod frame;
pub mod handwritten;
mod heap_checks;
mod listing;
mod machine_description;
mod module_emitter;
mod parallel_move;
mod regalloc;
mod stack_maps;
mod symbols;

pub use frame::{FrameLayout, FrameState, Location};
pub use heap_checks::{get_object_bytes, insert_heap_checks};
pub use listing::{
    AssemblyLine, AssemblyLineKind, Directive, HandwrittenStatement, LineRole, Listing, MachineCode,
    MachineInstruction, Section, Statement,
};
pub use machine_description::{CallRegisters, MachineDescription, MachineRegister, OperandConstraints};
pub use module_emitter::{ModuleOutput, emit_module};
pub use parallel_move::sequentialize_moves;
pub use regalloc::allocate_registers;
pub use stack_maps::{LiveValue, Safepoints, StackMap, count_stack_map_entries};
pub use symbols::{ModuleSymbols, Symbol};

/// The size of a general-purpose register, a stack slot and a return address.
pub const WORD_BYTES: i32 = 8;
