//! `cutaway compare FILE`: runs a program on each engine and optimization level.

use super::flags::GlobalFlags;
use super::program::ProgramFile;
use crate::compiler::source::Sources;
use crate::session::{Comparison, SessionError, Status};
use crate::system::{StandardStreams, interrupt};
use crate::terminal::ScreenSize;
use crate::view;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramFile,
}

pub fn main(
    arguments: &Arguments,
    flags: &GlobalFlags,
    sources: &mut Sources,
) -> Result<Status, SessionError> {
    let settings = arguments.program.resolve_settings(flags);
    let source = arguments.program.read_source(settings.compiler.language, sources)?;
    interrupt::install_handler();
    let comparison = Comparison::from_program(source, sources, &settings, &mut StandardStreams::default())?;
    if settings.verbose {
        write!(io::stderr(), "{}", comparison.format_commands())?;
    }
    for row in view::render_comparison(&comparison.runs, settings.get_width(ScreenSize::from_stdout())) {
        writeln!(io::stdout(), "{}", settings.create_stdout_renderer().render_text(&row))?;
    }
    comparison.into_result()?;
    Ok(Status::Success)
}
