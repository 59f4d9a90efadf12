//! A [`Console`] on this process's standard input and output.

use super::{Console, ReadResult, StandardInput, progress};
use crate::compiler::runtime_abi::LINE_CAPACITY;
use std::io::{self, Write};

#[derive(Default)]
pub struct StandardStreams {
    input: StandardInput,
}

impl Console for StandardStreams {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut output = io::stdout().lock();
        output.write_all(bytes)?;
        output.flush()
    }

    fn read_line(&mut self) -> ReadResult {
        let _pause = progress::pause_indicator();
        self.input.read_for_program(LINE_CAPACITY)
    }

    fn has_buffered_line(&self) -> bool {
        self.input.has_buffered_line()
    }
}
