//! Invokes `cc` to assemble and link.

mod artifact;
#[cfg(native)]
pub mod build;
#[cfg(not(native))]
#[path = "unsupported.rs"]
pub mod build;
#[cfg(native)]
mod c_prototypes;
#[cfg(native)]
mod cc;
#[cfg(native)]
mod linked_c;

pub use artifact::BuildArtifact;
pub use build::{build_executable, build_shared_object};
