//! The I/O interface of a session. The default methods write to the process's standard streams.

use crate::compiler::frontend::{Language, SessionEnvironment};
use crate::compiler::source::sanitize_text;
use crate::system::{ReadResult, progress};
use crate::terminal::{ScreenSize, write_to_stdout};
use crate::view::AnsiRenderer;
use std::cell::Cell;
use std::io::{self, Write};
use std::rc::Rc;

pub trait Io {
    /// Blocks until more text to evaluate is available.
    fn read_input(&mut self, prompt: Prompt) -> io::Result<InputChunk>;

    /// Blocks until a line of standard input is available for the running program.
    fn read_program_line(&mut self) -> ReadResult;

    /// Called with each `line` that the program reads, from any source. Prints it if `needs_echo`.
    fn record_program_input(&mut self, line: &[u8], needs_echo: bool) {
        if needs_echo {
            // If standard output is closed, the next write by the program or the session reports that.
            let _ =
                self.write_output(format!("{}\n", sanitize_text(&String::from_utf8_lossy(line))).as_bytes());
        }
    }

    /// Whether the entered text is already visible in the output, as on a terminal.
    fn is_input_echoed(&self) -> bool {
        false
    }

    /// Whether a command may switch to the alternate screen and read keys.
    fn has_full_screen(&self) -> bool {
        false
    }

    /// Whether the current command comes from a lesson, whose presenter may have only a remote without a `q` key.
    fn is_scripted(&self) -> bool {
        false
    }

    /// Adds an input or a command to the line history.
    fn add_history_entry(&mut self, _input: &str) {}

    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        write_to_stdout(bytes)
    }

    fn write_error(&mut self, text: &str) {
        let _pause = progress::pause_indicator();
        // A failed write to standard error cannot be reported.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// Prints ANSI-encoded `rows`, which may exceed the screen height.
    fn page_rows(&mut self, rows: &[String]) -> io::Result<()> {
        self.write_output(join_rows(rows).as_bytes())
    }

    /// Returns the terminal size, or `None` if the output is not a terminal.
    fn get_screen_size(&self) -> Option<ScreenSize> {
        ScreenSize::from_stdout()
    }
}

/// Reads EOF and discards all output. Used where only a session's log is needed.
#[derive(Default)]
pub struct NullIo {
    /// The size to report. It is shared so that the caller can change it while a session borrows this `Io`.
    pub screen_size: Rc<Cell<Option<ScreenSize>>>,
}

impl Io for NullIo {
    fn read_input(&mut self, _: Prompt) -> io::Result<InputChunk> {
        Ok(InputChunk::Eof)
    }

    fn read_program_line(&mut self) -> ReadResult {
        ReadResult::End
    }

    fn write_output(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn write_error(&mut self, _: &str) {}

    fn get_screen_size(&self) -> Option<ScreenSize> {
        self.screen_size.get()
    }
}

/// The state that the line editor needs for the prompt string, highlighting and completion.
#[derive(Clone)]
pub struct Prompt {
    pub language: Language,
    pub environment: SessionEnvironment,
    pub renderer: AnsiRenderer,
}

pub enum InputChunk {
    /// One input or command, of any number of lines.
    Single(String),
    /// Any number of inputs and commands. The last is evaluated even if it is incomplete.
    Paste(String),
    /// Complete lines from a stream. The last input may continue in the next chunk.
    Lines(String),
    Eof,
}

pub fn join_rows(rows: &[String]) -> String {
    rows.iter().flat_map(|row| [row, "\n"]).collect()
}
