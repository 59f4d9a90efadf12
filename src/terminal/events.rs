//! Polls for keys, resizes and signals while the terminal is in raw mode.

use crate::system::DeferredSignals;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::getpgrp;
use std::io::{self, IsTerminal};
use std::time::Duration;

/// The maximum delay before a signal or a closed terminal is detected.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// With a zero timeout, crossterm returns without polling the terminal.
const MIN_POLL_TIMEOUT: Duration = Duration::from_micros(200);

pub enum TerminalEvent {
    Key(KeyCode),
    /// Ctrl-C, Ctrl-D, or a signal that terminates the process.
    Quit,
    Idle,
}

pub enum PolledEvent {
    Event(TerminalEvent),
    /// The screen must be redrawn, for example after a resize.
    Redraw,
    /// Ctrl-Z. The caller must restore the terminal, and then call [`suspend_process_group`].
    Suspend,
}

/// crossterm installs its SIGWINCH handler on the first poll.
pub fn install_resize_handler() -> io::Result<()> {
    event::poll(Duration::ZERO).map(drop)
}

/// Returns the next event. If there is none, waits if `is_blocking`, and otherwise returns `Idle`.
pub fn poll_event(signals: &DeferredSignals, is_blocking: bool) -> io::Result<PolledEvent> {
    loop {
        if signals.is_pending() {
            return Ok(PolledEvent::Event(TerminalEvent::Quit));
        } else if event::poll(if is_blocking { POLL_INTERVAL } else { MIN_POLL_TIMEOUT })? {
            return event::read().map(classify_event);
        } else if !io::stdin().is_terminal() {
            // The terminal has been closed. SIGHUP may be ignored, or sent only to the shell.
            return Err(io::ErrorKind::BrokenPipe.into());
        } else if !is_blocking {
            return Ok(PolledEvent::Event(TerminalEvent::Idle));
        }
    }
}

/// Sends SIGTSTP to the process group, as the terminal driver does outside raw mode. Returns after SIGCONT.
pub fn suspend_process_group() -> io::Result<()> {
    Ok(killpg(getpgrp(), Signal::SIGTSTP)?)
}

fn classify_event(event: Event) -> PolledEvent {
    match event {
        Event::Key(key) if key.modifiers != KeyModifiers::CONTROL => {
            PolledEvent::Event(TerminalEvent::Key(key.code))
        }
        Event::Key(key) if matches!(key.code, KeyCode::Char('c' | 'd')) => {
            PolledEvent::Event(TerminalEvent::Quit)
        }
        Event::Key(key) if key.code == KeyCode::Char('z') => PolledEvent::Suspend,
        _ => PolledEvent::Redraw,
    }
}
