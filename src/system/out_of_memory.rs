//! Reports a failed allocation with an error message and exit status 2, instead of an abort.

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::ffi::c_int;

const MESSAGE: &str = "error: the system has no more memory for cutaway, which cannot go on\n";

/// Rust aborts when an allocation fails, and has no stable hook for that failure. An abort with any other cause
/// proceeds when the SIGABRT handler returns.
pub fn install_abort_handler() {
    extern "C" fn handle_abort(_: c_int) {
        if Errno::last() == Errno::ENOMEM {
            // SAFETY: both calls are async-signal-safe, and the pointer and length are those of `MESSAGE`.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(2);
            }
        }
    }
    let action = SigAction::new(SigHandler::Handler(handle_abort), SaFlags::SA_RESETHAND, SigSet::empty());
    // SAFETY: the handler neither allocates nor takes a lock.
    unsafe { sigaction(Signal::SIGABRT, &action) }.expect("SIGABRT can be caught");
}
