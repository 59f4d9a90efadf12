//! Executing programs: the engines, worker processes, run-time errors and the toolchain.

#[path = "../common/mod.rs"]
mod common;

mod full_disk;
mod interpreter;
mod processes;
mod run_and_build;
mod runtime_errors;
mod soak;
mod speculation;
mod toolchain;
