//! Connects the tree interpreter to a console, a clock and Ctrl-C.

use super::RunReport;
use crate::compiler::frontend::ValueFormat;
use crate::compiler::frontend::common::typed::Program;
use crate::compiler::interpreter::{Halt, Host, Interpreter};
use crate::system::{Console, ReadResult, ToolError, interrupt};
use std::io;
use std::rc::Rc;
use std::time::{Duration, Instant};

const BLOCK_BYTES: usize = 64 << 10;
/// Output printed before an infinite loop must appear promptly, without one `write` for each line.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

pub fn run_interpreter(
    interpreter: &mut Interpreter,
    program: &Rc<Program>,
    format: ValueFormat,
    console: &mut dyn Console,
) -> Result<RunReport, ToolError> {
    let start_time = Instant::now();
    let mut host = ConsoleHost {
        console,
        buffer: Vec::new(),
        flushed_at: start_time,
        write_error: None,
        was_interrupted: false,
    };
    let outcome = interpreter.run_program(program, format, &mut host);
    let _ = host.flush();
    if let Some(cause) = host.write_error {
        return Err(ToolError::Output(cause));
    }
    Ok(RunReport {
        was_interrupted: host.was_interrupted | interrupt::take_pending(),
        run_time: start_time.elapsed(),
        ..RunReport::from_outcome(outcome.map(|value| (format != ValueFormat::Unit).then_some(value)))
    })
}

struct ConsoleHost<'a> {
    console: &'a mut dyn Console,
    buffer: Vec<u8>,
    flushed_at: Instant,
    /// The error of the last failed write to the console.
    write_error: Option<io::Error>,
    was_interrupted: bool,
}

impl ConsoleHost<'_> {
    fn flush(&mut self) -> Result<(), Halt> {
        if !self.buffer.is_empty() {
            self.write_error = self.console.write(&self.buffer).err();
            self.buffer.clear();
            self.flushed_at = Instant::now();
        }
        if self.write_error.is_some() { Err(Halt) } else { Ok(()) }
    }

    fn record_interrupt(&mut self) -> Halt {
        self.was_interrupted = true;
        Halt
    }
}

impl Host for ConsoleHost<'_> {
    fn write_output(&mut self, text: &[u8]) -> Result<(), Halt> {
        self.buffer.extend_from_slice(text);
        if self.buffer.len() < BLOCK_BYTES { Ok(()) } else { self.flush() }
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Halt> {
        // Flush so that a prompt is visible before the read blocks.
        if !self.console.has_buffered_line() {
            self.flush()?;
        }
        if interrupt::take_pending() {
            return Err(self.record_interrupt());
        }
        match self.console.read_line() {
            ReadResult::Line(line) => Ok(Some(line)),
            ReadResult::End => Ok(None),
            ReadResult::Interrupted => Err(self.record_interrupt()),
        }
    }

    fn poll_interrupt(&mut self) -> Result<(), Halt> {
        if !self.buffer.is_empty() && self.flushed_at.elapsed() >= FLUSH_INTERVAL {
            self.flush()?;
        }
        if interrupt::take_pending() { Err(self.record_interrupt()) } else { Ok(()) }
    }
}
