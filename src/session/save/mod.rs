//! `:save`: writes the session as a lesson or as a program.

mod lesson;
mod program;
mod verify;

use super::command_syntax::parse_path;
use super::{Session, SessionError};
use crate::compiler::frontend::Language;
use crate::system;
use crate::system::FileKind;

pub fn save_session(session: &mut Session, argument: &str) -> Result<(), SessionError> {
    let forced_path = argument.strip_prefix("--force ").or(argument.strip_suffix(" --force"));
    let path = parse_path(forced_path.unwrap_or(argument).trim());
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let language = Language::from_extension(&extension);
    if language.is_none() && !["md", "markdown"].contains(&extension.as_str()) {
        let program_extension = session.settings.compiler.language.get_extension();
        let message =
            format!("`:save` writes a lesson, FILE.md, or a program, such as FILE.{program_extension}");
        return Err(SessionError::Command(message));
    }
    if forced_path.is_none() && path.symlink_metadata().is_ok() {
        let message = format!("{} exists; `:save --force {argument}` replaces it", path.display());
        return Err(SessionError::Command(message));
    }
    let text = match language {
        Some(language) => program::generate_program(session, language, &path)?,
        None => lesson::generate_lesson(session, &path.file_stem().unwrap_or_default().to_string_lossy())?,
    };
    system::write_output(&path, text.as_bytes(), FileKind::Text)?;
    let was_reset = session
        .log()
        .iter()
        .any(|entry| Some(entry.language) == language && entry.command_name == Some("reset"));
    let suffix = if was_reset { ", without the inputs that `:reset` forgot" } else { "" };
    session.print_confirmation(&format!("saved {}{suffix}", path.display()))
}
