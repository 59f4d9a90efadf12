//! The interface through which a running program prints and reads lines.

use serde::{Deserialize, Serialize};
use std::io;

/// The input and output of a session's programs.
pub trait Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;
    fn read_line(&mut self) -> ReadResult;

    /// Whether `read_line` would return without blocking or prompting, so that output need not be flushed first.
    fn has_buffered_line(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadResult {
    /// A line, with or without its terminator.
    Line(Vec<u8>),
    End,
    Interrupted,
}
