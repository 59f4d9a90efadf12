//! The output of `cc`.

use std::time::Duration;

/// The result of one invocation of `cc`.
#[derive(Debug)]
pub struct BuildArtifact {
    pub assembly: String,
    /// The contents of the output file.
    pub image: Vec<u8>,
    /// The command line, quoted for a shell.
    pub command: String,
    /// The warnings that `cc` printed.
    pub cc_output: String,
    pub build_time: Duration,
}
