//! Session I/O when standard input is a pipe or a file. The line editor would drop an incomplete last input.

use super::{InputChunk, Io, Prompt};
use crate::compiler::source::MAX_SOURCE_BYTES;
use crate::system::{ReadResult, StandardInput};
use crate::terminal::is_interactive_terminal;
use std::io::{self, ErrorKind};

#[derive(Default)]
pub struct StreamIo(StandardInput);

impl Io for StreamIo {
    fn read_input(&mut self, _: Prompt) -> io::Result<InputChunk> {
        loop {
            match self.0.read_line(MAX_SOURCE_BYTES) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                line => return line?.map_or(Ok(InputChunk::Eof), validate_line),
            }
        }
    }

    fn has_full_screen(&self) -> bool {
        is_interactive_terminal()
    }

    fn read_program_line(&mut self) -> ReadResult {
        self.0.read_for_program(MAX_SOURCE_BYTES)
    }
}

/// Rejects an overlong or binary `line`. Continuing after either would hide the cause among thousands of errors.
fn validate_line(line: String) -> io::Result<InputChunk> {
    if line.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        Err(io::Error::other(format!("a line is longer than the limit of {limit} MiB")))
    } else if line.contains('\0') && line.contains(char::REPLACEMENT_CHARACTER) {
        Err(io::Error::other("the input is binary data, and not text"))
    } else {
        Ok(InputChunk::Lines(line))
    }
}
