//! The requests that an executor accepts.

use crate::compiler::frontend::ValueFormat;
use crate::compiler::pipeline::LinkRequirements;
use crate::toolchain::BuildArtifact;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    pub assembly: &'a str,
    pub link_requirements: LinkRequirements,
    /// The shared object of `assembly`, if `cc` has already built it.
    pub object: Option<&'a Rc<BuildArtifact>>,
    /// How to format the word that `entry` returns.
    pub format: ValueFormat,
    /// Whether the object must stay loaded, because later inputs may call into it.
    pub keep_loaded: bool,
}

/// The storage of a session's variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum VariableLocation {
    Cell(u32),
    /// The value field of the Scheme symbol with this name.
    Symbol(String),
}

/// The memory state that a traced run starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checkpoint {
    Now,
    BeforeLastInput,
}
