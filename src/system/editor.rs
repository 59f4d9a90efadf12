//! Runs the user's text editor.

use super::{ToolError, interrupt, progress, read_source};
use std::process::Command;
use std::{env, fs};

/// Opens `assembly` in `$VISUAL` or `$EDITOR`, and returns the saved text.
pub fn edit_assembly(assembly: &str) -> Result<String, ToolError> {
    let configured_editor =
        ["VISUAL", "EDITOR"].iter().find_map(|name| env::var(name).ok().filter(|item| !item.is_empty()));
    let editor = configured_editor.unwrap_or_else(|| "vi".into());
    let create_error = |cause| ToolError::TempDirectoryUnwritable { directory: env::temp_dir(), cause };
    let directory = tempfile::Builder::new().prefix("cutaway-edit").tempdir().map_err(create_error)?;
    let path = directory.path().join("edited.s");
    fs::write(&path, assembly).map_err(create_error)?;

    let _pause = progress::pause_indicator();
    // By convention the variable holds a shell command, such as `code --wait`.
    let status = Command::new("/bin/sh").args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&path).status();
    // Discard a Ctrl-C that was typed in the editor, so that it does not interrupt the next run.
    interrupt::take_pending();
    let text = read_source(&path)?;
    let reason = match status {
        Ok(status) if status.success() => return Ok(text),
        Ok(status) => status.to_string(),
        Err(cause) => cause.to_string(),
    };
    let saved = (text != assembly).then(|| directory.keep().join("edited.s"));
    Err(ToolError::EditorFailed { editor, reason, saved })
}
