//! Evaluates one input: compiles it, prints its views, runs it and prints its value.

use super::log::{EvaluatedInput, SegmentKind};
use super::program_console::ProgramConsole;
use super::workspace::Input;
use super::{Io, Session, SessionError, input_splitter};
use crate::compiler::pipeline;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{Diagnostic, MAX_SOURCE_BYTES, Stage};
use crate::exec::RunReport;
use crate::system;
use crate::system::ToolError;
use crate::view::{Text, TextStyle};
use std::rc::Rc;
use std::time::Instant;

const IMPRECISE_SPAN_HELP: &str =
    "the interpreter knows only the top-level form; `:engine native` points within it";

impl Session<'_> {
    /// Evaluates `text` as one input. `name` is the path of its source file, if any.
    pub(super) fn evaluate_input(&mut self, name: Option<String>, text: String) -> Result<(), SessionError> {
        if text.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(SessionError::Command(format!("this input is longer than the limit of {limit} MiB")));
        }
        if input_splitter::is_blank(self.settings.compiler.language, &text)
            && input_splitter::is_input_complete(self.settings.compiler.language, &text)
        {
            return Ok(());
        }
        let source = system::add_source(
            &mut self.sources,
            self.settings.compiler.language,
            &self.settings.executor.effects,
            name,
            text,
        );
        let input = Input::new(source, self.get_workspace().environment.clone());
        self.run_input(input)
    }

    pub(super) fn run_input(&mut self, mut input: Input) -> Result<(), SessionError> {
        self.io.evaluated = Some(EvaluatedInput { source: input.source, edit: input.edit });
        let result = self.compile_render_and_run(&mut input);
        self.get_workspace().last_input = Some(input);
        result
    }

    fn compile_render_and_run(&mut self, input: &mut Input) -> Result<(), SessionError> {
        let start_time = Instant::now();
        let options = pipeline::Options {
            keeps_view_data: self.has_automatic_views(),
            ..self.get_compiler_options(input)
        };
        let mut compilation = self.compile_input(input, &options);
        input.timings.push(("compile", start_time.elapsed()));
        if self.has_automatic_views() {
            self.prepare_bytes_view(&mut compilation, input)?;
            let start_time = Instant::now();
            self.print_fitted_views(&compilation, input)?;
            input.timings.push(("draw", start_time.elapsed()));
        }
        let compilation = Rc::new(compilation);
        input.cached_compilation = self.has_automatic_views().then(|| (options, compilation.clone()));
        if let Some(diagnostic) = &compilation.error {
            return Err(diagnostic.clone().into());
        }
        if self.settings.shows_passes && !self.settings.quiet {
            self.page_pass_report(&self.build_pass_report(input))?;
        }
        if let Some(diagnostic) = &compilation.run_error {
            return Err(diagnostic.clone().into());
        }
        let value = self.execute_input(&compilation, input)?;
        compilation.frontend.notes.iter().for_each(|note| self.print_note(note));
        if let (Some(value), Some(result)) = (value, &compilation.frontend.result) {
            self.print_value(&value, &result.name)?;
            self.io.value = Some(value);
        }
        Ok(())
    }

    fn execute_input(
        &mut self,
        compilation: &Compilation,
        input: &mut Input,
    ) -> Result<Option<String>, SessionError> {
        match self.assemble_and_warn(compilation, input) {
            Err(ToolError::Interrupted) => {
                ProgramConsole::new(&mut self.io, &mut self.queue, &self.settings).finish_line(true)?;
                self.io.was_interrupted = true;
                return Err(Diagnostic::new(Stage::RunTime, None, "interrupted").into());
            }
            result => result.map_err(|error| SessionError::from_tool_error(error, compilation))?,
        }
        let report = self.run_on_console(compilation, input)?;
        // If `input.object` was built earlier, its command has already been printed.
        if let Some(command) =
            report.command.as_ref().filter(|_| self.settings.verbose && input.object.is_none())
        {
            self.io.write_error(&format!("{command}\n"));
        }
        input.record_run(&report);
        self.io.has_exited = report.exit_status.is_some();
        match report.outcome {
            Ok(value) => {
                if let Some(status) = report.exit_status.filter(|_| !self.settings.quiet) {
                    self.print_note(&format!(
                        "`exit` ended this input with status {status}; `:quit` leaves cutaway"
                    ));
                }
                Ok(value)
            }
            Err(mut error) => {
                let is_from_eval =
                    self.settings.is_interpreted() && !self.settings.compiler.language.has_tree_interpreter();
                if is_from_eval && error.span.is_some() && !report.was_interrupted {
                    error.help.get_or_insert_with(|| IMPRECISE_SPAN_HELP.into());
                }
                Err(error.into())
            }
        }
    }

    /// Runs `compilation` with its standard input and output connected to the session's.
    fn run_on_console(
        &mut self,
        compilation: &Compilation,
        input: &Input,
    ) -> Result<RunReport, SessionError> {
        let options = self.get_compiler_options(input);
        self.io.segment_kind = SegmentKind::ProgramOutput;
        let mut console = ProgramConsole::new(&mut self.io, &mut self.queue, &self.settings);
        let workspace = self.workspaces.get_or_create(&self.settings);
        let report = workspace.run_input(compilation, input, options, &self.sources, &mut console);
        let was_interrupted = report.as_ref().is_ok_and(|report| report.was_interrupted);
        let lacks_final_newline = console.is_mid_line;
        console.finish_line(was_interrupted)?;
        self.io.segment_kind = SegmentKind::Message;
        self.io.lacks_final_newline = lacks_final_newline;
        self.io.was_interrupted = was_interrupted;
        report
    }

    /// Prints the views of `input` again, without running it.
    pub(super) fn redraw_views(&mut self, input: &Input) -> Result<(), SessionError> {
        let compilation = self.recompile_input(input)?;
        self.print_fitted_views(&compilation, input)?;
        self.print_rejection_note(&compilation);
        Ok(())
    }

    pub(super) fn print_value(&mut self, value: &str, type_name: &str) -> Result<(), SessionError> {
        if self.settings.quiet {
            return self.print_rows(&[Text::from_plain(value)]);
        }
        let mut row = Text::from_styled("=> ", TextStyle::Dim);
        row.push(value, TextStyle::Value);
        if !type_name.is_empty() {
            row.push(&format!(" : {type_name}"), TextStyle::Dim);
        }
        self.print_rows(&[row])
    }
}
