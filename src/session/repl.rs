//! The read-eval-print loop: reads chunks of text, processes each input or command in them, and logs it.

use super::command_syntax::is_command;
use super::error::{SessionError, Status};
use super::io::{InputChunk, Io, Prompt};
use super::log::SegmentKind;
use super::state::Session;
use super::{commands, highlight, panic_handler, transcript};
use crate::compiler::frontend::Language;
use crate::compiler::source::Stage;
use crate::system::progress::Task;
use crate::system::{interrupt, progress};
use std::io;

impl Session<'_> {
    /// Processes one input or command of a lesson, without echoing it. Its program reads `stdin_lines`.
    pub fn replay_input(
        &mut self,
        language: Language,
        input_text: &str,
        stdin_lines: &[String],
    ) -> io::Result<()> {
        self.settings.set_language(language);
        let (edit, stdin_lines) =
            transcript::split_edit(commands::resolve_command_name(input_text), stdin_lines);
        self.recorded_edit = edit;
        stdin_lines.iter().for_each(|line| self.queue.push(&format!("{line}\n")));
        let result = self.process_input(input_text, true);
        (self.queue, self.recorded_edit) = Default::default();
        result
    }

    /// Reads and evaluates until EOF or `:quit`.
    pub fn run(&mut self) -> io::Result<()> {
        while !self.has_quit {
            let prompt = self.create_prompt();
            let chunk = self.io.read_input(prompt)?;
            self.process_chunk(chunk)?;
        }
        // A demo calls `run` again each time it opens the live prompt.
        self.has_quit = false;
        Ok(())
    }

    /// Processes every input and command in `chunk`. Returns an error only if the session's own I/O fails.
    pub fn process_chunk(&mut self, chunk: InputChunk) -> io::Result<()> {
        let (text, is_streamed) = match chunk {
            InputChunk::Single(text) => return self.process_input(&text, self.io.is_input_echoed()),
            InputChunk::Paste(text) => (text, false),
            InputChunk::Lines(text) => (text, true),
            InputChunk::Eof => {
                self.has_quit = true;
                return Ok(());
            }
        };
        self.queue.push(&text);
        while !self.has_quit && !self.queue.is_empty() {
            let prompt = self.create_prompt();
            let mut read_more =
                || match is_streamed.then(|| self.io.read_input(prompt.clone())).transpose()? {
                    Some(InputChunk::Single(text) | InputChunk::Paste(text) | InputChunk::Lines(text)) => {
                        Ok(Some(text))
                    }
                    Some(InputChunk::Eof) | None => Ok(None),
                };
            let input =
                self.queue.take_next_input(prompt.language, commands::is_known_command, &mut read_more)?;
            // If a paste has several inputs, each is echoed again above its own output.
            self.process_input(&input, self.io.is_input_echoed() && input.trim() == text.trim())?;
        }
        Ok(())
    }

    fn create_prompt(&mut self) -> Prompt {
        let environment = self.get_workspace().environment.clone();
        Prompt {
            language: self.settings.compiler.language,
            environment,
            renderer: self.settings.create_stdout_renderer(),
        }
    }

    fn process_input(&mut self, input: &str, is_echoed: bool) -> io::Result<()> {
        let input = input.trim_end();
        if input.is_empty() {
            return Ok(());
        }
        self.io.add_history_entry(input);
        if !is_echoed && !self.settings.quiet {
            self.io.write_output(
                highlight::format_echo(
                    self.settings.compiler.language,
                    &self.settings.create_stdout_renderer(),
                    input,
                )
                .as_bytes(),
            )?;
        }
        self.input_row_count =
            self.count_screen_rows(&(highlight::format_prompt(self.settings.compiler.language) + input));
        // Discard a SIGINT that arrived between inputs.
        interrupt::take_pending();
        self.io.begin_entry();
        let _progress = progress::begin_task(Task::Working);
        let (language, mut status) = (self.settings.compiler.language, Status::Success);

        let result = panic_handler::catch_panic(|| match is_command(input) {
            true => commands::dispatch_command(self, input),
            false => {
                panic_handler::inject_compiler_panic(input);
                self.evaluate_input(None, input.into())
            }
        });
        self.report_skipped_inputs();
        match result.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(()) => {}
            Err(SessionError::Io(error)) => return Err(error),
            Err(error) => {
                status = error.get_status();
                self.io.was_effect_blocked = matches!(&error, SessionError::Program(diagnostic) if diagnostic.stage == Stage::Speculation);
                self.io.segment_kind = SegmentKind::Message;
                let text = self.render_error(&error);
                self.io.write_error(&text);
            }
        }
        self.status = self.status.max(status);
        let command_name = commands::resolve_command_name(input);
        self.log.push(self.io.finish_entry(language, input, command_name, &self.settings, status));
        Ok(())
    }

    fn report_skipped_inputs(&mut self) {
        for (source, reason) in self.workspaces.take_skipped_inputs() {
            let first_line = self.sources[source].text.lines().next().unwrap_or_default();
            self.print_note(&format!(
                "the session was restored without `{first_line}`, so enter that again if you need it: {reason}"
            ));
        }
    }
}
