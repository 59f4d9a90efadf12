//! The source panel of the debugger's screens, with carets under the current span.

use super::scroll_panel::{MARGIN_WIDTH, render_single_pane};
use crate::compiler::source::{Source, Span};
use crate::view::layout::PaneLine;
use crate::view::text::{Text, TextStyle};

/// The number of rows besides the source lines: the title, and the row of carets.
const EXTRA_ROWS: usize = 2;
/// The maximum UTF-8 length of a character that occupies a cell.
const MAX_BYTES_PER_CELL: usize = 4;

/// Returns the height of the panel for `source`: at most a quarter of `height`, but enough for one line.
pub(super) fn compute_source_height(source: &Source, height: usize) -> usize {
    (count_lines(source) + EXTRA_ROWS).min((height / 4).max(1 + EXTRA_ROWS))
}

/// Renders the lines of `source` around `span`, with carets under the span's first line.
pub(super) fn render_source_panel(
    source: &Source,
    span: Option<Span>,
    width: usize,
    height: usize,
) -> Vec<Text> {
    let span = span.filter(|span| span.source == source.id);
    let current = span.map_or(1, |span| source.find_line_number(span.start));
    let last = count_lines(source);
    let digit_count = last.to_string().len();
    let available_width = width.saturating_sub(MARGIN_WIDTH + digit_count + 1);
    let mut lines: Vec<PaneLine> = Vec::new();
    for number in current.saturating_sub(height).max(1)..=(current + height).min(last) {
        let range = source.get_line_range(number);
        let highlighted = span.map_or(0..0, Span::to_range);
        let [from, to] =
            [highlighted.start, highlighted.end].map(|offset| offset.clamp(range.start, range.end));
        // A long line scrolls horizontally, to keep the span visible.
        let is_scrolled = number == current
            && to - range.start > available_width
            && from - range.start > available_width / 3;
        let start = if is_scrolled {
            source.text.ceil_char_boundary(from - available_width / 3)
        } else {
            range.start
        };
        let end =
            source.text.floor_char_boundary(range.end.min(start + MAX_BYTES_PER_CELL * available_width));
        let slice_line = |from: usize, to: usize| {
            source.text[from.clamp(start, end)..to.clamp(start, end)].trim_end_matches(['\r', '\n'])
        };

        let mut text = Text::from_styled(
            &format!("{number:<digit_count$}{}", if is_scrolled { "…" } else { " " }),
            TextStyle::Dim,
        );
        let indent = text.push(slice_line(start, from), TextStyle::Plain).width();
        let caret_count = text
            .push(slice_line(from, to), TextStyle::Value)
            .width()
            .min(available_width + digit_count + 1)
            .saturating_sub(indent);
        text.push(slice_line(to, end), TextStyle::Plain);
        let is_current = number == current && span.is_some();
        lines.push(PaneLine {
            is_marked: is_current,
            ..text.truncate_with_ellipsis(available_width + digit_count + 1).into()
        });
        if is_current {
            // The dot prevents a narrow column from removing the following spaces as indentation.
            let mut underline = Text::from_styled("·", TextStyle::Rule);
            underline.pad_to_width(indent).push(&"^".repeat(caret_count), TextStyle::Value);
            lines.push(underline.into());
        }
    }
    render_single_pane("source", lines, width, height)
}

fn count_lines(source: &Source) -> usize {
    source.find_line_number(source.text.trim_end().len() as u32)
}
