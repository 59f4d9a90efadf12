//! The session log: each input and its output, for `:save`, `:export` and lesson replay. It is not the line history.

use super::{Settings, Status};
use crate::compiler::frontend::{Language, SessionEnvironment};
use crate::compiler::pipeline;
use crate::compiler::pipeline::Compilation;
use crate::compiler::source::{SourceId, Sources, Span};
use crate::system::SpoolEntry;
use crate::terminal::ScreenSize;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// One input or command, and its output.
pub struct LogEntry {
    /// The language of the prompt at which `input_text` was entered.
    pub language: Language,
    pub input_text: String,
    /// The unabbreviated name of the command in `input_text`, or `None` for an input.
    pub command_name: Option<&'static str>,
    /// The settings after this entry was processed. Consecutive entries with equal settings share the allocation.
    pub settings: Rc<Settings>,
    pub screen_size: Option<ScreenSize>,
    /// A serialized [`RecordedOutput`]. It is spooled to disk, because the views are many times larger than the other
    /// fields.
    pub(super) encoded_output: SpoolEntry,
    /// The output exceeded the recording limit.
    pub is_truncated: bool,
    pub status: Status,
    pub was_interrupted: bool,
    /// Whether the entry's run was speculative, and stopped before a side effect.
    pub was_effect_blocked: bool,
    pub has_exited: bool,
    /// The program's output did not end with a newline, so the session printed one.
    pub lacks_final_newline: bool,
    pub evaluated: Option<EvaluatedInput>,
    pub rendered: Option<RenderedInput>,
}

#[derive(Serialize, Deserialize)]
pub struct RecordedOutput {
    /// Standard output and standard error, interleaved in write order, without color.
    pub segments: Vec<OutputSegment>,
    pub value: Option<String>,
}

/// The input whose views were rendered, and its `:focus` spans.
pub struct RenderedInput {
    pub source: SourceId,
    pub edit: Option<SourceId>,
    pub environment_before: SessionEnvironment,
    pub focus: Vec<Span>,
}

#[derive(Serialize, Deserialize)]
pub struct OutputSegment {
    pub kind: SegmentKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SegmentKind {
    /// Values, notes, errors and the output of commands.
    Message,
    Views,
    /// Bytes that the program wrote.
    ProgramOutput,
    /// One line that the program read, without its newline.
    ProgramInput,
}

#[derive(Clone, Copy)]
pub struct EvaluatedInput {
    pub source: SourceId,
    /// The edited assembly that ran instead of the compiled `source`.
    pub edit: Option<SourceId>,
}

impl LogEntry {
    pub fn read_output(&self) -> RecordedOutput {
        let bytes =
            self.encoded_output.read().expect("the spool file is private to this process, so it is readable");
        postcard::from_bytes(&bytes).expect("`finish_entry` serialized a `RecordedOutput`")
    }

    /// Recompiles the input whose views this entry rendered, if any, without running it.
    pub fn recompile_rendered_input(&self, sources: &Sources) -> Option<Compilation> {
        let rendered = self.rendered.as_ref()?;
        let options = pipeline::Options {
            edited_assembly: rendered.edit,
            ..self.settings.compiler.clone().with_view_data()
        };
        Some(pipeline::compile_source(sources, rendered.source, Some(&rendered.environment_before), &options))
    }
}

impl RecordedOutput {
    pub fn filter_segments(&self, kind: SegmentKind) -> impl Iterator<Item = &str> {
        self.segments.iter().filter(move |segment| segment.kind == kind).map(|segment| segment.text.as_str())
    }
}
