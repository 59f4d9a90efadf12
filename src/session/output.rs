//! A session's output: views, notes and errors, and the number of screen rows that the views may use.

use super::error::{append_confusable_help, format_labeled_message};
use super::workspace::Input;
use super::{Io, SegmentKind, Session, SessionError, Settings, io};
use crate::compiler::pipeline::Compilation;
use crate::system::progress;
use crate::system::progress::Task;
use crate::view::{self, RenderOptions, Text, TextStyle, View};
use unicode_width::UnicodeWidthStr;

/// The height limit for views on a pipe or in a file, so that a long program's value is still easy to find.
const PIPE_HEIGHT: usize = 400;
/// Keeps the views legible when the input alone fills the screen.
const MIN_VIEW_HEIGHT: usize = 10;

/// Returns a note if a code view is on under the interpreter, where the displayed code is not what runs.
pub(super) fn get_engine_note(compilation: &Compilation, settings: &Settings) -> Option<&'static str> {
    let code_views = [View::Cfg, View::Ir, View::Live, View::Asm, View::Bytes];
    if !settings.is_interpreted()
        || compilation.error.is_some()
        || !code_views.iter().any(|&view| settings.views.contains(view))
    {
        return None;
    }
    Some(match compilation.get_interpreted_program() {
        Some(_) => " the interpreter walks the tree; the IR and assembly do not run",
        None => " this code only hands the program, as data, to the interpreter",
    })
}

impl Session<'_> {
    /// Whether the views of each input are printed automatically.
    pub(super) fn has_automatic_views(&self) -> bool {
        !self.settings.quiet && !self.settings.views.is_empty()
    }

    /// Prints the views at a height that fits the input, the views, the result and the next prompt on one screen.
    pub(super) fn print_fitted_views(
        &mut self,
        compilation: &Compilation,
        input: &Input,
    ) -> Result<(), SessionError> {
        let screen_size = self.io.get_screen_size();
        let engine_note = get_engine_note(compilation, &self.settings);
        let height = screen_size.map_or(PIPE_HEIGHT, |screen_size| {
            let result_row_count =
                usize::from(engine_note.is_some()) + self.count_result_rows(compilation) + 1;
            screen_size.rows.saturating_sub(self.input_row_count + result_row_count).max(MIN_VIEW_HEIGHT)
        });
        let render_options = RenderOptions {
            height: Some(height),
            focus: input.focus.clone(),
            ..self.settings.to_render_options(screen_size)
        };
        let mut rows = progress::run_task(Task::Drawing, || {
            view::render_views(compilation, &self.sources, &render_options)
        });
        rows.extend(engine_note.map(|engine_note| Text::from_styled(engine_note, TextStyle::Dim)));
        self.io.begin_views(input);
        self.print_rows(&rows)?;
        self.io.segment_kind = SegmentKind::Message;
        Ok(())
    }

    fn count_result_rows(&self, compilation: &Compilation) -> usize {
        match &compilation.error {
            Some(diagnostic) => self.render_error(&diagnostic.clone().into()).lines().count(),
            None => {
                1 + compilation
                    .frontend
                    .notes
                    .iter()
                    .map(|note| self.count_screen_rows(&format!("note: {note}")))
                    .sum::<usize>()
            }
        }
    }

    pub(super) fn count_screen_rows(&self, text: &str) -> usize {
        let columns = self.io.get_screen_size().map_or(usize::MAX, |screen_size| screen_size.columns);
        text.lines().map(|line| line.width().div_ceil(columns).max(1)).sum()
    }

    /// Whether the language is `asm` or the last input was edited, so that compiler settings do not affect the
    /// assembly.
    pub(super) fn is_showing_handwritten(&mut self) -> bool {
        self.settings.compiler.language.is_assembly()
            || self.get_last_input().is_ok_and(|input| input.edit.is_some())
    }

    pub(super) fn print_handwritten_note(&mut self) {
        if self.is_showing_handwritten() && !self.settings.quiet {
            self.print_note("assembly that you wrote or edited stays as it is");
        }
    }

    /// Explains the missing panes if `compilation` has an error. That error has already set the exit status.
    pub(super) fn print_rejection_note(&mut self, compilation: &Compilation) {
        if let Some(diagnostic) = &compilation.error {
            self.print_note(&format!(
                "the last input has no later stages to show, because the {} rejected it: {}",
                diagnostic.stage.get_name(),
                diagnostic.message
            ));
        }
    }

    pub(super) fn print_rows(&mut self, rows: &[Text]) -> Result<(), SessionError> {
        let text = io::join_rows(&self.encode_rows(rows));
        Ok(self.io.write_output(text.as_bytes())?)
    }

    pub(super) fn page_rows(&mut self, rows: &[Text]) -> Result<(), SessionError> {
        let rows = self.encode_rows(rows);
        Ok(self.io.page_rows(&rows)?)
    }

    /// Prints `message` to confirm that a command took effect, unless `--quiet` is set.
    pub(super) fn print_confirmation(&mut self, message: &str) -> Result<(), SessionError> {
        if self.settings.quiet {
            Ok(())
        } else {
            self.print_rows(&[Text::from_styled(message, TextStyle::Dim)])
        }
    }

    pub(super) fn print_note(&mut self, message: &str) {
        let message = self.wrap_message("note: ", message);
        self.io.write_error(&format_labeled_message(
            "note",
            TextStyle::Note,
            &message,
            &self.settings.create_stderr_renderer(),
        ));
    }

    pub(super) fn render_error(&self, error: &SessionError) -> String {
        let (renderer, width) =
            (self.settings.create_stderr_renderer(), self.settings.get_width(self.io.get_screen_size()));
        match error {
            SessionError::Command(message) => format_labeled_message(
                "error",
                TextStyle::Error,
                &self.wrap_message("error: ", &append_confusable_help(message)),
                &renderer,
            ),
            _ => error.render(&self.sources, &renderer, width),
        }
    }

    /// Word-wraps `message` on a terminal, indented by the width of `label`. On a pipe it stays on one line, for
    /// scripts.
    fn wrap_message(&self, label: &str, message: &str) -> String {
        let Some(screen_size) = self.io.get_screen_size() else { return message.into() };
        let available_width = self.settings.get_width(Some(screen_size)).saturating_sub(label.len());
        view::wrap_words(message, available_width).replace('\n', &format!("\n{:1$}", "", label.len()))
    }

    fn encode_rows(&self, rows: &[Text]) -> Vec<String> {
        let renderer = self.settings.create_stdout_renderer();
        rows.iter().map(|row| renderer.render_text(row)).collect()
    }
}
