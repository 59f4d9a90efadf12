//! The key bindings of a demo. A presentation remote sends PageDown and PageUp, or the arrow keys.

use crate::terminal::{ScreenBuffer, TerminalEvent, wait_for_key};
use crate::view::{AnsiRenderer, Text, TextStyle};
use crossterm::event::KeyCode;
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DemoCommand {
    Next,
    Back,
    NextHeading,
    PreviousHeading,
    Start,
    End,
    Contents,
    OpenPrompt,
    Quit,
    /// Ctrl-C or Ctrl-D. Quitting requires confirmation, because the key may have been intended for a program or a
    /// live prompt that just ended.
    RequestQuit,
    Redraw,
}

/// Shows `status` on the cursor's row until a bound key is pressed, and returns its command.
pub fn read_command(status: &str) -> io::Result<DemoCommand> {
    loop {
        let key = match wait_for_key(status)? {
            TerminalEvent::Key(key) => key,
            TerminalEvent::Quit => return Ok(DemoCommand::RequestQuit),
            TerminalEvent::Idle => return Ok(DemoCommand::Redraw),
        };
        return Ok(match key {
            KeyCode::PageDown | KeyCode::Right | KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ') => {
                DemoCommand::Next
            }
            KeyCode::PageUp | KeyCode::Left | KeyCode::Up | KeyCode::Backspace => DemoCommand::Back,
            KeyCode::Char(']') => DemoCommand::NextHeading,
            KeyCode::Char('[') => DemoCommand::PreviousHeading,
            KeyCode::Home => DemoCommand::Start,
            KeyCode::End => DemoCommand::End,
            KeyCode::Char('g') => DemoCommand::Contents,
            KeyCode::Char('p') => DemoCommand::OpenPrompt,
            KeyCode::Char('q') => DemoCommand::Quit,
            _ => continue,
        });
    }
}

/// Shows a menu of `headings`, starting at `selected_index`. Returns the chosen index, or `None` if cancelled.
pub fn select_heading(
    headings: &[&str],
    mut selected_index: usize,
    renderer: AnsiRenderer,
) -> io::Result<Option<usize>> {
    let Some(last_index) = headings.len().checked_sub(1) else { return Ok(None) };
    let mut screen_buffer = ScreenBuffer::open(renderer)?;
    loop {
        let screen = screen_buffer
            .create_screen(Text::from_styled(" ↓↑ choose · Enter goes there · Esc stays", TextStyle::Dim));
        let height = screen.rows.saturating_sub(1).max(1);
        let top_index = selected_index.saturating_sub(height / 2).min(headings.len().saturating_sub(height));
        let format_row = |(index, heading): (usize, &&str)| match index == selected_index {
            true => Text::from_styled(&format!("▸ {heading} "), TextStyle::Current),
            false => Text::from_plain(&format!("  {heading}")),
        };
        let mut rows: Vec<Text> = headings.iter().enumerate().skip(top_index).map(format_row).collect();
        rows.resize(height, Text::default());
        rows.push(screen.footer);
        screen_buffer.draw_rows(&rows)?;
        selected_index = match screen_buffer.read_event(true)? {
            TerminalEvent::Quit | TerminalEvent::Key(KeyCode::Esc | KeyCode::Char('q' | 'g')) => {
                return Ok(None);
            }
            TerminalEvent::Key(KeyCode::Enter | KeyCode::Char(' ')) => return Ok(Some(selected_index)),
            TerminalEvent::Key(KeyCode::Down | KeyCode::PageDown | KeyCode::Char('j')) => {
                last_index.min(selected_index + 1)
            }
            TerminalEvent::Key(KeyCode::Up | KeyCode::PageUp | KeyCode::Char('k')) => {
                selected_index.saturating_sub(1)
            }
            TerminalEvent::Key(KeyCode::Home) => 0,
            TerminalEvent::Key(KeyCode::End) => last_index,
            _ => selected_index,
        };
    }
}
