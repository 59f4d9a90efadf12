//! One row of text, as segments that each have a style and a source span.

use crate::compiler::frontend::TokenClass;
use crate::compiler::source::{Span, sanitize_text};
use compact_str::CompactString;
use std::fmt;
use unicode_width::UnicodeWidthChar;

/// The semantic style of a segment. An `AnsiRenderer` or a style sheet maps it to colors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    Plain,
    Dim,
    Title,
    Value,
    Error,
    Note,
    /// The lines of a diff.
    Added,
    Removed,
    Token(TokenClass),
    MatchingBracket,
    /// The borders of panes.
    Rule,
    /// One level of a tree's indentation guides.
    Guide,
    /// The marker in the gutter of a focused line.
    Mark,
    /// The line under the cursor of a full screen.
    Current,
    /// The index of a span color in the theme. Everything that was generated from one span has its color in every pane.
    SpanColor(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSegment {
    /// The text, stored inline, since most segments are short and a large listing has millions.
    pub text: CompactString,
    pub style: TextStyle,
    pub span: Option<Span>,
    pub is_bold: bool,
}

/// Invariant: the text contains no control character, so it is safe to print and `width` is exact.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    segments: Vec<TextSegment>,
    width: usize,
}

impl TextStyle {
    /// A keyword that is classified as a bracket, such as bob's `end`, is still styled as a keyword.
    pub fn from_token(class: TokenClass, text: &str) -> TextStyle {
        let is_bracket = matches!(class, TokenClass::Open | TokenClass::Close);
        TextStyle::Token(if is_bracket && text.starts_with(char::is_alphabetic) {
            TokenClass::Keyword
        } else {
            class
        })
    }
}

impl Text {
    pub fn from_plain(text: &str) -> Text {
        Text::from_styled(text, TextStyle::Plain)
    }

    pub fn from_styled(text: &str, style: TextStyle) -> Text {
        let mut styled = Text::default();
        styled.push(text, style);
        styled
    }

    pub fn push(&mut self, text: &str, style: TextStyle) -> &mut Text {
        self.push_segment(TextSegment {
            text: sanitize_text(text).into(),
            style,
            span: None,
            is_bold: false,
        });
        self
    }

    pub fn append(&mut self, other: Text) -> &mut Text {
        self.width += other.width;
        self.segments.extend(other.segments);
        self
    }

    /// Appends spaces until the text is `width` cells wide.
    pub fn pad_to_width(&mut self, width: usize) -> &mut Text {
        const SPACES: &str = "                                                                ";
        let count = width.saturating_sub(self.width);
        let text = SPACES.get(..count).map_or_else(|| " ".repeat(count).into(), CompactString::const_new);
        self.push_segment(TextSegment { text, style: TextStyle::Plain, span: None, is_bold: false });
        self
    }

    /// The width in terminal cells.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn segments(&self) -> &[TextSegment] {
        &self.segments
    }

    /// Sets the span of every segment except tree guides.
    pub fn with_span(mut self, span: Option<Span>) -> Text {
        for segment in self.segments.iter_mut().filter(|segment| segment.style != TextStyle::Guide) {
            segment.span = span;
        }
        self
    }

    pub fn into_bold(mut self) -> Text {
        for segment in self.segments.iter_mut().filter(|segment| segment.style != TextStyle::Dim) {
            segment.is_bold = true;
        }
        self
    }

    /// Sets the style of every segment except the indentation and tree guides.
    pub(in crate::view) fn with_style(self, style: TextStyle) -> Text {
        let mut restyled = Text::default();
        restyled.pad_to_width(self.measure_indentation());
        for segment in self.remove_indentation().segments {
            restyled.push_segment(TextSegment {
                style: if segment.style == TextStyle::Guide { segment.style } else { style },
                ..segment
            });
        }
        restyled
    }

    pub fn trim_end(mut self) -> Text {
        while let Some(last) = self.segments.last_mut() {
            let kept = last.text.trim_end_matches(' ').len();
            self.width -= last.text.len() - kept;
            last.text.truncate(kept);
            if kept > 0 {
                break;
            }
            self.segments.pop();
        }
        self
    }

    /// Merges adjacent segments with equal attributes, to save memory in large listings. Guide levels are merged too,
    /// so this must follow `shorten_guides`.
    pub(in crate::view) fn merge_segments(mut self) -> Text {
        self.segments.dedup_by(|next, last| {
            let has_same_attributes =
                (next.style, next.span, next.is_bold) == (last.style, last.span, last.is_bold);
            if has_same_attributes {
                last.text += &next.text;
            }
            has_same_attributes
        });
        // Allocate a new vector: shrinking this one in place would fragment the heap.
        Text { segments: self.segments.split_off(0), ..self }
    }

    /// Narrows each level of a tree by one cell: `├─ ` becomes `├ `.
    pub(in crate::view) fn shorten_guides(&self) -> Text {
        let mut shortened = Text::default();
        for mut segment in self.segments.iter().cloned() {
            if segment.style == TextStyle::Guide {
                segment.text = segment.text.chars().step_by(2).collect();
            }
            shortened.push_segment(segment);
        }
        shortened
    }

    /// Yields the leading tree guides, one for each level.
    pub(in crate::view) fn iterate_guides(&self) -> impl Iterator<Item = &TextSegment> {
        self.segments.iter().take_while(|segment| segment.style == TextStyle::Guide)
    }

    /// Returns the number of leading spaces.
    pub(in crate::view) fn measure_indentation(&self) -> usize {
        let first = self.segments.first().filter(|first| first.style != TextStyle::Guide);
        first.map_or(0, |first| first.text.len() - first.text.trim_start_matches(' ').len())
    }

    pub(in crate::view) fn remove_indentation(mut self) -> Text {
        let indentation = self.measure_indentation();
        if let Some(first) = self.segments.first_mut() {
            first.text = first.text[indentation..].into();
            self.width -= indentation;
        }
        self
    }

    /// Returns the longest prefix that fits `width`.
    pub(in crate::view) fn clip_to_width(self, width: usize) -> Text {
        if self.width <= width {
            return self;
        }
        let mut clipped = Text::default();
        for segment in &self.segments {
            let (head, _) = split_at_width(&segment.text, width - clipped.width);
            clipped.push_segment(TextSegment { text: head.into(), ..*segment });
        }
        clipped
    }

    /// Like [`Text::clip_to_width`], with `…` in the last cell if the text is truncated.
    pub(in crate::view) fn truncate_with_ellipsis(self, width: usize) -> Text {
        if self.width <= width {
            return self;
        }
        let mut truncated = self.clip_to_width(width.saturating_sub(1));
        truncated.push("…", TextStyle::Dim);
        truncated
    }

    pub(super) fn push_segment(&mut self, segment: TextSegment) {
        if !segment.text.is_empty() {
            self.width += measure_width(&segment.text);
            self.segments.push(segment);
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.segments.iter().try_for_each(|segment| out.write_str(&segment.text))
    }
}

/// Sums the widths of individual characters, as terminals do.
pub(super) fn measure_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().filter_map(char::width).sum() }
}

/// Splits `text` after its longest prefix that fits `max_width`.
pub(super) fn split_at_width(text: &str, max_width: usize) -> (&str, &str) {
    let mut used = 0;
    for (offset, character) in text.char_indices() {
        used += character.width().unwrap_or(0);
        if used > max_width {
            return text.split_at(offset);
        }
    }
    (text, "")
}
