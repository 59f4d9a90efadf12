//! `cutaway manual`: generates a `man` page from the argument definitions.

use crate::session::{SessionError, Status};
use clap::{Arg, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use std::io::{self, Write};

const DESCRIPTION: &str = "With no command, cutaway opens a prompt. Each input is drawn as tokens, AST, IR and x86-64 \
    assembly, side by side. That assembly is built by the C compiler, loaded and run, and its value is printed. An input \
    that fails changes nothing. At the prompt, :help lists the commands.";

/// The sections that clap cannot generate: exit status, environment, files and examples.
const TRAILING_SECTIONS: &str = include_str!("manual.roff");

pub fn main(definitions: Command) -> Result<Status, SessionError> {
    let mut definitions = definitions.disable_help_subcommand(true);
    definitions.build();
    let man = Man::new(definitions.clone()).title("CUTAWAY");
    let mut page = io::stdout().lock();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;

    // Hyphenation would break flags across lines.
    let mut sections = Roff::new();
    sections.control("nh", []).control("SH", ["SYNOPSIS"]).text([bold(format_usage(&mut definitions))]);
    sections.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]).control("SH", ["COMMANDS"]);
    for command in definitions.get_subcommands_mut() {
        describe_subcommand(command, &mut sections);
    }
    sections.to_writer(&mut page)?;

    man.render_options_section(&mut page)?;
    page.write_all(TRAILING_SECTIONS.as_bytes())?;
    Ok(Status::Success)
}

/// Appends the section for `command` to `page`. clap_mangen would generate a separate page that repeats every global
/// flag.
fn describe_subcommand(command: &mut Command, page: &mut Roff) {
    page.control("SS", [format_usage(command).as_str()]);
    page.text([roman(command.get_about().unwrap_or_default().to_string())]);
    let is_local = |argument: &&Arg| !argument.is_global_set() && argument.get_id() != "help";
    for argument in command.get_arguments().filter(is_local) {
        let short = argument.get_long().and(argument.get_short()).map(|letter| format!("-{letter}, "));
        page.control("TP", []).text([bold(format!("{}{argument}", short.unwrap_or_default()))]);
        page.text([roman(argument.get_help().unwrap_or_default().to_string())]);
    }
}

fn format_usage(command: &mut Command) -> String {
    command.render_usage().to_string().replace("Usage: ", "")
}
