//! Panels: groups of panes that keep a fixed size while they scroll.

use crate::view::layout::pane_row::{Density, GUTTER_WIDTH, PaneColumn, SEPARATOR_WIDTH};
use crate::view::layout::viewport::Viewport;
use crate::view::layout::{LayoutMode, Pane, PaneLine, pane_row};
use crate::view::text::{Text, TextStyle};

/// The width that a pane needs in addition to its text.
pub(super) const MARGIN_WIDTH: usize = GUTTER_WIDTH + SEPARATOR_WIDTH;
/// In a column narrower than this width, the indentation of lines is removed.
const MIN_INDENTED_WIDTH: usize = 40;
/// A line that would wrap to more rows than this limit is truncated, so that it cannot fill the panel.
const MAX_ROWS_PER_LINE: usize = 3;

pub(super) fn measure_line(text: &Text) -> usize {
    text.width()
        - if text.width() + MARGIN_WIDTH < MIN_INDENTED_WIDTH { text.measure_indentation() } else { 0 }
}

/// Renders `panes` side by side in exactly `height` rows, scrolled to the current or marked line. Each pane is paired
/// with its width, which includes its gutter and separator.
pub(super) fn render_panel(mut panes: Vec<(Pane, usize)>, height: usize) -> Vec<Text> {
    let width = panes.iter().map(|(_, width)| width).sum::<usize>().saturating_sub(1);
    let viewport = Viewport {
        layout: LayoutMode::Columns,
        width,
        height: None,
        has_inline_titles: true,
        hides_captions: false,
    };
    for (pane, width) in &mut panes {
        for line in &mut pane.lines {
            line.text = std::mem::take(&mut line.text).truncate_with_ellipsis(MAX_ROWS_PER_LINE * *width);
        }
    }
    let columns: Vec<PaneColumn> = (panes.iter())
        .map(|(pane, width)| {
            let mut column = PaneColumn::new(
                pane,
                &viewport,
                if *width < MIN_INDENTED_WIDTH { Density::Unindented } else { Density::Normal },
            );
            column.width = width.saturating_sub(MARGIN_WIDTH).max(1);
            column
        })
        .collect();
    let pane_row::PaneRow { mut heading, rows, .. } = pane_row::render_columns(&columns, &viewport);
    let available_width = height.saturating_sub(heading.len());
    let find_row =
        |style| rows.iter().position(|row| row.segments().iter().any(|segment| segment.style == style));
    let anchor = find_row(TextStyle::Current).or_else(|| find_row(TextStyle::Mark)).unwrap_or(0);
    let top = anchor
        .saturating_sub(available_width.saturating_sub(1) / 2)
        .min(rows.len().saturating_sub(available_width));
    heading.extend(rows.into_iter().skip(top).take(available_width));
    heading.resize(height, pane_row::render_blank_row(&columns));
    heading
}

/// Renders a panel that has one pane.
pub(super) fn render_single_pane(
    title: &'static str,
    lines: Vec<PaneLine>,
    width: usize,
    height: usize,
) -> Vec<Text> {
    render_panel(vec![(Pane::from_lines(title, lines), width)], height)
}

/// Joins two panels horizontally. `width` is that of `left`.
pub(super) fn join_panels(left: Vec<Text>, width: usize, right: Vec<Text>) -> Vec<Text> {
    let is_heading = |row: &Text| {
        row.segments().iter().any(|segment| segment.style == TextStyle::Rule && segment.text.contains('─'))
    };
    let join_rows = |(index, (mut left, right)): (usize, (Text, Text))| {
        let junction = match (is_heading(&left), is_heading(&right)) {
            (true, true) if index == 0 => "┬",
            (true, true) => "┼",
            (true, false) => "┤",
            (false, true) => "├",
            (false, false) => "│",
        };
        left.pad_to_width(width - 1).push(junction, TextStyle::Rule).append(right);
        left
    };
    left.into_iter().zip(right).enumerate().map(join_rows).collect()
}

/// Adjusts the preferred `widths` to sum to `available_width`: an excess is taken from the widest, and a surplus is
/// divided evenly.
pub(super) fn distribute_width(mut widths: Vec<usize>, available_width: usize) -> Vec<usize> {
    for width in &mut widths {
        *width = (*width + MARGIN_WIDTH).min(available_width);
    }
    while widths.iter().sum::<usize>() > available_width
        && let Some(widest) = widths.iter_mut().max()
    {
        *widest -= 1;
    }
    let surplus = available_width - widths.iter().sum::<usize>();
    let count = widths.len();
    widths.into_iter().enumerate().map(|(index, width)| width + (surplus + index) / count).collect()
}
