//! The compiler as a whole: test programs, diagnostics, resource limits and machine code.

#[path = "../common/mod.rs"]
mod common;

mod diagnostics;
mod fuzz_regressions;
mod limits;
mod machine_code;
mod pass_names;
mod pass_ordering;
mod passes;
mod programs;
mod runtime_structure;
