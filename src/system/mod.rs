//! The operating system: files, standard streams, signals and temporary directories.

mod atomic_write;
mod child_signal;
mod console;
mod editor;
mod effects;
pub mod error;
pub mod file_overlay;
pub mod interrupt;
pub mod out_of_memory;
mod output_file;
pub mod progress;
pub mod signals;
mod source_loader;
mod spool;
mod standard_input;
mod standard_streams;
pub mod temp_directory;

pub use atomic_write::{FileKind, rewrite_text, write_output, write_runtime};
pub use child_signal::restore_child_signal;
pub use console::{Console, ReadResult};
pub use editor::edit_assembly;
pub use effects::Effects;
pub use error::{ToolError, format_io_error, is_out_of_space};
pub use file_overlay::FileOverlay;
pub use output_file::{OutputFile, OutputFormat, OutputNaming};
pub use signals::DeferredSignals;
pub use source_loader::{add_source, read_source, record_input};
pub use spool::{Spool, SpoolEntry};
pub use standard_input::StandardInput;
pub use standard_streams::StandardStreams;
