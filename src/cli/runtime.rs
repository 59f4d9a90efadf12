//! `cutaway runtime DIR`: writes the runtime's source files.

use crate::session::{SessionError, Status};
use crate::system;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The directory to write to, which is created if it does not exist
    #[arg(value_name = "DIR")]
    output_directory: PathBuf,
}

pub fn main(arguments: &Arguments) -> Result<Status, SessionError> {
    system::write_runtime(&arguments.output_directory)?;
    Ok(Status::Success)
}
