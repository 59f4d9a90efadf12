//! Enters and leaves the terminal's alternate screen, in raw mode.

use super::events::{self, PolledEvent, TerminalEvent};
use crate::system::progress::TaskGuard;
use crate::system::{DeferredSignals, progress};
use crossterm::{cursor, execute, terminal};
use std::io;

/// Restores the terminal when dropped, including after an error or a panic, and before a deferred signal ends the
/// process.
pub struct FullScreen {
    signals: DeferredSignals,
    _pause: TaskGuard,
}

impl FullScreen {
    pub fn enter() -> io::Result<FullScreen> {
        events::install_resize_handler()?;
        let screen = FullScreen { signals: DeferredSignals::new(), _pause: progress::pause_indicator() };
        enter_alternate_screen().map(|()| screen)
    }

    /// Returns the next event, or `None` if the screen must be redrawn. Waits for one if `is_blocking`.
    pub fn read_event(&self, is_blocking: bool) -> io::Result<Option<TerminalEvent>> {
        match events::poll_event(&self.signals, is_blocking)? {
            PolledEvent::Event(event) => Ok(Some(event)),
            PolledEvent::Redraw => Ok(None),
            PolledEvent::Suspend => {
                leave_alternate_screen();
                events::suspend_process_group()?;
                enter_alternate_screen().map(|()| None)
            }
        }
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        leave_alternate_screen();
    }
}

fn enter_alternate_screen() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
}

fn leave_alternate_screen() {
    // These calls fail only if the terminal has been closed, in which case there is nothing to restore.
    let _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
