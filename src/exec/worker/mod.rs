//! The worker process, which runs native code, and the REPL process's side of it.
//!
//! ```text
//! REPL ── cc ──▶ input.so
//!   │ socket          │ dlopen
//!   ├──────────── worker                runs the inputs; a run-time error ends it
//!   ├──────────── checkpoint            an idle fork of it, as of the last successful input
//!   └──────────── previous checkpoint   the one before that, for `:undo` and `:step`
//! ```
//!
//! `group` and `supervisor` run in the REPL process, `protocol` on both sides, and the rest in the worker.

mod file_routing;
pub mod group;
mod heap_reader;
pub mod protocol;
mod repl_channel;
mod runtime_ffi;
pub mod server;
mod speculative_stop;
pub mod supervisor;
mod syscall_filter;
