//! Handles SIGINT outside the line editor: Ctrl-C stops the current task, and never the REPL.

use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction, signal};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_PENDING: AtomicBool = AtomicBool::new(false);

/// After this call SIGINT only sets a flag, and makes a blocked system call fail with `EINTR`.
pub fn install_handler() {
    extern "C" fn record_interrupt(_: c_int) {
        IS_PENDING.store(true, Ordering::Relaxed);
    }
    let action = SigAction::new(SigHandler::Handler(record_interrupt), SaFlags::empty(), SigSet::empty());
    // SAFETY: the handler only stores to an atomic.
    unsafe { sigaction(Signal::SIGINT, &action) }.expect("SIGINT can be caught");
}

/// Calls [`install_handler`], unless SIGINT was inherited as ignored, as it is by a script's background job.
pub fn install_handler_unless_ignored() {
    // SAFETY: ignoring a signal runs no code.
    let inherited = unsafe { signal(Signal::SIGINT, SigHandler::SigIgn) };
    if !matches!(inherited, Ok(SigHandler::SigIgn)) {
        install_handler();
    }
}

/// Terminates this process by the default action of signal `number`, without a core dump. Returns if that action is
/// not fatal.
pub fn terminate_by_signal(number: c_int) {
    let Ok(fatal) = Signal::try_from(number) else { return };
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    // SAFETY: `SigDfl` installs no handler. The call fails only for SIGKILL, whose action is always the default.
    let _ = unsafe { signal(fatal, SigHandler::SigDfl) };
    let _ = SigSet::from(fatal).thread_unblock().and_then(|()| raise(fatal));
}

/// Interrupts the current task, as Ctrl-C does. Any thread may call it.
pub fn request_interrupt() {
    IS_PENDING.store(true, Ordering::Relaxed);
}

/// Returns whether an interrupt is pending, and clears the flag.
pub fn take_pending() -> bool {
    IS_PENDING.swap(false, Ordering::Relaxed)
}
