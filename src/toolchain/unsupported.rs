//! Replaces `build` on a host that cannot run the generated assembly.

use super::BuildArtifact;
use crate::compiler::pipeline::LinkRequirements;
use crate::system::ToolError;
use std::path::PathBuf;

pub fn build_executable(_: &str, _: LinkRequirements, _: &[PathBuf]) -> Result<BuildArtifact, ToolError> {
    Err(ToolError::UnsupportedHost)
}

pub fn build_shared_object(_: &str, _: LinkRequirements) -> Result<BuildArtifact, ToolError> {
    Err(ToolError::UnsupportedHost)
}
