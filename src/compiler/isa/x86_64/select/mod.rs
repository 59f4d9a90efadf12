//! Instruction selection: macro expansion of each IR instruction, after register allocation.
//!
//! `emitter` walks a function, `dispatch` has one case for each IR operation, and `moves` legalizes operands. A few
//! peephole patterns cover two IR instructions, such as a load and its only use.

mod arithmetic;
mod calls;
mod conditions;
mod dispatch;
mod emitter;
mod memory;
mod moves;
mod scheme;

use super::frame::FrameLayout;
use super::instruction::{Address, Instruction, Mnemonic};
use super::listing::Listing;
use super::register::Register::Rdi;
use crate::compiler::codegen::{self, Symbol};
use crate::compiler::ir::{FunctionId, Module};
use emitter::{Emitter, create_instruction};
use oxc_index::IndexVec;

/// Selects the instructions of `module`, given the layout of each function in `frames`.
pub fn emit_module(module: &Module, frames: &IndexVec<FunctionId, FrameLayout>) -> Listing {
    codegen::emit_module(
        module,
        |id, symbols, output| Emitter::new(module, id, &frames[id], symbols, output).emit_function(),
        select_tail_call,
    )
}

/// Tail-calls `function` with the address of `argument`.
fn select_tail_call(function: Symbol, argument: Symbol) -> Vec<Instruction> {
    vec![
        create_instruction!(Mnemonic::Lea, Address::Relative(argument), Rdi),
        create_instruction!(Mnemonic::Jmp, function),
    ]
}
