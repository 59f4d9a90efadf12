//! The target-specific half of the back end: one private module for each instruction set, behind this facade.
//!
//! Code outside the back end uses only the items below, and names no register, flag or mnemonic. The type aliases
//! instantiate the generic types of `codegen` for the target.

mod x86_64;

pub use x86_64::calling_convention::{
    FRAME_POINTER, REGISTER_COUNTS, RETURN_REGISTER, STACK_POINTER, get_machine_description,
};
pub use x86_64::debugger::{
    BREAKPOINT, DISPLAYED_REGISTERS, InstructionEffect, decode_flags, describe_scheme_register,
    list_used_registers,
};
pub use x86_64::decode::{InstructionSummary, summarize_instruction};
pub use x86_64::frame::{FrameLayout, Location};
pub use x86_64::handwritten::{HandwrittenAssembly, MINIMAL_PROGRAM};
pub use x86_64::listing::{AssemblyLine, Listing, Statement};
pub use x86_64::register::Register;
pub use x86_64::select::emit_module;
pub use x86_64::syntax::Syntax;
pub use x86_64::{explain, print};
