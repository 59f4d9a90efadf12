//! `cutaway show FILE`: prints a program's views as text or JSON, without running it.

use super::flags::GlobalFlags;
use super::program::ProgramFile;
use super::report::assemble_and_warn;
use crate::compiler::pipeline;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Sources;
use crate::session::{PassReport, SessionError, Settings, Status, add_machine_code};
use crate::system::progress;
use crate::system::progress::Task;
use crate::terminal::ScreenSize;
use crate::view::{self, RenderOptions, View};
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramFile,
    /// Print each view's lines, with their spans in the source, as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(
    arguments: &Arguments,
    flags: &GlobalFlags,
    sources: &mut Sources,
) -> Result<Status, SessionError> {
    let settings = arguments.program.resolve_settings(flags);
    let source = arguments.program.read_source(settings.compiler.language, sources)?;
    let progress_guard = progress::begin_task(Task::Compiling);
    let mut compilation =
        pipeline::compile_source(sources, source, None, &settings.compiler.clone().with_view_data());
    compilation.check_rendering_memory()?;
    let shows_bytes = settings.views.contains(View::Bytes);
    let assembled = match assemble_and_warn(&compilation, sources, &settings) {
        Ok(mut object)
            if shows_bytes && (compilation.get_handwritten().is_none() || compilation.error.is_none()) =>
        {
            add_machine_code(&mut compilation, sources, &mut object).map(|_| object)
        }
        // Only the bytes view depends on a working `cc`.
        Err(error) if !shows_bytes && error.diagnose_handwritten(&compilation).is_none() => Ok(None),
        assembled => assembled,
    };
    let pass_report =
        settings.shows_passes.then(|| PassReport::from_source(source, sources, None, &settings));
    let render = if arguments.json { render_json } else { render_text };
    let text =
        progress::run_task(Task::Drawing, || render(&compilation, pass_report.as_ref(), sources, &settings));
    drop(progress_guard);

    if arguments.json
        && let Some(note) = pass_report.and_then(|pass_report| pass_report.note)
    {
        writeln!(io::stderr(), "note: {note}")?;
    }
    io::stdout().write_all(text.as_bytes())?;
    // The other views do not need `cc`, so its error is reported after they are printed.
    let object = assembled.map_err(|error| SessionError::from_tool_error(error, &compilation))?;
    if settings.verbose
        && let Some(artifact) = object
    {
        writeln!(io::stderr(), "{}", artifact.command)?;
    }
    compilation.error.map_or(Ok(Status::Success), |diagnostic| Err(diagnostic.into()))
}

fn render_json(
    compilation: &Compilation,
    pass_report: Option<&PassReport>,
    sources: &Sources,
    settings: &Settings,
) -> String {
    let pass_report = pass_report.map(|pass_report| &pass_report.compilation);
    view::render_json(compilation, pass_report, sources, &settings.to_render_options(None)) + "\n"
}

fn render_text(
    compilation: &Compilation,
    pass_report: Option<&PassReport>,
    sources: &Sources,
    settings: &Settings,
) -> String {
    let render_options =
        RenderOptions { is_unfolded: true, ..settings.to_render_options(ScreenSize::from_stdout()) };
    let mut rows = view::render_views(compilation, sources, &render_options);
    if let Some(pass_report) = pass_report {
        rows.extend(pass_report.render_rows(sources, render_options.width));
    }
    let renderer = settings.create_stdout_renderer();
    rows.into_iter().map(|row| renderer.render_text(&row) + "\n").collect()
}
