//! Converts a panic into an error value, so that a bug in one input or keystroke does not end the session.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

/// The limit for a panic message, in characters. An assertion may quote a whole function's IR.
const MAX_MESSAGE_LENGTH: usize = 200;

/// The source location and message of a panic.
#[derive(Debug, thiserror::Error)]
#[error("this is a bug in cutaway, and no fault of yours\n  it panicked at {0}")]
pub struct PanicError(String);

thread_local! {
    static LAST_PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Installs a hook that stores the panic message for [`catch_panic`]. The default hook would print it immediately,
/// corrupting the alternate screen or the line being edited.
pub fn install_panic_hook() {
    let default_hook = panic::take_hook();
    let is_backtrace_requested = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().and_then(|text| text.lines().next()).unwrap_or_default();
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        LAST_PANIC.set(format!("{location}: {message:.MAX_MESSAGE_LENGTH$}"));
        if is_backtrace_requested {
            default_hook(panic);
        }
    }));
}

/// Calls `operation`, and returns the message of its panic as an error. Unwinding is safe because a session's
/// environments are persistent maps, which are never left partially updated.
pub fn catch_panic<T>(operation: impl FnOnce() -> T) -> Result<T, PanicError> {
    panic::catch_unwind(AssertUnwindSafe(operation)).map_err(|_| PanicError(LAST_PANIC.take()))
}

/// Fault injection, which tests use to exercise each caller of [`catch_panic`]. In a debug build, panics if
/// `CUTAWAY_TRIPWIRE` is set to `component` and `text` contains `tripwire`. A release build does nothing.
pub fn inject_panic(component: &str, text: &str) {
    static SELECTED_COMPONENT: LazyLock<Option<String>> =
        LazyLock::new(|| std::env::var("CUTAWAY_TRIPWIRE").ok());
    if cfg!(debug_assertions) && SELECTED_COMPONENT.as_deref() == Some(component) {
        assert!(!text.contains("tripwire"), "injected panic in the {component}");
    }
}

/// Calls [`catch_panic`] for an `operation` of `component` on `text`, with [`inject_panic`] inside the boundary.
pub fn catch_panic_in<T>(
    component: &str,
    text: &str,
    operation: impl FnOnce() -> T,
) -> Result<T, PanicError> {
    catch_panic(|| {
        inject_panic(component, text);
        operation()
    })
}

/// Calls [`inject_panic`] for each component that compiles `text`.
pub fn inject_compiler_panic(text: &str) {
    inject_panic("lexer", text);
    inject_panic("optimiser", text);
}
