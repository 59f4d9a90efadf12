//! Single-steps a disposable fork of the worker, and records each instruction.

pub mod call_stack;
pub mod tracee;
pub mod tracer;
