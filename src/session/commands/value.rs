//! `:value`: shows the tagged representation of a Scheme value.

use super::CommandResult;
use crate::session::{Io, Session, SessionError};
use crate::view::{self, ViewSet};
use std::mem;

pub fn show_value(session: &mut Session, expression: &str) -> CommandResult {
    let language = session.settings.compiler.language;
    if !language.has_tagged_values() {
        let name = language.get_name();
        return Err(SessionError::Command(format!(
            "{name}'s values have no tags to draw; try `:lang scheme` and `:value '(1 2)`"
        )));
    }
    if !expression.is_empty() {
        // Disable the views temporarily, so that the heap diagram fits on the screen.
        let views = mem::replace(&mut session.settings.views, ViewSet::NONE);
        let result = session.evaluate_input(None, expression.into());
        session.settings.views = views;
        result?;
    }
    let (workspace, sources) = session.get_workspace_and_sources();
    let snapshot = workspace.ensure_executor(sources)?.inspect_last_value()?;
    let snapshot =
        snapshot.ok_or_else(|| SessionError::Command("there is no value yet; try `:value 42`".into()))?;
    let snapshot = snapshot.into_dialect(language.get_dialect());
    let width = session.settings.get_width(session.io.get_screen_size());
    session.page_rows(
        &[view::render_value_bits(&snapshot, width), view::render_heap_diagram(&snapshot, width)].concat(),
    )
}
