//! The REPL: splits text into inputs and commands, and renders, runs and logs each.
//!
//! A [`Session`] does its I/O through [`Io`], so a terminal, a pipe and a lesson drive it in the same way.
//! `tests/architecture` has the order in which these modules may import each other.

mod command_syntax;
mod commands;
mod comparison;
mod completion;
mod debugger;
mod error;
mod evaluation;
mod export;
mod highlight;
mod input_splitter;
mod io;
mod log;
mod machine_code;
mod output;
pub mod panic_handler;
mod pass_report;
mod program_console;
mod recording_io;
mod redaction;
mod repl;
mod save;
mod settings;
mod state;
mod stdin_replay;
mod stream_io;
mod terminal_io;
pub mod transcript;
mod workspace;

pub use command_syntax::find_file_language;
pub use commands::resolve_command_name;
pub use comparison::Comparison;
pub use completion::complete_word;
pub use error::{SessionError, Status, render_warning};
pub use export::{ExportFormat, ExportedFile};
pub use highlight::{format_echo, highlight_code};
pub use io::{InputChunk, Io, NullIo, Prompt};
pub use log::{EvaluatedInput, LogEntry, OutputSegment, RecordedOutput, RenderedInput, SegmentKind};
pub use machine_code::add_machine_code;
pub use pass_report::PassReport;
pub use redaction::redact_command;
pub use settings::{
    Settings, parse_engine, parse_language, parse_level, parse_notation, parse_register_count, parse_width,
};
pub use state::Session;
pub use stream_io::StreamIo;
pub use terminal_io::TerminalIo;
