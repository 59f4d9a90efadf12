//! Parses a lesson: finds the transcripts in its Markdown, and the entries in each.

use super::notes::{PublicText, remove_notes};
use super::{BuiltInLesson, Lesson, Transcript, TranscriptEntry};
use crate::compiler::frontend::common::confusables;
use crate::session::transcript::{FenceOptions, TranscriptLine};
use crate::session::{SessionError, resolve_command_name};
use crate::system;
use crate::view::html::MARKDOWN_OPTIONS;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use std::path::Path;

const UNCLOSED_NOTE_MESSAGE: &str = "this `<!--` starts a private note that has no closing `-->`\n\
                             help: close the note, or write `<!--` in backticks to show it";

impl Lesson {
    /// Reads the file at `path`, or the built-in lesson of that name.
    pub fn read(path: &Path) -> Result<Lesson, SessionError> {
        if BuiltInLesson::is_named_by(path) {
            return BuiltInLesson::load_lesson(&path.to_string_lossy());
        }
        Lesson::parse(path.display().to_string(), system::read_source(path)?)
    }

    pub fn parse(name: String, markdown: String) -> Result<Lesson, SessionError> {
        let original_lines: Vec<&str> =
            split_lines_inclusive(&markdown).iter().map(|line| line.trim_end_matches(['\r', '\n'])).collect();
        let normalized = confusables::normalize_spaces(&original_lines.join("\n")) + "\n";
        let public =
            remove_notes(&normalized).map_err(|line_index| (line_index, UNCLOSED_NOTE_MESSAGE.into()));
        match public.and_then(|public| Ok((parse_transcripts(&public, &original_lines)?, public.text))) {
            Ok((transcripts, public_text)) => Ok(Lesson { name, markdown, public_text, transcripts }),
            Err((index, message)) => Err(SessionError::Setup(format!("{name}:{}: {message}", index + 1))),
        }
    }
}

/// Splits `text` into lines that include their terminators: LF, CR or CRLF.
pub(super) fn split_lines_inclusive(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for (end, _) in text.match_indices(['\r', '\n']) {
        if !text[end..].starts_with("\r\n") {
            lines.push(&text[start..=end]);
            start = end + 1;
        }
    }
    if start < text.len() {
        lines.push(&text[start..]);
    }
    lines
}

/// A line index and an error message.
type LineError = (usize, String);

fn parse_transcripts(public: &PublicText, original_lines: &[&str]) -> Result<Vec<Transcript>, LineError> {
    let normalized = &public.text;
    let line_ends: Vec<usize> = normalized.match_indices('\n').map(|(offset, _)| offset).collect();
    let find_line_index =
        |offset: usize| public.source_line_indices[line_ends.partition_point(|&end| end < offset)];
    let mut transcripts = Vec::new();
    let mut events = Parser::new_ext(normalized, MARKDOWN_OPTIONS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let Some(options) = FenceOptions::parse(&info) else { continue };
        let (opening_index, closing_index) =
            (find_line_index(range.start), find_line_index(normalized[..range.end].trim_end().len()));
        let options = options.map_err(|message| (opening_index, message))?;
        // `--update` derives the indentation of the output from what precedes the opening fence.
        if original_lines[opening_index].contains("<!--") {
            return Err((
                opening_index,
                "a transcript's opening fence cannot share a line with a note".into(),
            ));
        }

        let mut content = String::new();
        while let Some((Event::Text(text), _)) = events.next() {
            content += &text;
        }
        // Markdown extends an unclosed block to the end of the file, so `--update` would overwrite the prose as output.
        if closing_index != opening_index + content.lines().count() + 1 {
            return Err((opening_index, "this transcript has no closing fence".into()));
        }
        let lines = (opening_index + 1..).zip(content.lines());
        let entries = parse_entries(
            lines.map(|(index, line)| (index, restore_original_spaces(line, original_lines[index]))),
        )?;
        transcripts.push(Transcript {
            offset: range.start,
            fence_line_indices: [opening_index, closing_index],
            options,
            entries,
        });
    }
    Ok(transcripts)
}

/// Returns the suffix of `original_line` that corresponds to `normalized_suffix`, because a no-break space in a string
/// literal is significant.
fn restore_original_spaces<'a>(normalized_suffix: &'a str, original_line: &'a str) -> &'a str {
    let start = original_line.char_indices().rev().take(normalized_suffix.chars().count()).last();
    let original_suffix = start.map_or("", |(offset, _)| &original_line[offset..]);
    // The parser may have expanded a tab in the indentation into spaces.
    if confusables::normalize_spaces(original_suffix) == normalized_suffix {
        original_suffix
    } else {
        normalized_suffix
    }
}

fn parse_entries<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Vec<TranscriptEntry>, LineError> {
    let mut entries: Vec<TranscriptEntry> = Vec::new();
    for (index, line) in lines {
        match (TranscriptLine::parse(line), entries.last_mut()) {
            (TranscriptLine::Input(language, text), _) => entries.push(TranscriptEntry {
                line_number: index + 1,
                language,
                input_text: text.into(),
                command_name: None,
                stdin_lines: Vec::new(),
                last_input_line_index: index,
                expected_lines: Vec::new(),
            }),
            (_, None) if line.trim().is_empty() => {}
            (_, None) => return Err((index, "a transcript starts with a prompt, such as `mini> `".into())),
            (TranscriptLine::Continuation(text), Some(entry)) if entry.expected_lines.is_empty() => {
                entry.input_text.extend(["\n", text]);
                entry.last_input_line_index = index;
            }
            _ if is_opening_fence(line) => {
                return Err((index, "the transcript before this one has no closing fence".into()));
            }
            (kind, Some(entry)) => {
                if let TranscriptLine::ProgramInput(text) = kind {
                    entry.stdin_lines.push(text.into());
                }
                entry.expected_lines.push(line.into());
            }
        }
    }
    for entry in &mut entries {
        entry.command_name = resolve_command_name(&entry.input_text);
    }
    Ok(entries)
}

fn is_opening_fence(line: &str) -> bool {
    let is_fence = line.starts_with("```") || line.starts_with("~~~");
    is_fence && FenceOptions::parse(line.trim_start_matches(['`', '~'])).is_some()
}
