//! Terminal devices: the line editor and its history, the pager, full screens and single keys.
//!
//! This module depends on no language and no command. A session supplies those through [`InputSyntax`].

mod display;
mod events;
mod full_screen;
mod history_file;
mod key;
mod line_editor;
mod line_editor_helper;
mod pager;
mod screen;

pub use display::ScreenBuffer;
pub use events::TerminalEvent;
pub use key::{EchoGuard, wait_for_key};
pub use line_editor::{EditedText, LineEditor};
pub use line_editor_helper::{InputSyntax, sanitize_edited_text};
pub use pager::run_pager;
pub use screen::{ScreenSize, is_interactive_terminal, write_to_stdout};
