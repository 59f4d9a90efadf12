//! HTML and SVG export, shared by `cutaway export` and `:export`.

use super::output::get_engine_note;
use super::redaction::{PathRedactor, redact_command};
use super::{LogEntry, PassReport, SegmentKind, Session, SessionError, Settings, add_machine_code};
use crate::compiler::pipeline;
use crate::compiler::pipeline::{Compilation, Engine};
use crate::compiler::source::{Diagnostic, SourceId, Sources};
use crate::exec;
use crate::exec::ExecutionMode;
use crate::system::progress::Task;
use crate::system::{Console, ReadResult, ToolError, progress};
use crate::view::html::{CompilationFigure, PassSlides, Replay, SessionPage};
use crate::view::{self, RenderOptions, Theme, View, ViewSet, html};
use std::io;
use std::path::Path;

/// The limit for an exported recording: enough for a classroom example, and fast to record.
const MAX_REPLAY_STEPS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExportFormat {
    Html,
    Svg(View),
}

/// The text of an HTML or SVG file, and the warnings to print for its author.
pub struct ExportedFile {
    pub text: String,
    pub warnings: Vec<String>,
    /// The compile-time or run-time error that the page of a program shows.
    pub diagnostic: Option<Diagnostic>,
}

impl ExportFormat {
    /// Selects the format from the extension of `path`. An SVG shows the single view in `requested_views`, which were
    /// named for this export. Without those, it shows the only view in `enabled_views`, or else the AST.
    pub fn from_path(
        path: &Path,
        requested_views: Option<ViewSet>,
        enabled_views: ViewSet,
    ) -> Result<ExportFormat, String> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            None | Some("html" | "htm") => Ok(ExportFormat::Html),
            Some("svg") => match requested_views.unwrap_or(enabled_views).iter().collect::<Vec<_>>()[..] {
                [view] => Ok(ExportFormat::Svg(view)),
                _ if requested_views.is_none_or(|views| views == ViewSet::default()) => {
                    Ok(ExportFormat::Svg(View::Ast))
                }
                _ => Err("an SVG image holds one view; name only one, as in `--views cfg`".into()),
            },
            Some(other) => Err(format!("an export is a page (.html) or an image (.svg), and not .{other}")),
        }
    }

    /// Compiles and exports the whole program `source`. After a compile error, the page shows the stages that
    /// succeeded.
    pub fn export_program(
        self,
        source: SourceId,
        sources: &Sources,
        settings: &Settings,
        input: Option<&mut dyn Console>,
    ) -> Result<ExportedFile, SessionError> {
        let _progress = progress::begin_task(Task::Working);
        let redactor = PathRedactor::new(sources, settings, &[]);
        let sources = &sources.strip_directories();
        let mut settings = settings.clone();
        settings.compiler.engine = Engine::Native;
        let settings = &settings;
        let mut compilation =
            pipeline::compile_source(sources, source, None, &settings.compiler.clone().with_view_data());
        compilation.check_rendering_memory()?;
        if settings.views.contains(View::Bytes) {
            add_machine_code(&mut compilation, sources, &mut None)
                .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
        }
        let (mut warnings, mut diagnostic) = (Vec::new(), compilation.error.clone());
        warnings.extend(
            compilation
                .run_error
                .iter()
                .filter(|_| self == ExportFormat::Html)
                .map(|error| format!("the page has no run: {}", error.message)),
        );
        let is_replayed = self == ExportFormat::Html
            && diagnostic.is_none()
            && compilation.run_error.is_none()
            && settings.views.contains(View::Asm);
        let replay = match is_replayed.then(|| record_replay(&mut compilation, sources, settings, input)) {
            None => None,
            Some(Err(ToolError::Interrupted)) => return Err(ToolError::Interrupted.into()),
            // Some errors in handwritten assembly are detected only by the assembler.
            Some(Err(error)) if let Some(error) = error.diagnose_handwritten(&compilation) => {
                (diagnostic, compilation.error) = (Some(error.clone()), Some(error));
                None
            }
            Some(Err(error)) => {
                warnings.push(format!("the page has no run: {error}"));
                Some(Err(redactor.redact_tool_message(&error.to_string())))
            }
            Some(Ok(replay)) => {
                if !matches!(replay.run.outcome, Some(Ok(_))) {
                    warnings.push(format!("the page shows a run that {}", replay.describe_outcome()));
                }
                diagnostic = replay.run.outcome.clone().and_then(Result::err);
                Some(Ok(replay))
            }
        };
        let mut figure = CompilationFigure {
            replay,
            ..CompilationFigure::new(&compilation, sources, settings.to_render_options(None))
        };
        if let ExportFormat::Svg(view) = self {
            return Ok(ExportedFile {
                text: render_view_svg(&figure, view, settings.theme)?,
                warnings,
                diagnostic,
            });
        }
        if settings.views == ViewSet::default() {
            figure.options.views.set(View::Cfg, true);
        }
        let pass_report =
            compilation.get_ir().is_some().then(|| PassReport::from_source(source, sources, None, settings));
        if let Some(PassReport { compilation: pass_report, note }) = &pass_report {
            figure.passes = Some(PassSlides { compilation: pass_report, note: *note });
        }
        let title = compilation.source.name.as_deref().unwrap_or_default();
        let metadata = [
            settings.compiler.language.get_name().into(),
            format!("-O{}", settings.compiler.level.get_name()),
            "x86-64".into(),
        ];
        Ok(ExportedFile { text: html::render_program_page(title, &metadata, &figure), warnings, diagnostic })
    }
}

