//! `:edit`: opens the last input's assembly in the user's editor, and runs the result.

use super::CommandResult;
use crate::compiler::pipeline::ExecutableForm;
use crate::session::transcript::END_OF_EDIT;
use crate::session::workspace::Input;
use crate::session::{Io, Session, SessionError};
use crate::system;

pub fn edit_assembly(session: &mut Session, _: &str) -> CommandResult {
    let last_input = session.get_last_input()?;
    if session.settings.compiler.language.is_assembly() {
        let text =
            system::edit_assembly(&format!("{}\n", session.sources[last_input.source].text.trim_end()))?;
        return session.evaluate_input(None, text.trim_end().into());
    }
    if session.settings.compiler.get_executable_form() == ExecutableForm::Tree {
        return Err(SessionError::Command("the interpreter runs no assembly; try `:engine native`".into()));
    }
    let assembly = match last_input.edit {
        Some(edit) => session.sources[edit].text.clone(),
        None => (session.recompile_input(&last_input)?.render_assembly(&session.sources))
            .ok_or_else(|| SessionError::Command("the last input did not get as far as assembly".into()))?,
    };
    let text = session.recorded_edit.take().map_or_else(|| system::edit_assembly(&assembly), Ok)?;
    // Log the edited text as program input, so that a saved lesson can replay the edit.
    for line in text.lines().take_while(|line| line.trim() != END_OF_EDIT).chain([END_OF_EDIT]) {
        session.io.record_program_input(line.as_bytes(), false);
    }
    let edit = session.sources.add(Some("edited.s".into()), text).id;
    session
        .run_input(Input { edit: Some(edit), ..Input::new(last_input.source, last_input.environment_before) })
}
