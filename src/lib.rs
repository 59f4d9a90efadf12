//! cutaway shows the inside of a compiler.
//!
//! Each module imports only those above it in this list; `docs/architecture.md` gives the job of each.

pub mod compiler;

pub mod trace;

pub mod view;

pub mod system;

pub mod toolchain;

pub mod exec;

pub mod terminal;

pub mod session;

pub mod lesson;

pub mod cli;
