//! Commands that list, load and undo definitions, and `:quit`.

use super::CommandResult;
use crate::compiler::frontend::{DefinitionKind, TokenClass, ValueFormat};
use crate::exec::VariableLocation;
use crate::session::command_syntax::parse_path;
use crate::session::{Session, SessionError};
use crate::system;
use crate::view::{Text, TextStyle};

/// The maximum length of an input that is quoted in a message.
const MAX_QUOTED_CHARACTERS: usize = 60;

pub fn list_definitions(session: &mut Session, _: &str) -> CommandResult {
    if let Some(message) = session.settings.compiler.language.get_front_end().no_definitions_message {
        return session.print_confirmation(message);
    }
    let dialect = session.settings.compiler.language.get_dialect();

    let (workspace, sources) = session.get_workspace_and_sources();
    let definitions = workspace.environment.list_definitions();
    if definitions.is_empty() {
        return session.print_confirmation("nothing is defined");
    }
    let executor = workspace.ensure_executor(sources)?;
    let mut rows = Vec::new();
    for definition in definitions {
        let mut row = Text::from_styled(&definition.name, TextStyle::Token(TokenClass::Name));
        row.push(&format!(" : {}", dialect.translate_term(&definition.type_name)), TextStyle::Dim);
        let value = match definition.kind {
            DefinitionKind::Variable { cell, format: shape } => {
                executor.format_variable(VariableLocation::Cell(cell), shape)?
            }
            DefinitionKind::Global => {
                executor.format_variable(VariableLocation::Symbol(definition.name), ValueFormat::Scheme)?
            }
            DefinitionKind::Function | DefinitionKind::Macro => None,
            DefinitionKind::Deferred { unresolved_callee: waits_for } => {
                row.push(&format!("  (deferred until `{waits_for}` is defined)"), TextStyle::Note);
                None
            }
        };
        if let Some(value) = value {
            row.push(" = ", TextStyle::Dim).push(&value, TextStyle::Value);
        }
        rows.push(row);
    }
    session.page_rows(&rows)
}

pub fn undo_last_input(session: &mut Session, _: &str) -> CommandResult {
    let undone = session.get_workspace().undo_last_input()?;
    let source = &session.sources[undone];
    let file_name = source.name.as_deref().and_then(|path| path.rsplit('/').next());
    let text = file_name.unwrap_or(&source.text).trim();
    let prefix: String =
        text.chars().take_while(|&character| character != '\n').take(MAX_QUOTED_CHARACTERS).collect();
    let ellipsis = if prefix.len() < text.len() { " …" } else { "" };
    session.print_confirmation(&format!("undid `{prefix}{ellipsis}`"))
}

pub fn reset_workspace(session: &mut Session, _: &str) -> CommandResult {
    session.workspaces.remove_current(&session.settings);
    session.print_confirmation("all definitions are forgotten")
}

pub fn load_file(session: &mut Session, argument: &str) -> CommandResult {
    let path = parse_path(argument);
    if path.as_os_str() == "-" {
        return Err(SessionError::Command(
            "`:load` needs a file; the prompt is reading standard input".into(),
        ));
    }
    let text = system::read_source(&session.settings.resolve_path(&path))?;
    session.evaluate_input(Some(path.display().to_string()), text)
}

pub fn quit_session(session: &mut Session, _: &str) -> CommandResult {
    session.has_quit = true;
    Ok(())
}
