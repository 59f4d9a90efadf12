//! The command line: arguments, output files, shell completions and the manual page.

#[path = "../common/mod.rs"]
mod common;

mod arguments;
mod completions_and_manual;
mod output_files;
