//! Standard input and output of a program that runs in a session.

use super::input_splitter::LineQueue;
use super::{Io, Settings};
use crate::system::progress::Task;
use crate::system::{Console, ReadResult, progress};
use std::io;

pub struct ProgramConsole<'a> {
    io: &'a mut dyn Io,
    /// The remaining lines of the paste or pipe, which are read before `io`.
    queue: &'a mut LineQueue,
    echoes_input: bool,
    /// The output so far does not end with a newline.
    pub is_mid_line: bool,
    /// The line editor received Ctrl-C, and has already moved the cursor to a new line.
    was_interrupted_in_editor: bool,
}

impl<'a> ProgramConsole<'a> {
    pub fn new(io: &'a mut dyn Io, queue: &'a mut LineQueue, settings: &Settings) -> ProgramConsole<'a> {
        ProgramConsole {
            io,
            queue,
            echoes_input: !settings.quiet,
            is_mid_line: false,
            was_interrupted_in_editor: false,
        }
    }

    /// Moves the cursor to the start of a line. Ctrl-C on a terminal also discards the queued lines of a paste.
    pub fn finish_line(self, was_interrupted: bool) -> io::Result<()> {
        let is_keyboard_interrupt = was_interrupted && self.io.is_input_echoed();
        // The terminal echoes `^C` without a newline.
        if self.is_mid_line || (is_keyboard_interrupt && !self.was_interrupted_in_editor) {
            self.io.write_output(b"\n")?;
        }
        if is_keyboard_interrupt {
            *self.queue = LineQueue::default();
        }
        Ok(())
    }
}

impl Console for ProgramConsole<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&last_byte| last_byte != b'\n');
        self.io.write_output(bytes)
    }

    fn read_line(&mut self) -> ReadResult {
        let queued_line = self.queue.pop().map(|line| ReadResult::Line((line + "\n").into()));
        let is_echoed = queued_line.is_none() && self.io.is_input_echoed();
        let read_result =
            queued_line.unwrap_or_else(|| progress::run_task(Task::None, || self.io.read_program_line()));
        if is_echoed {
            self.is_mid_line = false;
            self.was_interrupted_in_editor = read_result == ReadResult::Interrupted;
        }
        if let ReadResult::Line(line) = &read_result {
            let line = line.trim_suffix(b"\n");
            self.io.record_program_input(line.trim_suffix(b"\r"), self.echoes_input && !is_echoed);
            self.is_mid_line &= !self.echoes_input;
        }
        read_result
    }
}
