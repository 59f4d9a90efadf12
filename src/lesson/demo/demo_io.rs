//! The [`Io`] of a demo's session. It captures the output, and forwards it to the terminal according to [`DemoMode`].

use super::keys::{self, DemoCommand};
use crate::session::{InputChunk, Io, Prompt, TerminalIo};
use crate::system::{ReadResult, progress};
use crate::terminal::ScreenSize;
use crate::view::{AnsiRenderer, Text, TextStyle};
use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::rc::Rc;

/// Only the tail of a long output is kept for stepping back.
const MAX_CAPTURED_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum DemoMode {
    #[default]
    Hidden,
    Scripted,
    Live,
}

/// The state that the player shares with [`DemoIo`], which the session borrows mutably.
#[derive(Default)]
pub struct SharedDemoState {
    pub mode: Cell<DemoMode>,
    /// The output of the lesson's last input, with ANSI colors.
    pub captured_output: RefCell<Vec<u8>>,
}

pub struct DemoIo {
    pub terminal: TerminalIo,
    pub renderer: AnsiRenderer,
    pub shared_state: Rc<SharedDemoState>,
}

impl DemoIo {
    fn get_mode(&self) -> DemoMode {
        self.shared_state.mode.get()
    }

    fn capture_output(&self, bytes: &[u8]) {
        let mut captured = self.shared_state.captured_output.borrow_mut();
        captured.extend(bytes);
        if captured.len() > 2 * MAX_CAPTURED_BYTES {
            let excess = captured.len() - MAX_CAPTURED_BYTES;
            captured.drain(..excess);
        }
    }
}

impl Io for DemoIo {
    fn read_input(&mut self, prompt: Prompt) -> io::Result<InputChunk> {
        self.terminal.read_input(prompt)
    }

    fn read_program_line(&mut self) -> ReadResult {
        if self.get_mode() == DemoMode::Live { self.terminal.read_program_line() } else { ReadResult::End }
    }

    fn is_input_echoed(&self) -> bool {
        self.get_mode() == DemoMode::Live
    }

    fn has_full_screen(&self) -> bool {
        self.get_mode() != DemoMode::Hidden && self.terminal.has_full_screen()
    }

    fn is_scripted(&self) -> bool {
        self.get_mode() == DemoMode::Scripted
    }

    fn add_history_entry(&mut self, input: &str) {
        if self.get_mode() == DemoMode::Live {
            self.terminal.add_history_entry(input);
        }
    }

    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.capture_output(bytes);
        if self.get_mode() == DemoMode::Hidden { Ok(()) } else { self.terminal.write_output(bytes) }
    }

    /// Errors are part of a lesson's output, so they go to standard output.
    fn write_error(&mut self, text: &str) {
        // If the terminal has been closed, the next step reports that.
        let _ = self.write_output(text.as_bytes());
    }

    fn page_rows(&mut self, rows: &[String]) -> io::Result<()> {
        for row in rows {
            self.capture_output(format!("{row}\n").as_bytes());
        }
        match self.get_mode() {
            DemoMode::Hidden => Ok(()),
            DemoMode::Scripted if self.has_full_screen() => print_paginated(rows, self.renderer),
            _ => self.terminal.page_rows(rows),
        }
    }
}

/// Prints `rows` one screenful per key press. The pager needs `q` to exit, which a presentation remote lacks.
pub fn print_paginated(rows: &[String], renderer: AnsiRenderer) -> io::Result<()> {
    let height = ScreenSize::from_stdout().map_or(usize::MAX, |screen| screen.rows.saturating_sub(2).max(1));
    let _no_progress = progress::pause_indicator();
    let mut should_pause = true;
    for (index, row) in rows.iter().enumerate() {
        if should_pause && index > 0 && index % height == 0 && rows.len() - index > 1 {
            let status = Text::from_styled(
                &format!("… {} more rows · space goes on", rows.len() - index),
                TextStyle::Dim,
            );
            should_pause = keys::read_command(&renderer.render_text(&status))? == DemoCommand::Next;
        }
        writeln!(io::stdout(), "{row}")?;
    }
    Ok(())
}
