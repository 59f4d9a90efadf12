//! Removes a lesson's private notes: outside fenced code blocks and code spans, all from `<!--` to the next `-->`.
//!
//! This is the only definition of what is private. It works on the source text, because CommonMark ends an HTML
//! comment at a blank line, a table cell or the end of a list item, and would publish the remainder. Transcripts,
//! demos and pages are all parsed from the result, so none of them can see a note.

use crate::view::html::MARKDOWN_OPTIONS;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use std::ops::Range;

const NOTE_START: &str = "<!--";
const NOTE_END: &str = "-->";
/// The maximum lookahead after a `<!--` for the backticks that close a code span around it.
const MAX_LOOKAHEAD_BYTES: usize = 1000;

/// Markdown without its notes.
pub struct PublicText {
    pub text: String,
    /// For each line of `text`, the index of the source line on which it starts.
    pub source_line_indices: Vec<usize>,
}

/// `source` has LF line ends. The error is the line index of a note that has no `-->`.
///
/// Notes are removed from left to right, so a fence or a backtick inside one has no effect on the text after it.
pub fn remove_notes(source: &str) -> Result<PublicText, usize> {
    let mut public = PublicText { text: String::new(), source_line_indices: vec![0] };
    let (mut remaining, mut line_index) = (source, 0);
    let mut context = ParseContext::default();
    while let Some(marker_offset) = remaining.find(NOTE_START) {
        public.append_text(&remaining[..marker_offset], &mut line_index);
        context.append_text(&remaining[..marker_offset]);
        remaining = &remaining[marker_offset..];

        if let Some(code_length) = context.measure_code(remaining) {
            public.append_text(&remaining[..code_length], &mut line_index);
            context.append_text(&remaining[..code_length]);
            remaining = &remaining[code_length..];
            continue;
        }
        let (note, after_note) = remaining[NOTE_START.len()..].split_once(NOTE_END).ok_or(line_index)?;
        line_index += note.matches('\n').count();
        // The spaces on both sides of a note must not add up to an indented code block or a hard line break.
        let follows_whitespace = public.text.chars().next_back().is_none_or(char::is_whitespace);
        remaining = if follows_whitespace { after_note.trim_start_matches([' ', '\t']) } else { after_note };
    }
    public.append_text(remaining, &mut line_index);
    Ok(public)
}

impl PublicText {
    /// Advances `line_index`, the source line on which `text` starts, to the one on which it ends.
    fn append_text(&mut self, text: &str, line_index: &mut usize) {
        let newline_count = text.matches('\n').count();
        self.source_line_indices.extend((*line_index + 1..).take(newline_count));
        *line_index += newline_count;
        self.text += text;
    }
}

/// The part of the preceding public text that determines whether the next `<!--` is in code. Completed blocks, list
/// items and table rows are dropped, so that parsing it for each note does not take quadratic time.
#[derive(Default)]
struct ParseContext(String);

impl ParseContext {
    fn append_text(&mut self, text: &str) {
        self.0 += if self.0.ends_with("\n\n") { text.trim_start_matches('\n') } else { text };
    }

    /// If `remaining`, which follows the context, starts inside a fenced code block or a code span, the number of its
    /// bytes that are known to be code.
    fn measure_code(&mut self, remaining: &str) -> Option<usize> {
        let marker_offset = self.0.len();
        let window = [&self.0, &remaining[..remaining.floor_char_boundary(MAX_LOOKAHEAD_BYTES)]].concat();
        let find_line_start = |offset: usize| window[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let marker_line_start = find_line_start(marker_offset);
        let (mut code_length, mut depth, mut block_start) = (None, 0, 0);
        let mut completed_rows: Option<Range<usize>> = None;
        for (event, range) in Parser::new_ext(&window, MARKDOWN_OPTIONS).into_offset_iter() {
            let is_code =
                matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))));
            if is_code && range.contains(&marker_offset) {
                code_length = Some(range.end - marker_offset);
            }
            match &event {
                Event::Start(_) if range.start >= marker_line_start => {}
                Event::Start(tag) if depth == 0 || (depth == 1 && *tag == Tag::Item) => {
                    (block_start, completed_rows) = (find_line_start(range.start), None);
                }
                Event::Start(Tag::Table(_)) => completed_rows = None,
                Event::Start(Tag::TableRow) => {
                    let row_start = find_line_start(range.start);
                    completed_rows.get_or_insert(row_start..row_start).end = row_start;
                }
                _ => {}
            }
            depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        }
        self.0.drain(completed_rows.unwrap_or_default());
        self.0.drain(..block_start);
        code_length
    }
}
