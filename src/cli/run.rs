//! `cutaway run FILE`: compiles and runs a whole program.

use super::flags::GlobalFlags;
use super::program::ProgramFile;
use super::report::assemble_and_warn;
use crate::compiler::pipeline;
use crate::compiler::runtime_abi::messages;
use crate::compiler::source::{Diagnostic, Sources, Stage};
use crate::exec::{ExecutionMode, Executor, RunReport};
use crate::session::{SessionError, Status};
use crate::system::progress::Task;
use crate::system::{StandardStreams, ToolError, format_io_error, interrupt, progress};
use nix::sys::signal::Signal;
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
    let settings = arguments.program.resolve_optimized_settings(flags);
    let source = arguments.program.read_source(settings.compiler.language, sources)?;
    let options = settings.compiler.clone();
    // The worker starts concurrently with compilation. Its error is reported only if the program compiles.
    let executor = Executor::start(
        options.get_executable_form(),
        settings.to_executor_options(ExecutionMode::WholeProgram),
    );
    let compilation =
        progress::run_task(Task::Compiling, || pipeline::compile_source(sources, source, None, &options));
    if let Some(diagnostic) = compilation.error {
        return Err(diagnostic.into());
    }
    let object = assemble_and_warn(&compilation, sources, &settings)
        .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
    interrupt::install_handler_unless_ignored();
    let report = match executor?.run(&compilation, object.as_ref(), sources, &mut StandardStreams::default())
    {
        Err(ToolError::Output(cause)) => report_lost_output(&cause),
        report => report.map_err(|error| SessionError::from_tool_error(error, &compilation))?,
    };
    if settings.verbose
        && let Some(command) = &report.command
    {
        writeln!(io::stderr(), "{command}")?;
    }
    let was_interrupted =
        report.outcome.is_err() && (report.was_interrupted || report.interrupt_address.is_some());
    let status = match report.outcome {
        Ok(_) => report.exit_status.map_or(Status::Success, Status::Exited),
        Err(diagnostic) => super::report::report_error(&diagnostic.into(), sources, &settings),
    };
    // Terminate by the same signal as an executable would, so that a calling shell script also stops.
    if let Some(signal) = was_interrupted.then_some(Signal::SIGINT as i32).or(report.fatal_signal) {
        interrupt::terminate_by_signal(signal);
    }
    Ok(status)
}

/// Reports the write error `cause` of an interpreted program in the same way as the runtime does for a compiled one.
fn report_lost_output(cause: &io::Error) -> RunReport {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        return RunReport { fatal_signal: Some(Signal::SIGPIPE as i32), ..RunReport::from_outcome(Ok(None)) };
    }
    let message = messages::OUTPUT_FAILED.format_text(&[&format_io_error(cause)]);
    RunReport::from_outcome(Err(Diagnostic::new(Stage::RunTime, None, message)))
}
