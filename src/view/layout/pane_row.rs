//! Renders one row of panes: several panes in columns under their titles, or one pane horizontally.

use super::pane::{Pane, PaneAlignment, PaneLine};
use super::viewport::Viewport;
use crate::view::text::{Text, TextStyle};

/// The width of the gutter before each line, which holds the `▸` marker.
pub const GUTTER_WIDTH: usize = 1;

/// The width of ` │`, between a column and the next one's gutter.
pub const SEPARATOR_WIDTH: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct PaneRow {
    pub heading: Vec<Text>,
    pub rows: Vec<Text>,
    /// Whether a pane has lines that `rows` omits.
    pub is_truncated: bool,
    pub is_horizontal: bool,
}

impl PaneRow {
    pub fn get_height(&self) -> usize {
        self.heading.len() + self.rows.len()
    }
}

/// The amount of white space that a column removes from its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Density {
    Normal,
    /// Each level of a tree is one cell narrower.
    Compact,
    /// Like `Compact`, and without indentation.
    Unindented,
}

impl Density {
    fn compress_text(self, text: &Text) -> Text {
        match self {
            Density::Normal => text.clone(),
            Density::Compact => text.shorten_guides(),
            Density::Unindented => text.shorten_guides().remove_indentation(),
        }
    }

    /// The width of the result of `compress_text`, without allocating it.
    fn measure_text(self, text: &Text) -> usize {
        match self {
            Density::Normal => text.width(),
            Density::Compact => text.width() - text.iterate_guides().count(),
            Density::Unindented => text.width() - text.iterate_guides().count() - text.measure_indentation(),
        }
    }
}

/// A pane with the widths of its visible lines.
pub struct PaneColumn<'a> {
    pane: &'a Pane,
    lines: &'a [PaneLine],
    density: Density,
    caption_width: usize,
    /// A diagram can be neither compressed nor wrapped.
    pub is_diagram: bool,
    /// The width of each visible line, in ascending order.
    pub line_widths: Vec<usize>,
    pub width: usize,
}

impl<'a> PaneColumn<'a> {
    pub fn new(pane: &'a Pane, viewport: &Viewport, density: Density) -> PaneColumn<'a> {
        let lines = &pane.lines[..pane.lines.len().min(viewport.height.unwrap_or(usize::MAX))];
        let is_diagram = lines.iter().any(|line| line.filler.is_some());
        let density = if is_diagram { Density::Normal } else { density };
        let gap = if density == Density::Normal { 2 } else { 1 };
        let caption_width =
            lines.iter().filter_map(|line| Some(line.caption?.len() + gap)).max().unwrap_or(0);
        let mut line_widths: Vec<usize> =
            lines.iter().map(|line| caption_width + density.measure_text(&line.text)).collect();
        line_widths.sort_unstable();
        let width = line_widths.last().copied().unwrap_or(0).max(pane.title.len());
        PaneColumn { pane, lines, density, caption_width, is_diagram, line_widths, width }
    }

    /// The number of cells of text beyond `width`. Each line counts for at most `width`, since a longer one wraps
    /// anyway.
    pub fn measure_overflow(&self, width: usize) -> usize {
        let overflowing = &self.line_widths[self.line_widths.partition_point(|&line| line <= width)..];
        overflowing.iter().map(|line| (line - width).min(width)).sum()
    }

    /// Estimates how many rows wrapping to `width` would add.
    pub fn count_wrapped_rows(&self, width: usize) -> usize {
        self.line_widths.iter().map(|line| line.saturating_sub(1) / width).sum()
    }

    /// Returns the screen rows of `line`, including the gutter.
    fn render_line(&self, line: &PaneLine) -> impl Iterator<Item = Text> {
        let mut text = Text::from_styled(line.caption.unwrap_or(""), TextStyle::Dim).with_span(line.span);
        text.pad_to_width(self.caption_width).append(self.density.compress_text(&line.text));
        text.wrap_code(self.width).into_iter().map(|row| prepend_gutter(row, line.is_marked).merge_segments())
    }
}

/// If `is_marked`, the gutter holds the marker and `text` is bold.
fn prepend_gutter(text: Text, is_marked: bool) -> Text {
    if !is_marked {
        return prepend_blank_gutter(text);
    }
    let mut cell = Text::from_styled("▸", TextStyle::Mark);
    cell.append(text.into_bold());
    cell
}

fn prepend_blank_gutter(text: Text) -> Text {
    let mut cell = Text::from_plain(" ");
    cell.append(text);
    cell
}

pub fn render_columns(columns: &[PaneColumn], viewport: &Viewport) -> PaneRow {
    let mut cells: Vec<_> = align_cells(columns).into_iter().map(Vec::into_iter).collect();
    let height = cells.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
    let rows = (0..height)
        .map(|_| join_cells(columns, cells.iter_mut().map(|cells| cells.next().unwrap_or_default())));
    PaneRow {
        rows: rows.collect(),
        heading: render_heading(columns, viewport),
        is_truncated: columns
            .iter()
            .any(|column| column.lines.len() < column.pane.lines.len() + column.pane.omitted_count),
        is_horizontal: false,
    }
}

/// A line of a [`PaneAlignment::Aligned`] pane, and the index of its column.
struct AlignedLine<'a> {
    column: usize,
    line: &'a PaneLine,
}

