//! Draws full-screen frames on the alternate screen.

use super::events::TerminalEvent;
use super::full_screen::FullScreen;
use super::screen::{ScreenSize, write_to_stdout};
use crate::view::debugger::DebuggerScreen;
use crate::view::{AnsiRenderer, Text};
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, queue};
use std::io;

pub struct ScreenBuffer {
    full_screen: FullScreen,
    renderer: AnsiRenderer,
    /// The previous frame. Only rows that differ from it are written, which prevents flicker.
    displayed_rows: Vec<String>,
}

impl ScreenBuffer {
    pub fn open(renderer: AnsiRenderer) -> io::Result<ScreenBuffer> {
        Ok(ScreenBuffer { full_screen: FullScreen::enter()?, renderer, displayed_rows: Vec::new() })
    }

    pub fn create_screen(&self, footer: Text) -> DebuggerScreen {
        let ScreenSize { columns, rows } = ScreenSize::from_stdout().unwrap_or(ScreenSize::FALLBACK);
        DebuggerScreen { columns, rows, footer }
    }

    pub fn draw_rows(&mut self, rows: &[Text]) -> io::Result<()> {
        let rows: Vec<String> = rows.iter().map(|row| self.renderer.render_text(row)).collect();
        let mut frame = Vec::new();
        if rows.len() != self.displayed_rows.len() {
            self.displayed_rows.clear();
            queue!(frame, Clear(ClearType::All))?;
        }
        for (index, row) in
            rows.iter().enumerate().filter(|&(index, row)| self.displayed_rows.get(index) != Some(row))
        {
            queue!(frame, cursor::MoveTo(0, index as u16), Clear(ClearType::CurrentLine), Print(row))?;
        }
        self.displayed_rows = rows;
        write_to_stdout(&frame)
    }

    /// Returns the next event. If there is none, waits if `is_blocking`, and otherwise returns `Idle`.
    pub fn read_event(&mut self, is_blocking: bool) -> io::Result<TerminalEvent> {
        Ok(self.full_screen.read_event(is_blocking)?.unwrap_or_else(|| {
            self.displayed_rows.clear();
            TerminalEvent::Idle
        }))
    }
}