impl Session<'_> {
    /// Builds a page of the log entries for whose index `get_offset` returns an offset. No input is run again.
    pub fn build_session_page(&self, mut get_offset: impl FnMut(usize) -> Option<usize>) -> SessionPage {
        let mut session_page = SessionPage::default();
        let redactor = PathRedactor::new(&self.sources, &self.settings, self.log());
        let sources = &self.sources.strip_directories();
        for (index, entry) in self.log().iter().enumerate() {
            let Some(offset) = get_offset(index) else { continue };
            let mut compilation = entry.recompile_rendered_input(sources);
            let [before, mut after] = split_output_at_views(entry, compilation.as_ref(), &redactor);
            if let Some(compilation) =
                compilation.as_mut().filter(|_| entry.settings.views.contains(View::Bytes))
                && let Err(error) = add_machine_code(compilation, sources, &mut None)
            {
                let error = redactor.redact_tool_message(&error.to_string());
                after.insert_str(0, &format!("note: there are no bytes to show: {error}\n"));
            }
            let figure = compilation.as_ref().zip(entry.rendered.as_ref()).map(|(compilation, rendered)| {
                let render_options =
                    RenderOptions { focus: rendered.focus.clone(), ..entry.settings.to_render_options(None) };
                CompilationFigure::new(compilation, sources, render_options)
            });
            let (input_text, output) =
                (&redact_command(&entry.input_text, entry.command_name), [before.as_str(), after.as_str()]);
            session_page.add_interaction(
                offset,
                &html::Interaction { language: entry.language, input: input_text, output, figure },
            );
        }
        session_page
    }
}

/// Returns the output of `entry` before its views and after them. The page renders the views itself.
fn split_output_at_views(
    entry: &LogEntry,
    rendered: Option<&Compilation>,
    redactor: &PathRedactor,
) -> [String; 2] {
    let (mut before, mut after) = (String::new(), String::new());
    let mut is_after_views = rendered.is_none();
    for segment in &entry.read_output().segments {
        let target = if is_after_views { &mut after } else { &mut before };
        match (segment.kind, rendered) {
            (SegmentKind::Views, Some(compilation)) => {
                is_after_views = true;
                if let Some(note) = get_engine_note(compilation, &entry.settings) {
                    after.extend([note, "\n"]);
                }
            }
            (SegmentKind::ProgramInput, _) => target.extend([&segment.text, "\n"]),
            (SegmentKind::ProgramOutput, _) => target.push_str(&segment.text),
            _ => target.push_str(&redactor.redact_message(entry, &segment.text)),
        }
    }
    if entry.is_truncated {
        after += "\n… the rest is not recorded";
    }
    [before, after]
}

pub(super) fn render_view_svg(
    figure: &CompilationFigure,
    view: View,
    theme: Theme,
) -> Result<String, SessionError> {
    html::render_svg(figure, view, theme).ok_or_else(|| match &figure.compilation.error {
        Some(diagnostic) => diagnostic.clone().into(),
        None => {
            let reason = view::describe_missing_panes(figure.compilation, &[view]).unwrap_or_default();
            SessionError::Command(format!("there is nothing to draw; {reason}"))
        }
    })
}

fn record_replay(
    compilation: &mut Compilation,
    sources: &Sources,
    settings: &Settings,
    input: Option<&mut dyn Console>,
) -> Result<Replay, ToolError> {
    let (options, mut console) = (
        settings.to_executor_options(ExecutionMode::WholeProgram),
        ReplayConsole { input, has_reached_eof: false },
    );
    let run = exec::record_program(compilation, sources, &options, &mut console, MAX_REPLAY_STEPS - 1)?;
    Ok(Replay { run, reached_end_of_input: console.has_reached_eof })
}

/// The console of a recorded run: reads from `input`, discards output, and records whether a read reached EOF.
struct ReplayConsole<'a> {
    input: Option<&'a mut dyn Console>,
    has_reached_eof: bool,
}

impl Console for ReplayConsole<'_> {
    fn write(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self) -> ReadResult {
        let read_result = self.input.as_mut().map_or(ReadResult::End, |input| input.read_line());
        self.has_reached_eof |= matches!(read_result, ReadResult::End);
        read_result
    }
}
