//! The line editor: rustyline, with a history that is saved after every entry.

use super::history_file::HistoryFile;
use super::line_editor_helper::{EditorHelper, InputSyntax};
use crate::system::format_io_error;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const MAX_HISTORY_ENTRIES: usize = 2000;
/// The history file is read at every start-up, so longer inputs are not stored.
const MAX_HISTORY_ENTRY_BYTES: usize = 16 << 10;

pub struct LineEditor {
    editor: Editor<EditorHelper, FileHistory>,
    /// `None` before `load_history` is called, or if the file cannot be read.
    history_file: Option<HistoryFile>,
}

pub enum EditedText {
    /// Typed or recalled lines, which are always one input.
    Typed(String),
    /// Text from a bracketed paste, which may contain several inputs.
    Pasted(String),
    /// Ctrl-C, or a signal.
    Interrupted,
    Eof,
}

#[derive(Debug, thiserror::Error)]
#[error("the line history cannot be saved in {}: {}", path.display(), format_io_error(source))]
pub struct HistoryError {
    path: PathBuf,
    source: io::Error,
}

impl LineEditor {
    pub fn new() -> io::Result<LineEditor> {
        let config = Config::builder()
            .max_history_size(MAX_HISTORY_ENTRIES)
            .map_err(into_io_error)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            // The highlighter also sanitizes pasted control characters, so it must run even without color.
            .color_mode(ColorMode::Forced)
            // Under `cutaway | tee log`, line editing must go to the terminal and not to the pipe.
            .behavior(if io::stdout().is_terminal() { Behavior::Stdio } else { Behavior::PreferTerm })
            .build();
        let mut editor = Editor::with_config(config).map_err(into_io_error)?;
        EditorHelper::install(&mut editor);
        Ok(LineEditor { editor, history_file: None })
    }

    /// Reads one input after `prompt`, which is displayed as `styled_prompt`. Without `syntax`, reads one line of data.
    pub fn read_text(
        &mut self,
        prompt: &str,
        styled_prompt: &str,
        syntax: Option<Box<dyn InputSyntax>>,
    ) -> io::Result<EditedText> {
        self.get_helper().begin_input(syntax);
        match self.editor.readline(&(prompt, styled_prompt)) {
            Ok(text) if self.get_helper().is_paste() => Ok(EditedText::Pasted(text)),
            Ok(text) => Ok(EditedText::Typed(text)),
            Err(ReadlineError::Interrupted | ReadlineError::Signal(_)) => Ok(EditedText::Interrupted),
            Err(ReadlineError::Eof) => Ok(EditedText::Eof),
            Err(error) => Err(into_io_error(error)),
        }
    }

    /// Loads `$XDG_STATE_HOME/cutaway/history`. Without a home directory, the history stays in memory.
    pub fn load_history(&mut self) -> Result<(), HistoryError> {
        let Some(state_directory) = Xdg::new().ok().and_then(|xdg| xdg.state_dir()) else { return Ok(()) };
        let path = state_directory.join("cutaway/history");
        let file = HistoryFile::open(path.clone(), self.editor.history_mut());
        self.history_file = Some(file.map_err(|source| HistoryError { path, source })?);
        Ok(())
    }

    /// Appends `input` to the history file immediately, so that a crash loses nothing. Of consecutive failed writes,
    /// only the first returns an error.
    pub fn add_history_entry(&mut self, input: &str) -> Result<(), HistoryError> {
        if input.len() <= MAX_HISTORY_ENTRY_BYTES
            && self.editor.add_history_entry(input).is_ok_and(|is_new| is_new)
            && let Some(file) = &mut self.history_file
            && let (true, Err(source)) = (file.is_up_to_date(), file.append_entry(input))
        {
            return Err(HistoryError { path: file.path.clone(), source });
        }
        Ok(())
    }

    fn get_helper(&mut self) -> &mut EditorHelper {
        self.editor.helper_mut().expect("`LineEditor::new` installs the helper")
    }
}

fn into_io_error(error: ReadlineError) -> io::Error {
    match error {
        ReadlineError::Io(error) => error,
        other => io::Error::other(other),
    }
}
