//! Renders each pass's changes as a diff, with the source of each changed line beside it.
//!
//! ```text
//! constants ── sparse conditional constant propagation ──
//! Constant folding and constant propagation: …
//!    x = 10
//!  - y = 1 + x     1 + x
//!  + y = 11        1 + x
//! ```

use super::line_diff::{DiffItem, compute_diff};
use crate::compiler::pipeline::{Compilation, PassChange};
use crate::compiler::source::{Sources, Span};
use crate::view::layout::PaneLine;
use crate::view::text::span_colors::SpanColors;
use crate::view::text::{Text, TextStyle};
use rustc_hash::FxHashSet;

/// The number of unchanged lines on each side of a change.
const CONTEXT_LINES: usize = 2;
const MAX_RULE_WIDTH: usize = 100;
const SIGN_WIDTH: usize = " + ".len();
const GAP_BEFORE_QUOTE: usize = 3;
const MIN_QUOTE_WIDTH: usize = 12;
pub const MAX_QUOTE_WIDTH: usize = 40;

/// Returns the screen rows of every change that `compilation` recorded.
pub fn render_pass_diffs(compilation: &Compilation, sources: &Sources, width: usize) -> Vec<Text> {
    let lines = build_pass_lines(compilation, sources, Some(width)).into_iter();
    lines.flat_map(|line| line.text.with_span(line.span).wrap_code(width)).collect()
}

/// If `width` is `None` the lines are for JSON, and have neither rules nor source quotes.
pub(super) fn build_pass_lines(
    compilation: &Compilation,
    sources: &Sources,
    width: Option<usize>,
) -> Vec<PaneLine> {
    let span_colors = SpanColors::new(&compilation.frontend.ast);
    let changes = &compilation.pass_changes;
    let has_several_functions = changes.iter().any(|change| change.function != changes[0].function);
    let mut explained = FxHashSet::default();
    let mut lines = Vec::new();
    for change in changes {
        let (heading, has_title) = render_heading(change, has_several_functions, width);
        lines.push(heading.into());
        if explained.insert(change.pass.name) {
            let prose = if has_title {
                change.pass.description.into()
            } else {
                change.pass.format_title_and_description()
            };
            let summary = Text::from_styled(&prose, TextStyle::Note);
            lines.extend(summary.wrap_prose(width.unwrap_or(usize::MAX)).into_iter().map(PaneLine::from));
        }
        lines.extend(build_diff_lines(change, sources, &span_colors, width.unwrap_or(0)));
    }
    lines
}

/// Of consecutive changed lines with the same span, the first quotes its source, if that fits `width`.
fn build_diff_lines(
    change: &PassChange,
    sources: &Sources,
    span_colors: &SpanColors,
    width: usize,
) -> Vec<PaneLine> {
    let items = compute_diff(change, CONTEXT_LINES);
    let changed = items.iter().filter_map(|item| item.get_changed_row());
    let columns = changed.map(|row| SIGN_WIDTH + Text::from_plain(&row.text).width() + GAP_BEFORE_QUOTE);
    let quote_column = columns.filter(|column| column + MIN_QUOTE_WIDTH <= width).max();
    let mut last_quoted = None;
    let mut lines = Vec::new();
    for item in items {
        let mut line = render_diff_item(item);
        if let (Some(row), Some(column)) = (item.get_changed_row(), quote_column)
            && line.text.width() < column
            && last_quoted != line.span
        {
            last_quoted = line.span;
            let style = span_colors.get_color(row.origin.span).map_or(TextStyle::Dim, TextStyle::SpanColor);
            let quote = quote_source(sources, row.origin.span, style, (width - column).min(MAX_QUOTE_WIDTH));
            line.text.pad_to_width(column).append(quote);
        }
        lines.push(PaneLine { text: line.text.trim_end(), ..line });
    }
    lines
}

/// Returns the heading of `change`, and whether it includes the pass's title, which it does if `width` allows.
fn render_heading(change: &PassChange, includes_function: bool, width: Option<usize>) -> (Text, bool) {
    let mut text = Text::from_styled(change.pass.name, TextStyle::Title);
    if includes_function {
        text.push(&format!(" in {}", change.function), TextStyle::Plain);
    }
    let rule_width = width.unwrap_or(0).min(MAX_RULE_WIDTH);
    let mut titled = text.clone();
    if change.pass.title != change.pass.name {
        titled.push(" ── ", TextStyle::Rule).push(change.pass.title, TextStyle::Title);
    }
    let has_title = titled.width() <= rule_width;
    let mut text = if has_title { titled } else { text };
    if let Some(length @ 1..) = rule_width.checked_sub(text.width() + 1) {
        text.push(&format!(" {}", "─".repeat(length)), TextStyle::Rule);
    }
    (text, has_title)
}

/// Returns the source text of `span` on one line, truncated to `width`.
pub fn quote_source(sources: &Sources, span: Span, style: TextStyle, width: usize) -> Text {
    let source = sources.get(span.source).map_or("", |source| source.get_text(span));
    // `span` may be a whole program, so scan only a prefix that is likely to fill `width` after white space is
    // collapsed.
    let start = &source[..source.floor_char_boundary(8 * width)];
    let mut text = Text::from_styled("‹", TextStyle::Dim);
    text.push(&start.split_whitespace().collect::<Vec<_>>().join(" "), style);
    if text.width() >= width || start.len() < source.len() {
        text = text.clip_to_width(width - 2);
        text.push("…", TextStyle::Dim);
    }
    text.push("›", TextStyle::Dim);
    text
}

fn render_diff_item(item: DiffItem) -> PaneLine {
    let (sign, row, style) = match item {
        DiffItem::Kept(row) => (' ', row, TextStyle::Dim),
        DiffItem::Removed(row) => ('-', row, TextStyle::Removed),
        DiffItem::Added(row) => ('+', row, TextStyle::Added),
        DiffItem::Skipped(count) => {
            return Text::from_styled(&format!("   … {count} lines"), TextStyle::Dim).into();
        }
    };
    let text = Text::from_styled(&format!(" {sign} {}", row.text), style);
    PaneLine { text, span: Some(row.origin.span), ..PaneLine::default() }
}
