//! The disposition of SIGCHLD, which a process inherits if its parent ignored the signal.

use nix::sys::signal::{SigHandler, Signal, signal};

/// While SIGCHLD is ignored, the kernel discards exit statuses, so waiting for `cc`, an editor or a worker fails.
pub fn restore_child_signal() {
    // SAFETY: `SigDfl` installs no handler.
    unsafe { signal(Signal::SIGCHLD, SigHandler::SigDfl) }.expect("SIGCHLD has a default action");
}
