//! Word wrap: breaks a text into rows of a maximum width.

use super::styled::{Text, TextSegment, TextStyle, measure_width, split_at_width};
use unicode_width::UnicodeWidthChar;

const MIN_WIDTH_AFTER_INDENT: usize = 10;
const MIN_WIDTH_FOR_ARROW: usize = 5;
/// Below this width, one word on each row would be harder to read than the terminal's own wrapping.
const MIN_MESSAGE_WIDTH: usize = 20;

/// A word that is wider than a row is preferably broken before one of these: `cells` `@GOTPCREL` `(%rip)`.
const BREAK_CHARACTERS: [char; 2] = ['(', '@'];

#[derive(Clone, Copy, PartialEq, Eq)]
enum WrapMode {
    Code,
    /// A word can continue in the next segment, as with a comma after inline code.
    Prose,
    /// A word that is wider than a row is not broken, since it may be a path or an operand that the user will copy.
    Message,
}

/// Wraps each line of the unstyled `text` between words. `width` is raised to `MIN_MESSAGE_WIDTH`.
pub fn wrap_words(text: &str, width: usize) -> String {
    let wrap_line = |line| {
        Text::from_plain(line).wrap_with_indent(
            Text::default(),
            width.max(MIN_MESSAGE_WIDTH),
            WrapMode::Message,
        )
    };
    text.split('\n').flat_map(wrap_line).map(|row| row.to_string()).collect::<Vec<_>>().join("\n")
}

impl Text {
    /// Breaks the text into rows of at most `width` cells, between words if possible. Continuation rows have a hanging
    /// indent and an arrow.
    pub fn wrap_code(self, width: usize) -> Vec<Text> {
        if self.width() <= width {
            return vec![self];
        }
        let indent = self.build_hanging_indent(width);
        self.wrap_with_indent(indent, width, WrapMode::Code)
    }

    /// Like [`Text::wrap_code`], without the arrow. The continuation rows of a list item are aligned with its first
    /// word.
    pub fn wrap_prose(self, width: usize) -> Vec<Text> {
        let bullet = self.segments().first().filter(|segment| segment.style == TextStyle::Dim);
        let mut indent = Text::default();
        indent.pad_to_width(
            bullet.map_or(self.measure_indentation(), |segment| measure_width(&segment.text)).min(width / 2),
        );
        self.wrap_with_indent(indent, width, WrapMode::Prose)
    }

    /// Wraps this prose in the columns from `column` to `width`, with `label` before its first row.
    pub fn wrap_after_label(self, mut label: Text, column: usize, width: usize) -> Vec<Text> {
        let indent_row = |text| {
            let mut row = std::mem::take(&mut label);
            row.pad_to_width(column).append(text);
            row
        };
        self.wrap_prose(width.saturating_sub(column).max(1)).into_iter().map(indent_row).collect()
    }

    fn wrap_with_indent(self, indent: Text, width: usize, mode: WrapMode) -> Vec<Text> {
        let mut rows = Vec::new();
        let mut row = Text::default();
        let mut break_row = |row: &mut Text| rows.push(std::mem::replace(row, indent.clone()).trim_end());
        for (index, segment) in self.segments().iter().enumerate() {
            for mut word in segment.text.split_inclusive(' ') {
                let mut word_width = measure_width(word.trim_end());
                if mode == WrapMode::Prose && !word.ends_with(' ') {
                    word_width += measure_word_tail(&self.segments()[index + 1..], width);
                }
                let is_unbreakable = mode == WrapMode::Message;
                let should_move =
                    if is_unbreakable { row.width() > 0 } else { indent.width() + word_width <= width };
                if word_width > 0 && row.width() + word_width > width && should_move {
                    break_row(&mut row);
                }
                if is_unbreakable {
                    row.push_segment(TextSegment { text: word.into(), ..*segment });
                    continue;
                }
                loop {
                    let is_row_empty = row.width() <= indent.width();
                    let (head, tail) = break_word(word, width.saturating_sub(row.width()), is_row_empty);
                    row.push_segment(TextSegment { text: head.into(), ..*segment });
                    if tail.is_empty() || tail == " " {
                        break;
                    }
                    break_row(&mut row);
                    word = tail;
                }
            }
        }
        break_row(&mut row);
        rows
    }

    /// Returns the prefix of a continuation row: the tree guides or the indentation, and an arrow.
    fn build_hanging_indent(&self, width: usize) -> Text {
        let mut indent = Text::default();
        indent.pad_to_width(self.measure_indentation());
        for segment in self.iterate_guides() {
            indent.push(&segment.text.replace('├', "│").replace(['└', '─'], " "), TextStyle::Guide);
        }
        if indent.width() + MIN_WIDTH_AFTER_INDENT > width {
            indent = Text::default();
        }
        if width >= MIN_WIDTH_FOR_ARROW {
            indent.push("↳ ", TextStyle::Dim);
        }
        indent
    }
}

/// Returns the width of `segments` up to the first space, scanning at most `max_length` characters.
fn measure_word_tail(segments: &[TextSegment], max_length: usize) -> usize {
    let characters = segments.iter().flat_map(|segment| segment.text.chars());
    characters.take_while(|&next| next != ' ').take(max_length).filter_map(char::width).sum()
}

/// Splits `word` into the prefix that fits `available_width`, and the rest.
fn break_word(word: &str, available_width: usize, is_row_empty: bool) -> (&str, &str) {
    let (head, tail) = match split_at_width(word, available_width) {
        // An empty row must take at least one character, or wrapping would not terminate.
        ("", _) if is_row_empty => word.split_at(word.chars().next().map_or(0, char::len_utf8)),
        parts => parts,
    };
    let needs_break_point = !matches!(tail, "" | " ") && !tail.starts_with(BREAK_CHARACTERS);
    match head.rfind(BREAK_CHARACTERS) {
        Some(break_point) if needs_break_point && break_point > 0 => word.split_at(break_point),
        _ => (head, tail),
    }
}
