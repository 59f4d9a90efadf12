//! Replaces the expected output in a lesson's transcripts, and preserves every other line.

use super::parse::split_lines_inclusive;
use super::{Lesson, Transcript, TranscriptEntry};
use crate::session::transcript::create_fence;

pub struct LessonRewriter {
    /// The replacement text for each original line. It may be empty or span several lines, so line indices stay valid.
    lines: Vec<String>,
}

impl LessonRewriter {
    pub fn new(lesson: &Lesson) -> LessonRewriter {
        LessonRewriter {
            lines: split_lines_inclusive(&lesson.markdown).into_iter().map(String::from).collect(),
        }
    }

    pub fn replace_output(&mut self, transcript: &Transcript, entry: &TranscriptEntry, output: &[String]) {
        let opening_fence = &self.lines[transcript.fence_line_indices[0]];
        let line_end = &opening_fence[opening_fence.trim_end_matches(['\r', '\n']).len()..];
        let mark = if opening_fence.contains("~~~") { '~' } else { '`' };
        let prefix = compute_line_prefix(opening_fence.split(mark).next().unwrap_or_default());
        let mut text = String::new();
        for line in output {
            text.extend([if line.is_empty() { prefix.trim_end() } else { &prefix }, line, line_end]);
        }

        self.lines[entry.last_input_line_index] += &text;
        self.lines[entry.last_input_line_index + 1..][..entry.expected_lines.len()].fill(String::new());
        for index in transcript.fence_line_indices {
            lengthen_fence(&mut self.lines[index], mark, create_fence(mark, output).len());
        }
    }

    pub fn into_markdown(self) -> String {
        self.lines.concat()
    }
}

/// Returns the prefix that keeps a line in the same list item or block quote as a fence preceded by `before_fence`.
fn compute_line_prefix(before_fence: &str) -> String {
    let blank_list_marker =
        |character: char| if character == '>' || character.is_whitespace() { character } else { ' ' };
    let prefix: String = before_fence.chars().map(blank_list_marker).collect();
    // Markdown treats one space after `>` as part of the block quote marker.
    if prefix.ends_with('>') { prefix + " " } else { prefix }
}

fn lengthen_fence(line: &mut String, mark: char, length: usize) {
    let missing_count = length.saturating_sub(line.matches(mark).count());
    if let Some(start) = line.find(mark) {
        line.insert_str(start, &mark.to_string().repeat(missing_count));
    }
}
