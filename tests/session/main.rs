//! The REPL session, on a pipe and in a pseudo-terminal.

#[path = "../common/mod.rs"]
mod common;

mod combinations;
mod encodings;
mod job_control;
mod panics;
mod prompt;
mod saved_programs;
mod terminal;