/// Returns each column's cells from top to bottom, padded so that lines of equal IR position start in the same row.
fn align_cells(columns: &[PaneColumn]) -> Vec<Vec<Text>> {
    let mut cells = vec![Vec::new(); columns.len()];
    let mut aligned_lines = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        match column.pane.alignment {
            PaneAlignment::Aligned => {
                aligned_lines.extend(column.lines.iter().map(|line| AlignedLine { column: index, line }))
            }
            PaneAlignment::Horizontal | PaneAlignment::Independent => {
                cells[index].extend(column.lines.iter().flat_map(|line| column.render_line(line)))
            }
        }
    }
    aligned_lines.sort_by_key(|aligned| (aligned.line.position, aligned.line.listing_line));
    let is_same_line = |left: &AlignedLine, right: &AlignedLine| {
        left.line.listing_line.is_some() && left.line.listing_line == right.line.listing_line
    };
    let mut next_free_row = 0;
    let mut fillers = vec![Text::default(); columns.len()];
    for same_position in aligned_lines.chunk_by(|left, right| left.line.position == right.line.position) {
        let top = next_free_row;
        for same_line in same_position.chunk_by(is_same_line) {
            let row = same_line.iter().map(|aligned| cells[aligned.column].len()).fold(top, usize::max);
            for &AlignedLine { column, line } in same_line {
                cells[column].resize(row, std::mem::take(&mut fillers[column]));
                if let Some(below) = &line.filler {
                    fillers[column] =
                        prepend_blank_gutter(below.clone().clip_to_width(columns[column].width));
                }
                cells[column].extend(columns[column].render_line(line));
                next_free_row = next_free_row.max(cells[column].len());
            }
        }
    }
    cells
}

/// Returns a row that has only the column separators.
pub fn render_blank_row(columns: &[PaneColumn]) -> Text {
    join_cells(columns, std::iter::repeat_with(Text::default))
}

fn join_cells(columns: &[PaneColumn], cells: impl Iterator<Item = Text>) -> Text {
    let mut row = Text::default();
    let mut right_edge = 0;
    for (column, cell) in columns.iter().zip(cells) {
        if right_edge > 0 {
            row.pad_to_width(right_edge - 1).push("│", TextStyle::Rule);
        }
        row.append(cell);
        right_edge += GUTTER_WIDTH + column.width + SEPARATOR_WIDTH;
    }
    row.trim_end().merge_segments()
}

fn render_heading(columns: &[PaneColumn], viewport: &Viewport) -> Vec<Text> {
    let mut rule = Text::default();
    let mut right_edge = 0;
    for column in columns {
        if right_edge > 0 {
            rule.push(if viewport.has_inline_titles { "┬" } else { "┼" }, TextStyle::Rule);
        }
        right_edge += GUTTER_WIDTH + column.width + SEPARATOR_WIDTH;
        let title = viewport.has_inline_titles.then_some(column.pane.title);
        extend_rule(&mut rule, title, (right_edge - 1).min(viewport.width));
    }
    if viewport.has_inline_titles {
        return vec![rule.trim_end()];
    }
    let titles = columns
        .iter()
        .map(|column| prepend_blank_gutter(Text::from_styled(column.pane.title, TextStyle::Title)));
    vec![join_cells(columns, titles), rule]
}

