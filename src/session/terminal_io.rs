//! Session I/O on an interactive terminal, through the line editor and the pager.

use super::io::{InputChunk, Io, Prompt, join_rows};
use super::panic_handler::catch_panic_in;
use super::{commands, completion, highlight, input_splitter};
use crate::system::{ReadResult, format_io_error, is_out_of_space};
use crate::terminal::{self, EditedText, InputSyntax, LineEditor};
use crate::view::{Text, TextStyle};
use rustyline::completion::Pair;
use std::io::{self, IsTerminal};
use std::mem;

const MAX_PROGRAM_PROMPT_BYTES: usize = 1000;

pub struct TerminalIo {
    editor: LineEditor,
    /// The history is loaded before the first prompt, concurrently with the worker's start-up.
    has_loaded_history: bool,
    /// Standard output is a file, and the last write failed for lack of space.
    is_dropping_output: bool,
    /// The output since the last newline, which becomes the prompt if the program reads a line.
    partial_line: Vec<u8>,
}

impl TerminalIo {
    pub fn new() -> io::Result<TerminalIo> {
        let editor = LineEditor::new()?;
        Ok(TerminalIo {
            editor,
            has_loaded_history: false,
            is_dropping_output: false,
            partial_line: Vec::new(),
        })
    }
}

impl Io for TerminalIo {
    fn read_input(&mut self, prompt: Prompt) -> io::Result<InputChunk> {
        if !mem::replace(&mut self.has_loaded_history, true)
            && let Err(error) = self.editor.load_history()
        {
            self.write_error(&format!("note: {error}\n"));
        }
        let plain_prompt = highlight::format_prompt(prompt.language);
        let styled_prompt = prompt.renderer.render_text(&Text::from_styled(&plain_prompt, TextStyle::Title));
        loop {
            match self.editor.read_text(&plain_prompt, &styled_prompt, Some(Box::new(prompt.clone()))) {
                Ok(EditedText::Typed(text)) => return Ok(InputChunk::Single(text)),
                Ok(EditedText::Pasted(text)) => return Ok(InputChunk::Paste(text)),
                Ok(EditedText::Eof) => return Ok(InputChunk::Eof),
                Ok(EditedText::Interrupted) => {}
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    self.write_error("note: the terminal sent text that is not UTF-8\n");
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Reads through the line editor, because its buffer holds any text typed ahead.
    fn read_program_line(&mut self) -> ReadResult {
        let prompt = String::from_utf8_lossy(&mem::take(&mut self.partial_line)).into_owned();
        match self.editor.read_text(&prompt, &prompt, None) {
            Ok(EditedText::Typed(line) | EditedText::Pasted(line)) => ReadResult::Line((line + "\n").into()),
            Ok(EditedText::Interrupted) => ReadResult::Interrupted,
            Ok(EditedText::Eof) | Err(_) => ReadResult::End,
        }
    }

    fn is_input_echoed(&self) -> bool {
        io::stdout().is_terminal()
    }

    fn has_full_screen(&self) -> bool {
        terminal::is_interactive_terminal()
    }

    fn add_history_entry(&mut self, input: &str) {
        if let Err(error) = self.editor.add_history_entry(input) {
            self.write_error(&format!("note: {error}\n"));
        }
    }

    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        let line_start = bytes.iter().rposition(|&byte| byte == b'\n').map(|end| end + 1);
        if line_start.is_some() || self.partial_line.len() > MAX_PROGRAM_PROMPT_BYTES {
            self.partial_line.clear();
        }
        self.partial_line.extend(&bytes[line_start.unwrap_or(0)..]);
        match terminal::write_to_stdout(bytes) {
            // A full disk must not end an interactive session: the user can free space and continue.
            Err(error) if is_out_of_space(&error) => {
                if !mem::replace(&mut self.is_dropping_output, true) {
                    let cause = format_io_error(&error);
                    self.write_error(&format!(
                        "note: output is lost until there is free disk space: {cause}\n"
                    ));
                }
                Ok(())
            }
            result => result.inspect(|()| self.is_dropping_output = false),
        }
    }

    fn page_rows(&mut self, rows: &[String]) -> io::Result<()> {
        match self.get_screen_size() {
            Some(screen) if rows.len() >= screen.rows && self.has_full_screen() => terminal::run_pager(rows),
            _ => self.write_output(join_rows(rows).as_bytes()),
        }
    }
}

impl InputSyntax for Prompt {
    fn is_complete(&self, text: &str, is_paste: bool) -> bool {
        if !is_paste {
            return input_splitter::is_input_complete(self.language, text);
        }
        let inputs = input_splitter::split_inputs(self.language, text, commands::is_known_command);
        inputs.last().is_none_or(|input| input_splitter::is_input_complete(self.language, input))
    }

    fn is_ended_by_empty_line(&self) -> bool {
        self.language.get_front_end().ends_at_empty_line
    }

    fn highlight_text(&self, text: &str, cursor: Option<usize>) -> String {
        catch_panic_in("lexer", text, || {
            highlight::highlight_code(self.language, &self.renderer, text, cursor)
        })
        .unwrap_or_else(|_| terminal::sanitize_edited_text(text))
    }

    fn highlight_hint(&self, hint: &str) -> String {
        self.renderer.render_text(&Text::from_styled(hint, TextStyle::Dim))
    }

    fn complete_word(&self, before_cursor: &str) -> (usize, Vec<Pair>) {
        catch_panic_in("completion", before_cursor, || completion::complete_word(self, before_cursor))
            .unwrap_or((before_cursor.len(), Vec::new()))
    }
}
