//! The key handling of `:step` and `:explore`. `view::debugger` renders their screens.

mod explorer;
mod step_mode;
mod stepper;

use super::workspace::Input;
use super::{Session, SessionError};
use crate::system;
use crate::view::{Text, TextStyle};
use crossterm::event::KeyCode;
pub use explorer::explore_input;
pub use stepper::step_input;

/// Returns a temporary input for `text`, or the last input if `text` is empty.
fn resolve_input(session: &mut Session, text: &str) -> Result<Input, SessionError> {
    if text.is_empty() {
        return session.get_last_input();
    }
    let source = system::add_source(
        &mut session.sources,
        session.settings.compiler.language,
        &session.settings.executor.effects,
        None,
        text.into(),
    );
    Ok(Input::new(source, session.get_workspace().environment.clone()))
}

/// The keys that advance a lesson, including those of a presentation remote. Past either end of the run, these keys
/// return to the lesson.
const FORWARD_KEYS: [KeyCode; 4] = [KeyCode::PageDown, KeyCode::Right, KeyCode::Enter, KeyCode::Char(' ')];
const BACKWARD_KEYS: [KeyCode; 3] = [KeyCode::PageUp, KeyCode::Left, KeyCode::Backspace];

fn format_key_hints(keys: &[(&str, &str)]) -> Text {
    let mut row = Text::default();
    for (key, action) in keys {
        row.push(&format!(" {key}"), TextStyle::Title).push(&format!(" {action} "), TextStyle::Dim);
    }
    row
}
