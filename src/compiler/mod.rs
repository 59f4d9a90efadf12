//! The compiler: source text in, every stage's artifacts out. It does no I/O and has no `unsafe` code.
//!
//! Start reading at [`pipeline`]. Each module imports only those above it in this list.

#![forbid(unsafe_code)]

pub mod memory_probe;

pub mod runtime_abi;

pub mod source;

pub mod ir;

pub mod frontend;

pub mod interpreter;

pub mod opt;

pub mod codegen;

pub mod isa;

pub mod pipeline;
