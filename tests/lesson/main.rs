//! Lessons: the subcommands that read them, private notes, and the transcripts of the manual.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod private_notes;
mod transcripts;
