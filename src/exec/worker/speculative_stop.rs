//! Ends a speculative run before a side effect.

use super::runtime_ffi;
use std::ffi::c_void;
use std::fmt;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

const MAX_MESSAGE_BYTES: usize = 500;

/// Whether the run-time error being reported is a speculative stop.
static IS_STOPPING: AtomicBool = AtomicBool::new(false);

pub fn is_stopping() -> bool {
    IS_STOPPING.load(Ordering::Relaxed)
}

/// Ends the run with a diagnostic at the user's code. `context` is that of a signal, or null.
///
/// It must not allocate: `fork` holds the allocator's locks during its system call.
pub fn stop_speculative_run(prevented_action: fmt::Arguments, context: *const c_void) -> ! {
    IS_STOPPING.store(true, Ordering::Relaxed);
    let help =
        c"a speculative run changes no file and starts no process; for a real one, enter the input at the \
                 prompt or use `cutaway run`";
    let mut message = [0; MAX_MESSAGE_BYTES + 1];
    // A longer message is truncated, and the last byte stays NUL.
    let _ = write!(&mut message[..MAX_MESSAGE_BYTES], "stopped before {prevented_action}");
    // SAFETY: `context` is null or the kernel's, and the format has its one string.
    unsafe {
        let site = runtime_ffi::cutaway_find_handwritten_site(context);
        let site = if site.is_null() { runtime_ffi::cutaway_find_scheme_site() } else { site };
        runtime_ffi::cutaway_raise_error_at(site, help.as_ptr(), c"%s".as_ptr(), message.as_ptr())
    }
}
