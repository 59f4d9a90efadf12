//! The command line. Each subcommand has a module, and `flags` has the global flags.

mod build;
mod check;
mod compare;
mod completions;
mod demo;
mod export;
mod flags;
mod manual;
mod possible_values;
mod program;
mod prompt;
mod report;
mod run;
mod runtime;
pub mod settings_file;
mod show;

use crate::compiler::frontend::common::confusables;
use crate::compiler::source::{Sources, sanitize_text};
use crate::session::{SessionError, Status, panic_handler};
use crate::system::{out_of_memory, restore_child_signal};
use clap::{CommandFactory, Parser, Subcommand};
use nix::sys::signal::{SigSet, Signal};
use std::env;
use std::io::Write;
use std::process::ExitCode;

/// Shows the inside of a compiler: type a line, see its tokens, AST, IR and assembly, and run it
#[derive(Parser)]
#[command(version, after_help = "With no command it opens the prompt. The variable CC names the C compiler.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// Take INPUT as if typed, then exit; may be repeated
    #[arg(short = 'e', value_name = "INPUT", allow_hyphen_values = true)]
    inputs: Vec<String>,
    #[command(flatten)]
    flags: flags::GlobalFlags,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Run a whole program, and print only what it prints
    Run(run::Arguments),
    /// Print the views of a program, and run nothing
    Show(show::Arguments),
    /// Make a standalone executable, or with -S its assembly
    Build(build::Arguments),
    /// Write the runtime's source, to build assembly with by hand
    Runtime(runtime::Arguments),
    /// Run a program interpreted and at each level, and show agreement, size and time
    Compare(compare::Arguments),
    /// Play a lesson to a class: a file, or a built-in one such as tour
    Demo(demo::Arguments),
    /// Replay lessons, and show where their output differs
    Check(check::Arguments),
    /// Make one interactive page of a program or a lesson, or an image of one view
    Export(export::Arguments),
    /// Print the script that lets a shell complete commands, flags and their values
    Completions(completions::Arguments),
    /// Print the manual page, for man
    Manual,
}

impl CliCommand {
    /// `check` must give every user the same result, and the other excluded subcommands use no settings.
    fn needs_settings_file(&self) -> bool {
        !matches!(
            self,
            CliCommand::Check(_) | CliCommand::Runtime(_) | CliCommand::Completions(_) | CliCommand::Manual
        )
    }
}

pub fn main() -> ExitCode {
    panic_handler::install_panic_hook();
    out_of_memory::install_abort_handler();
    restore_child_signal();
    // With SIGXFSZ blocked, a write past `ulimit -f` returns an error instead of killing this process or `cc`.
    SigSet::from(Signal::SIGXFSZ).thread_block().expect("SIGXFSZ can be blocked");
    let Arguments { command, inputs, mut flags } =
        Arguments::try_parse().unwrap_or_else(exit_with_usage_error);
    if command.is_some() && !inputs.is_empty() {
        let message = "`-e` is for the prompt, and cannot be used with a command";
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    let mut sources = Sources::default();
    let result =
        panic_handler::catch_panic(|| dispatch_subcommand(command, inputs, &mut flags, &mut sources))
            .unwrap_or_else(|panic| Err(panic.into()));
    let status = result.unwrap_or_else(|error| report::report_error(&error, &sources, &flags.to_settings()));
    ExitCode::from(status.to_exit_code())
}

/// Prints the help, the version or a usage error, and exits. clap quotes arguments verbatim, so they are sanitized and
/// parsed again.
fn exit_with_usage_error(error: clap::Error) -> Arguments {
    let arguments: Vec<String> =
        env::args_os().map(|argument| sanitize_text(&argument.to_string_lossy()).into()).collect();
    let error = Arguments::try_parse_from(&arguments).err().unwrap_or(error);
    // A failed write of this message cannot be reported.
    let _ = error.print();
    if error.use_stderr()
        && let Some(help) = confusables::suggest_ascii_replacement(&arguments[1..].concat())
    {
        let _ = writeln!(std::io::stderr(), "help: {help}");
    }
    std::process::exit(error.exit_code())
}

fn dispatch_subcommand(
    command: Option<CliCommand>,
    inputs: Vec<String>,
    flags: &mut flags::GlobalFlags,
    sources: &mut Sources,
) -> Result<Status, SessionError> {
    if command.as_ref().is_none_or(CliCommand::needs_settings_file) {
        flags.defaults = settings_file::read_settings()?;
    }
    match command {
        None => prompt::main(inputs, flags),
        Some(CliCommand::Run(arguments)) => run::main(&arguments, flags, sources),
        Some(CliCommand::Compare(arguments)) => compare::main(&arguments, flags, sources),
        Some(CliCommand::Export(arguments)) => export::main(&arguments, flags, sources),
        Some(CliCommand::Build(arguments)) => build::main(&arguments, flags, sources),
        Some(CliCommand::Runtime(arguments)) => runtime::main(&arguments),
        Some(CliCommand::Show(arguments)) => show::main(&arguments, flags, sources),
        Some(CliCommand::Demo(arguments)) => demo::main(&arguments, flags),
        Some(CliCommand::Check(arguments)) => check::main(&arguments, flags),
        Some(CliCommand::Completions(arguments)) => completions::main(&arguments, Arguments::command()),
        Some(CliCommand::Manual) => manual::main(Arguments::command()),
    }
}
