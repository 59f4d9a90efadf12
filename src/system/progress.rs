//! A progress indicator for slow tasks: `[compiling… 3 s]`.
//!
//! The label appears after one second without output, to the right of the cursor, which does not move. A SIGALRM
//! handler draws it, so tasks do not poll a clock and no thread is needed.

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use nix::unistd::{alarm, getpgrp, tcgetpgrp, write};
use std::ffi::c_int;
use std::io::{self, IsTerminal, Write};
use std::os::fd::BorrowedFd;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicUsize};

#[derive(Clone, Copy)]
pub enum Task {
    /// No task is running, or the terminal is in use.
    None,
    Working,
    Compiling,
    Drawing,
    Assembling,
    Running,
    Restoring,
}

/// Indexed by [`Task`].
const LABELS: [&str; 7] = [
    "",
    "working",
    "compiling",
    "drawing",
    "assembling",
    "running (Ctrl-C stops it)",
    "restoring the session",
];

const ERASE: &str = "\x1b[K";
/// Saves the cursor, and keeps a long line from wrapping, which would scroll the screen.
const SAVE_CURSOR: &str = "\x1b7\x1b[?7l";
const RESTORE_CURSOR: &str = "\x1b[?7h\x1b8";

static TASK: AtomicUsize = AtomicUsize::new(Task::None as usize);
/// Seconds since the last output. If it is nonzero, the indicator is on the screen.
static SECONDS: AtomicU32 = AtomicU32::new(0);

static IS_ENABLED: LazyLock<bool> = LazyLock::new(|| {
    let action = SigAction::new(SigHandler::Handler(handle_alarm), SaFlags::SA_RESTART, SigSet::empty());
    io::stderr().is_terminal()
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
        // SAFETY: the handler allocates nothing, and makes only calls that are async-signal-safe.
        && unsafe { sigaction(Signal::SIGALRM, &action) }.is_ok()
});

/// Restores the previous task when dropped.
#[must_use]
pub struct TaskGuard(usize);

/// While the guard lives, the terminal may be used only within [`pause_indicator`].
pub fn begin_task(task: Task) -> TaskGuard {
    TaskGuard(switch_task(task as usize))
}

pub fn run_task<T>(task: Task, work: impl FnOnce() -> T) -> T {
    let _busy = begin_task(task);
    work()
}

/// Erases the indicator, so that the terminal can be written or read. Dropping the guard restarts the timer.
pub fn pause_indicator() -> TaskGuard {
    begin_task(Task::None)
}

impl Drop for TaskGuard {
    fn drop(&mut self) {
        switch_task(self.0);
    }
}

fn switch_task(task: usize) -> usize {
    const NONE: usize = Task::None as usize;
    let previous = TASK.swap(task, SeqCst);
    match (previous, task) {
        (NONE, NONE) => {}
        (NONE, _) if *IS_ENABLED => _ = alarm::set(1),
        (_, NONE) if *IS_ENABLED => {
            alarm::cancel();
            if SECONDS.swap(0, SeqCst) > 0 {
                write_to_terminal(ERASE.as_bytes());
            }
        }
        _ => {}
    }
    previous
}

extern "C" fn handle_alarm(_: c_int) {
    let label = LABELS[TASK.load(SeqCst)];
    if label.is_empty() {
        return;
    }
    let (errno, seconds) = (nix::errno::Errno::last(), SECONDS.fetch_add(1, SeqCst) + 1);
    let mut line = io::Cursor::new([0; 96]);
    if write!(line, "{ERASE}{SAVE_CURSOR}[{label}… {seconds} s]{RESTORE_CURSOR}").is_ok() {
        write_to_terminal(&line.get_ref()[..line.position() as usize]);
    }
    alarm::set(1);
    errno.set();
}

/// Bypasses `io::stderr`, whose lock the interrupted code may hold.
fn write_to_terminal(bytes: &[u8]) {
    // SAFETY: standard error is open, and nothing ever closes it.
    let terminal = unsafe { BorrowedFd::borrow_raw(nix::libc::STDERR_FILENO) };
    // A background job must not overwrite the shell's prompt.
    if tcgetpgrp(terminal) == Ok(getpgrp()) {
        let _ = write(terminal, bytes);
    }
}
