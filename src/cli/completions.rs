//! `cutaway completions SHELL`: prints a shell completion script.

use crate::session::{SessionError, Status};
use clap_complete::Shell;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell to generate completions for
    shell: Shell,
}

pub fn main(arguments: &Arguments, mut definitions: clap::Command) -> Result<Status, SessionError> {
    // The generator panics on a write error, so it writes to a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definitions, env!("CARGO_PKG_NAME"), &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Success)
}