/// Extends every heading's rule to the longest, so that their right ends align.
pub(super) fn equalize_rules(pane_rows: &mut [PaneRow]) {
    let max_width =
        pane_rows.iter().filter_map(|pane_row| pane_row.heading.last()).map(Text::width).max().unwrap_or(0);
    for rule in pane_rows.iter_mut().filter_map(|pane_row| pane_row.heading.last_mut()) {
        if rule.segments().last().is_some_and(|last| last.style == TextStyle::Title) {
            rule.pad_to_width(max_width.min(rule.width() + 1));
        }
        extend_rule(rule, None, max_width);
    }
}

fn extend_rule(rule: &mut Text, title: Option<&str>, end: usize) {
    if let Some(title) = title {
        rule.push(" ", TextStyle::Plain).push(title, TextStyle::Title);
        rule.pad_to_width(end.min(rule.width() + 1));
    }
    rule.push(&"─".repeat(end.saturating_sub(rule.width())), TextStyle::Rule);
}

/// Renders the lines of `pane` from left to right, each above its caption.
pub(super) fn render_horizontal(pane: &Pane, viewport: &Viewport) -> PaneRow {
    // The gaps between items are removed only if all items then fit in one row.
    let rows_per_line = if viewport.hides_captions { 1 } else { 2 };
    let spaced = render_horizontal_with_gap(pane, viewport, 1);
    let compact =
        (spaced.rows.len() == 2 * rows_per_line).then(|| render_horizontal_with_gap(pane, viewport, 0));
    compact.filter(|compact| compact.rows.len() < spaced.rows.len()).unwrap_or(spaced)
}

fn render_horizontal_with_gap(pane: &Pane, viewport: &Viewport, gap: usize) -> PaneRow {
    let mut pane_row =
        PaneRow { is_truncated: pane.omitted_count > 0, is_horizontal: true, ..PaneRow::default() };
    let mut items = Text::default();
    if viewport.hides_captions {
        items.push(" ", TextStyle::Plain).push(pane.title, TextStyle::Title).push(" ", TextStyle::Plain);
    }
    let margin = items.width();
    // Without captions, reserve space for the ellipsis that marks truncation.
    let width =
        viewport.width.saturating_sub(if viewport.hides_captions { " …".chars().count() } else { 0 });
    let mut captions = Text::default();
    let mut end_row = |items: &mut Text, captions: &mut Text| {
        let rows =
            [std::mem::replace(items, Text::from_plain(&" ".repeat(margin))), std::mem::take(captions)];
        pane_row.rows.extend(
            rows.into_iter().map(Text::trim_end).filter(|row| row.width() > 0).map(Text::merge_segments),
        );
    };
    for line in &pane.lines {
        let caption = Text::from_styled(
            line.caption.filter(|_| !viewport.hides_captions).unwrap_or(""),
            TextStyle::Dim,
        );
        for part in line.text.clone().wrap_code(width.saturating_sub(margin + GUTTER_WIDTH).max(1)) {
            let item_width = GUTTER_WIDTH + part.width().max(caption.width());
            if items.width() > margin && items.width() + item_width > width {
                end_row(&mut items, &mut captions);
            }
            let start = items.width();
            captions.pad_to_width(start + GUTTER_WIDTH).append(caption.clone().with_span(line.span));
            items.append(prepend_gutter(part, line.is_marked)).pad_to_width(start + item_width + gap);
        }
    }
    end_row(&mut items, &mut captions);
    if !viewport.hides_captions {
        let mut rule = Text::default();
        let max_width = pane_row.rows.iter().map(Text::width).max().unwrap_or(0);
        extend_rule(&mut rule, Some(pane.title), (max_width + 1).min(viewport.width));
        pane_row.heading.push(rule.trim_end());
    }
    pane_row
}
