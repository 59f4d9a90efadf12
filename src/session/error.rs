//! The errors of an input, a command or a subcommand, with their exit statuses and their text on standard error.

use super::panic_handler::{PanicError, catch_panic};
use crate::compiler::frontend::common::confusables;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, Sources};
use crate::system::{ToolError, format_io_error};
use crate::view::{self, AnsiRenderer, Text, TextStyle};
use std::io;

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    /// A compile-time or run-time error in the user's program.
    #[error("{}", .0.message)]
    Program(Box<Diagnostic>),
    /// A REPL command has invalid arguments, or cannot be executed.
    #[error("{0}")]
    Command(String),
    /// Invalid arguments, a file error, a toolchain failure or an internal error.
    #[error("{0}")]
    Setup(String),
    /// Ctrl-C interrupted a lesson. The string is the location, `FILE:LINE`.
    #[error("{0}: interrupted")]
    Interrupted(String),
    /// The process's standard input or output failed, which ends the session.
    #[error("standard input or output failed: {}", format_io_error(.0))]
    Io(#[from] io::Error),
}

/// The exit status, ordered by severity. A session reports the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    InputFailed,
    SetupFailed,
    /// The exit code that a whole program returned or passed to `exit`.
    Exited(u8),
}

impl Status {
    pub fn to_exit_code(self) -> u8 {
        match self {
            Status::Success => 0,
            Status::InputFailed => 1,
            Status::SetupFailed => 2,
            Status::Exited(code) => code,
        }
    }
}

impl SessionError {
    /// Converts `error`. If the tool rejected handwritten assembly in `compilation`, the result is a program error.
    pub fn from_tool_error(error: ToolError, compilation: &Compilation) -> SessionError {
        error.diagnose_handwritten(compilation).map_or_else(|| error.into(), SessionError::from)
    }

    pub fn get_status(&self) -> Status {
        match self {
            SessionError::Program(_) | SessionError::Command(_) => Status::InputFailed,
            SessionError::Setup(_) | SessionError::Interrupted(_) | SessionError::Io(_) => {
                Status::SetupFailed
            }
        }
    }

    /// Returns the text for standard error, including its final newline.
    pub fn render(&self, sources: &Sources, renderer: &AnsiRenderer, width: usize) -> String {
        match self {
            SessionError::Program(diagnostic) => {
                let diagnostic = &add_confusable_help(diagnostic);
                // If rendering panics, the bare message is still printed below.
                if let Ok(report) =
                    catch_panic(|| view::render_diagnostic(diagnostic, sources, renderer, width))
                {
                    return format!("{}\n", report.trim_end());
                }
            }
            // A reader such as `head` closed the pipe deliberately, so no message is needed.
            SessionError::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => return String::new(),
            _ => {}
        }
        format_labeled_message(
            "error",
            TextStyle::Error,
            &append_confusable_help(&self.to_string()),
            renderer,
        )
    }
}

/// Returns the warning `message` as text for standard error, including its final newline.
pub fn render_warning(message: &str, renderer: &AnsiRenderer) -> String {
    format_labeled_message("warning", TextStyle::Note, message, renderer)
}

/// Appends a `help:` line to `message` if its first line contains a Unicode confusable.
pub(super) fn append_confusable_help(message: &str) -> String {
    // Later lines quote the output of other tools, which may use typographic quotes.
    match message.lines().next().and_then(confusables::suggest_ascii_replacement) {
        Some(help) => format!("{message}\nhelp: {help}"),
        None => message.into(),
    }
}

/// Adds help if `diagnostic` quotes a Unicode confusable. Text that is read at run time bypasses the lexers, which
/// otherwise detect them.
fn add_confusable_help(diagnostic: &Diagnostic) -> Diagnostic {
    let mut quoted = diagnostic.message.split(['`', '"']).skip(1).step_by(2);
    let help = diagnostic.help.clone().or_else(|| quoted.find_map(confusables::suggest_ascii_replacement));
    Diagnostic { help, ..diagnostic.clone() }
}

/// Formats `label: message`, with control characters other than newlines sanitized.
pub(super) fn format_labeled_message(
    label: &str,
    style: TextStyle,
    message: &str,
    renderer: &AnsiRenderer,
) -> String {
    let label = renderer.render_text(&Text::from_styled(label, style));
    let lines: Vec<String> =
        message.lines().map(|line| renderer.render_text(&Text::from_plain(line))).collect();
    format!("{label}: {}\n", lines.join("\n"))
}

impl From<Diagnostic> for SessionError {
    fn from(diagnostic: Diagnostic) -> SessionError {
        SessionError::Program(Box::new(diagnostic))
    }
}

impl From<ToolError> for SessionError {
    fn from(error: ToolError) -> SessionError {
        match error {
            ToolError::Output(cause) => SessionError::Io(cause),
            other => SessionError::Setup(other.to_string()),
        }
    }
}

impl From<PanicError> for SessionError {
    fn from(error: PanicError) -> SessionError {
        SessionError::Setup(error.to_string())
    }
}
