//! Reads single keys on the primary screen, without switching to the alternate screen.

use super::events::{self, PolledEvent, TerminalEvent};
use crate::system::DeferredSignals;
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute};
use nix::sys::termios::{LocalFlags, SetArg, Termios, tcgetattr, tcsetattr};
use std::io;

/// Shows `status` on the cursor's row until a key press or a resize, and then erases it.
pub fn wait_for_key(status: &str) -> io::Result<TerminalEvent> {
    let signals = DeferredSignals::new();
    terminal::enable_raw_mode()?;
    let polled_event = events::install_resize_handler()
        .and_then(|()| execute!(io::stdout(), terminal::DisableLineWrap, cursor::Hide, Print(status)))
        .and_then(|()| events::poll_event(&signals, true));
    let erase_result = execute!(
        io::stdout(),
        Print('\r'),
        Clear(ClearType::CurrentLine),
        terminal::EnableLineWrap,
        cursor::Show
    );
    match terminal::disable_raw_mode().and(erase_result).and(polled_event)? {
        PolledEvent::Event(event) => Ok(event),
        PolledEvent::Redraw => Ok(TerminalEvent::Idle),
        PolledEvent::Suspend => events::suspend_process_group().map(|()| TerminalEvent::Idle),
    }
}

/// Disables terminal echo until dropped.
pub struct EchoGuard(Option<Termios>);

impl EchoGuard {
    pub fn disable_echo() -> EchoGuard {
        let original_mode = tcgetattr(io::stdin()).ok();
        if let Some(mut no_echo_mode) = original_mode.clone() {
            no_echo_mode.local_flags.remove(LocalFlags::ECHO | LocalFlags::ICANON);
            // If `tcsetattr` fails, the only consequence is that a key typed ahead is echoed.
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, &no_echo_mode);
        }
        EchoGuard(original_mode)
    }
}

impl Drop for EchoGuard {
    fn drop(&mut self) {
        if let Some(original_mode) = &self.0 {
            // `tcsetattr` fails only if the terminal has been closed.
            let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, original_mode);
        }
    }
}
