//! The x86-64 target, with the System V ABI.
//!
//! `calling_convention` and `constraints` describe the machine to the register allocator, and `select` chooses the
//! instructions. `print` turns a listing into text, and `explain` into English. `decode`, `handwritten` and `debugger`
//! work back from machine code.

pub mod calling_convention;
mod constraints;
pub mod debugger;
pub mod decode;
pub mod explain;
pub mod frame;
pub mod handwritten;
mod instruction;
pub mod listing;
mod mnemonics;
pub mod print;
pub mod register;
pub mod select;
pub mod syntax;
