//! `:compare FILE` and `:compare INPUT`: runs a whole program on each engine and optimization level.

use super::CommandResult;
use crate::compiler::source::Stage;
use crate::session::command_syntax::{find_file_language, is_program_file, parse_path};
use crate::session::program_console::ProgramConsole;
use crate::session::{Comparison, Io, Session, SessionError};
use crate::{system, view};

pub fn compare_engines(session: &mut Session, argument: &str) -> CommandResult {
    let path = parse_path(argument);
    let resolved_path = session.settings.resolve_path(&path);
    let (name, text) = match is_program_file(&resolved_path) {
        true => (Some(path.display().to_string()), system::read_source(&resolved_path)?),
        false => (None, argument.to_owned()),
    };
    let source = system::add_source(
        &mut session.sources,
        session.settings.compiler.language,
        &session.settings.executor.effects,
        name,
        text,
    );
    let mut settings = session.settings.clone();
    settings.compiler.language = find_file_language(&path).unwrap_or(settings.compiler.language);

    let mut console = ProgramConsole::new(&mut session.io, &mut session.queue, &settings);
    let comparison = Comparison::from_program(source, &session.sources, &settings, &mut console);
    console.finish_line(
        matches!(&comparison, Err(SessionError::Program(diagnostic)) if diagnostic.stage == Stage::RunTime),
    )?;
    let comparison = comparison?;
    if settings.verbose {
        session.io.write_error(&comparison.format_commands());
    }
    session.print_rows(&view::render_comparison(
        &comparison.runs,
        settings.get_width(session.io.get_screen_size()),
    ))?;
    comparison.into_result()
}
