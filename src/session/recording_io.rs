//! An [`Io`] decorator that records a session's output as log entries.

use super::io::join_rows;
use super::log::{EvaluatedInput, LogEntry, OutputSegment, RecordedOutput, RenderedInput, SegmentKind};
use super::workspace::Input;
use super::{InputChunk, Io, Prompt, Settings, Status};
use crate::compiler::frontend::Language;
use crate::system::{ReadResult, Spool};
use crate::terminal::ScreenSize;
use std::io;
use std::rc::Rc;

/// The maximum output size recorded for one entry, since a program's output may be unbounded.
const MAX_ENTRY_BYTES: usize = 1 << 20;

/// Forwards each call to `inner`, and accumulates the current log entry.
pub(super) struct RecordingIo<'io> {
    inner: &'io mut dyn Io,
    /// The kind under which the next output is recorded.
    pub segment_kind: SegmentKind,
    pub was_interrupted: bool,
    pub was_effect_blocked: bool,
    pub has_exited: bool,
    pub lacks_final_newline: bool,
    pub value: Option<String>,
    pub evaluated: Option<EvaluatedInput>,
    rendered: Option<RenderedInput>,
    segments: Vec<(SegmentKind, Vec<u8>)>,
    byte_count: usize,
    spool: Spool,
    last_settings: Rc<Settings>,
}

impl<'io> RecordingIo<'io> {
    pub fn new(io: &'io mut dyn Io) -> RecordingIo<'io> {
        RecordingIo {
            inner: io,
            segment_kind: SegmentKind::Message,
            was_interrupted: false,
            was_effect_blocked: false,
            has_exited: false,
            lacks_final_newline: false,
            value: None,
            evaluated: None,
            rendered: None,
            segments: Vec::new(),
            byte_count: 0,
            spool: Spool::default(),
            last_settings: Rc::default(),
        }
    }

    pub fn begin_entry(&mut self) {
        self.segment_kind = SegmentKind::Message;
        (self.was_interrupted, self.was_effect_blocked, self.has_exited, self.lacks_final_newline) =
            Default::default();
        (self.evaluated, self.rendered, self.value) = (None, None, None);
        self.byte_count = 0;
        self.segments.clear();
    }

    /// Records subsequent output as the views of `input`, until `segment_kind` is set again.
    pub fn begin_views(&mut self, input: &Input) {
        self.segment_kind = SegmentKind::Views;
        self.rendered = Some(RenderedInput {
            source: input.source,
            edit: input.edit,
            environment_before: input.environment_before.clone(),
            focus: input.focus.clone(),
        });
    }

    pub fn finish_entry(
        &mut self,
        language: Language,
        input_text: &str,
        command_name: Option<&'static str>,
        settings: &Settings,
        status: Status,
    ) -> LogEntry {
        let create_segment = |(kind, bytes): (_, Vec<u8>)| OutputSegment {
            kind,
            text: strip_color(&String::from_utf8_lossy(&bytes)),
        };
        let output = RecordedOutput {
            segments: self.segments.drain(..).map(create_segment).collect(),
            value: self.value.take(),
        };
        if *self.last_settings != *settings {
            self.last_settings = Rc::new(settings.clone());
        }
        LogEntry {
            language,
            input_text: input_text.into(),
            command_name,
            settings: self.last_settings.clone(),
            screen_size: self.get_screen_size(),
            encoded_output: self
                .spool
                .append_bytes(&postcard::to_vec(&output).expect("`RecordedOutput` is serializable")),
            is_truncated: self.byte_count > MAX_ENTRY_BYTES,
            status,
            was_interrupted: self.was_interrupted,
            was_effect_blocked: self.was_effect_blocked,
            has_exited: self.has_exited,
            lacks_final_newline: self.lacks_final_newline,
            evaluated: self.evaluated,
            rendered: self.rendered.take(),
        }
    }

    fn record_output(&mut self, bytes: &[u8]) {
        let recorded_bytes = &bytes[..bytes.len().min(MAX_ENTRY_BYTES.saturating_sub(self.byte_count))];
        self.byte_count += bytes.len();
        match self.segments.last_mut() {
            _ if recorded_bytes.is_empty() => {}
            Some((kind, text)) if *kind == self.segment_kind => text.extend(recorded_bytes),
            _ => self.segments.push((self.segment_kind, recorded_bytes.into())),
        }
    }
}

impl Io for RecordingIo<'_> {
    fn read_input(&mut self, prompt: Prompt) -> io::Result<InputChunk> {
        self.inner.read_input(prompt)
    }

    fn read_program_line(&mut self) -> ReadResult {
        self.inner.read_program_line()
    }

    fn record_program_input(&mut self, line: &[u8], needs_echo: bool) {
        self.segments.push((SegmentKind::ProgramInput, line.into()));
        self.inner.record_program_input(line, needs_echo);
    }

    fn is_input_echoed(&self) -> bool {
        self.inner.is_input_echoed()
    }

    fn has_full_screen(&self) -> bool {
        self.inner.has_full_screen()
    }

    fn is_scripted(&self) -> bool {
        self.inner.is_scripted()
    }

    fn add_history_entry(&mut self, input: &str) {
        self.inner.add_history_entry(input);
    }

    fn write_output(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.record_output(bytes);
        self.inner.write_output(bytes)
    }

    fn write_error(&mut self, text: &str) {
        self.record_output(text.as_bytes());
        self.inner.write_error(text);
    }

    fn page_rows(&mut self, rows: &[String]) -> io::Result<()> {
        self.record_output(join_rows(rows).as_bytes());
        self.inner.page_rows(rows)
    }

    fn get_screen_size(&self) -> Option<ScreenSize> {
        self.inner.get_screen_size()
    }
}

/// Removes the SGR color sequences of `text`, and nothing else. A general ANSI stripper would also drop the other control
/// characters that a program prints, which transcripts show as control pictures such as `␇`.
fn strip_color(text: &str) -> String {
    let mut segments = text.split("\x1b[");
    let mut plain = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        match segment
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == ';')
            .strip_prefix('m')
        {
            Some(rest) => plain += rest,
            None => plain.extend(["\x1b[", segment]),
        }
    }
    plain
}
