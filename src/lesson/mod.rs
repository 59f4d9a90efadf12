//! Lessons: Markdown whose fenced transcripts are replayed, checked and presented. `docs/teaching.md` has the format.

mod built_in;
mod check;
mod demo;
mod export;
mod images;
mod notes;
mod parse;
mod replay;
mod rewrite;

use crate::compiler::frontend::Language;
use crate::session::transcript;
use crate::session::transcript::FenceOptions;
pub use built_in::BuiltInLesson;
pub use check::LessonReport;
pub use demo::{DemoStep, play_demo, split_into_steps};

pub struct Lesson {
    /// The path or built-in name, for messages.
    pub name: String,
    /// The original text.
    pub markdown: String,
    /// `markdown` with normalized spaces and line endings and without private notes. Only this is parsed and shown.
    public_text: String,
    pub transcripts: Vec<Transcript>,
}

/// One fenced `cutaway` code block.
pub struct Transcript {
    /// The byte offset of the block in `Lesson::public_text`.
    offset: usize,
    /// The line indices of the opening and closing fences in `Lesson::markdown`.
    fence_line_indices: [usize; 2],
    pub options: FenceOptions,
    pub entries: Vec<TranscriptEntry>,
}

/// One input or command, and its expected output.
pub struct TranscriptEntry {
    pub line_number: usize,
    pub language: Language,
    pub input_text: String,
    /// The unabbreviated name of the command in `input_text`, or `None` for an input.
    pub command_name: Option<&'static str>,
    /// The program's standard input.
    pub stdin_lines: Vec<String>,
    /// The index of the last line of `input_text`. The expected output follows it.
    last_input_line_index: usize,
    expected_lines: Vec<String>,
}

impl Lesson {
    pub fn iter_entries(&self) -> impl Iterator<Item = &TranscriptEntry> {
        self.transcripts.iter().flat_map(|transcript| &transcript.entries)
    }
}

impl TranscriptEntry {
    fn is_full_screen(&self) -> bool {
        matches!(self.command_name, Some("step" | "explore"))
    }

    /// Whether this entry is interactive, writes a file or ends the session, so that only a demo may run it.
    pub fn is_demo_only(&self) -> bool {
        match self.command_name {
            Some("edit") => transcript::split_edit(self.command_name, &self.stdin_lines).0.is_none(),
            other => matches!(other, Some("explore" | "save" | "export" | "quit")),
        }
    }
}
