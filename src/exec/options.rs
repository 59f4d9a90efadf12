//! The options that an executor is started with.

use crate::system::Effects;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExecutorOptions {
    pub mode: ExecutionMode,
    /// The heap limit in bytes. `None` selects the runtime's default.
    pub heap_limit: Option<u64>,
    /// The C files whose functions `foreign-call` can call.
    pub linked_files: Vec<PathBuf>,
    pub effects: Effects,
    /// Whether the program's standard error is redirected to `/dev/null`.
    pub discards_stderr: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExecutionMode {
    /// A sequence of inputs, with I/O through a `Console`. A failed input is rolled back.
    #[default]
    Session,
    /// One program, which inherits this process's standard streams.
    WholeProgram,
}
