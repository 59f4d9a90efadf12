//! The size and capabilities of the terminal, and unbuffered writes to it.

use crate::system::progress;
use std::io::{self, IsTerminal, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScreenSize {
    pub columns: usize,
    pub rows: usize,
}

impl ScreenSize {
    /// The size that is assumed when the terminal reports none.
    pub const FALLBACK: ScreenSize = ScreenSize { columns: 80, rows: 24 };

    /// Returns `None` if standard output is not a terminal.
    pub fn from_stdout() -> Option<ScreenSize> {
        // A serial line or a bare pseudo-terminal reports a size of zero.
        io::stdout().is_terminal().then(|| match crossterm::terminal::window_size() {
            Ok(size) if size.columns > 0 && size.rows > 0 => {
                ScreenSize { columns: size.columns.into(), rows: size.rows.into() }
            }
            _ => ScreenSize::FALLBACK,
        })
    }
}

/// Whether standard input and output are terminals, and `TERM` supports cursor movement.
pub fn is_interactive_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Writes and flushes `bytes`, with the progress indicator paused.
pub fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    let (mut stdout, _pause) = (io::stdout().lock(), progress::pause_indicator());
    stdout.write_all(bytes)?;
    stdout.flush()
}
