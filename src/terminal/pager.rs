//! A pager for output that exceeds the screen height.

use super::events::TerminalEvent;
use super::full_screen::FullScreen;
use super::screen::{ScreenSize, write_to_stdout};
use crossterm::event::KeyCode;
use crossterm::style::{Attribute, Print};
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, queue};
use std::io;

pub fn run_pager(rows: &[String]) -> io::Result<()> {
    let screen = FullScreen::enter()?;
    let mut top_index = 0;
    loop {
        let height = ScreenSize::from_stdout().map_or(1, |screen| screen.rows.max(2) - 1);
        let max_top_index = rows.len().saturating_sub(height);
        top_index = top_index.min(max_top_index);
        draw_page(rows, top_index, height)?;
        let key = match screen.read_event(true)? {
            Some(TerminalEvent::Key(key)) => key,
            Some(TerminalEvent::Quit) => return Ok(()),
            Some(TerminalEvent::Idle) | None => continue,
        };
        top_index = match key {
            KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
            KeyCode::Char(' ') if top_index == max_top_index => return Ok(()),
            KeyCode::Down | KeyCode::Enter | KeyCode::Char('j') => top_index + 1,
            KeyCode::Up | KeyCode::Char('k') => top_index.saturating_sub(1),
            KeyCode::PageDown | KeyCode::Char(' ') => top_index + height,
            KeyCode::PageUp | KeyCode::Char('b') => top_index.saturating_sub(height),
            KeyCode::Home | KeyCode::Char('g') => 0,
            KeyCode::End | KeyCode::Char('G') => max_top_index,
            _ => top_index,
        };
    }
}

fn draw_page(rows: &[String], top_index: usize, height: usize) -> io::Result<()> {
    let end_index = rows.len().min(top_index + height);
    let mut frame = Vec::new();
    queue!(frame, cursor::MoveTo(0, 0))?;
    for row in &rows[top_index..end_index] {
        queue!(frame, Clear(ClearType::CurrentLine), Print(row), Print("\r\n"))?;
    }
    let status =
        format!(" {}-{end_index} of {} · ↑ ↓ PgUp PgDn space · q leaves ", top_index + 1, rows.len());
    queue!(
        frame,
        Clear(ClearType::FromCursorDown),
        Print(Attribute::Reverse),
        Print(status),
        Print(Attribute::Reset)
    )?;
    write_to_stdout(&frame)
}
