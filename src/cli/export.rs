//! `cutaway export FILE -o PAGE.html`: exports a program or a lesson as HTML, or one view as SVG.

use super::flags::GlobalFlags;
use super::program::ProgramFile;
use super::report::{assemble_and_warn, report_error, report_warning};
use crate::compiler::pipeline;
use crate::compiler::source::{Sources, Stage};
use crate::lesson::{BuiltInLesson, Lesson};
use crate::session::{ExportFormat, SessionError, Status};
use crate::system::{Console, OutputFormat, StandardStreams, interrupt};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// A lesson must not be treated as a program, whose page would show its source, including private notes.
const MARKDOWN_EXTENSIONS: [&str; 5] = ["md", "markdown", "mdown", "mkd", "mkdn"];

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help("A program, a lesson (.md, or a built-in one by name), or - for standard input")))]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramFile,
    /// A page (.html), an image of one view (.svg), or - for standard output [default: FILE's name with .html]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn main(
    arguments: &Arguments,
    flags: &GlobalFlags,
    sources: &mut Sources,
) -> Result<Status, SessionError> {
    let program = &arguments.program;
    let settings = program.resolve_settings(flags);
    let output = program.choose_output(arguments.output.as_deref(), "html", &settings)?;
    let format =
        ExportFormat::from_path(&output.path, flags.views, settings.views).map_err(SessionError::Setup)?;
    let extension = program.file.extension().unwrap_or_default();
    let is_markdown = MARKDOWN_EXTENSIONS
        .iter()
        .any(|markdown_extension| extension.eq_ignore_ascii_case(markdown_extension));
    let file = if is_markdown || BuiltInLesson::is_named_by(&program.file) {
        if format != ExportFormat::Html {
            return Err(SessionError::Setup(
                "a lesson is exported as a page; an SVG image needs a program".into(),
            ));
        }
        let lesson = Lesson::read(&program.file)?;
        interrupt::install_handler();
        lesson.export_page(&settings)?
    } else {
        let source = program.read_source(settings.compiler.language, sources)?;
        if settings.compiler.language.is_assembly() {
            let compilation = pipeline::compile_source(sources, source, None, &settings.compiler);
            // An error here recurs during the export, which reports it.
            _ = assemble_and_warn(&compilation, sources, &settings);
        }
        // An export must not block on the keyboard, so standard input is read only if it is not a terminal.
        let mut input = (!io::stdin().is_terminal()).then(StandardStreams::default);
        let input = input.as_mut().map(|streams| streams as &mut dyn Console);
        interrupt::install_handler();
        format.export_program(source, sources, &settings, input)?
    };
    output.write(file.text.as_bytes(), OutputFormat::Markup)?;
    for warning in &file.warnings {
        report_warning(warning, &settings);
    }
    match file.diagnostic {
        // A run-time error is part of a complete page, so the export still succeeds.
        Some(diagnostic) if diagnostic.stage == Stage::RunTime => {
            _ = report_error(&diagnostic.into(), sources, &settings)
        }
        Some(diagnostic) => return Err(diagnostic.into()),
        None => {}
    }
    Ok(Status::Success)
}
