//! Chooses which panes are side by side, and the width of each.
//!
//! The screen is a stack of pane rows. The first of these arrangements that fits is used:
//!
//! ```text
//! tokens │ AST │ IR │ assembly      tokens ─────────────      tokens ───────      tokens ──
//!                                   AST │ IR │ assembly       AST                 AST
//!                                                             IR │ assembly       IR
//!                                                                                 assembly
//! ```

use super::pane::{Pane, PaneAlignment};
use super::pane_row::{self, Density, GUTTER_WIDTH, PaneColumn, PaneRow, SEPARATOR_WIDTH};
use super::viewport::{LayoutMode, Viewport};

/// No column is shrunk below this width.
const MIN_COLUMN_WIDTH: usize = 12;

/// Panes stay side by side if at most one line in this many wraps.
const LINES_PER_WRAP: usize = 8;

/// Stacking takes more rows than wrapping, so a short screen allows more wrapping.
const SHORT_SCREEN_LINES_PER_WRAP: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum WrapPolicy {
    Never,
    Limited,
    Unlimited,
}

pub fn arrange_panes(panes: &[Pane], viewport: &Viewport) -> Vec<PaneRow> {
    let panes: Vec<&Pane> = panes.iter().collect();
    let Some(first) = panes.first() else { return Vec::new() };
    let single_row = match viewport.layout {
        LayoutMode::Auto
            if first.alignment == PaneAlignment::Horizontal
                && is_only_overflowing_pane(first, &panes[1..], viewport) =>
        {
            None
        }
        LayoutMode::Auto => arrange_in_columns(&panes, viewport, WrapPolicy::Never),
        LayoutMode::Columns => arrange_in_columns(&panes, viewport, WrapPolicy::Unlimited),
        LayoutMode::Stacked => None,
    };
    if let Some(pane_row) = single_row {
        return vec![pane_row];
    }
    let (horizontal_panes, rest): (Vec<&Pane>, Vec<&Pane>) =
        panes.iter().partition(|pane| pane.alignment == PaneAlignment::Horizontal);
    let mut pane_rows: Vec<PaneRow> =
        horizontal_panes.iter().map(|pane| pane_row::render_horizontal(pane, viewport)).collect();
    if !rest.is_empty() {
        let viewport =
            Viewport { has_inline_titles: viewport.has_inline_titles || !pane_rows.is_empty(), ..*viewport };
        stack_panes(&rest, &viewport, &mut pane_rows);
    }
    pane_row::equalize_rules(&mut pane_rows);
    pane_rows
}

fn is_only_overflowing_pane(pane: &Pane, others: &[&Pane], viewport: &Viewport) -> bool {
    const HEADING_AND_NOTE_ROWS: usize = 2;
    let is_too_tall =
        |pane: &Pane| viewport.height.is_some_and(|height| pane.lines.len() + HEADING_AND_NOTE_ROWS > height);
    is_too_tall(pane) && !others.iter().any(|other| is_too_tall(other))
}

/// Appends `panes` to `pane_rows` in as few rows as fit. Aligned panes are the last to be separated.
fn stack_panes(panes: &[&Pane], viewport: &Viewport, pane_rows: &mut Vec<PaneRow>) {
    let pane_row = match viewport.layout {
        _ if panes.len() == 1 => arrange_in_columns(panes, viewport, WrapPolicy::Unlimited),
        LayoutMode::Auto => arrange_in_columns(panes, viewport, WrapPolicy::Limited),
        LayoutMode::Columns => arrange_in_columns(panes, viewport, WrapPolicy::Unlimited),
        LayoutMode::Stacked => None,
    };
    if let Some(pane_row) = pane_row {
        return pane_rows.push(pane_row);
    }
    let split_index = panes.windows(2).position(|pair| pair[0].alignment != pair[1].alignment);
    // Split before the assembly, so that the diagrams stay beside the IR.
    let is_machine_code = |pane: &Pane| pane.lines.iter().any(|line| line.listing_line.is_some());
    let split_index =
        split_index.or_else(|| panes[1..].iter().position(|pane| is_machine_code(pane))).unwrap_or(0);
    let (upper, lower) = panes.split_at(split_index + 1);
    // Between two pane rows, a title above its rule would appear to belong to the upper row.
    let viewport = Viewport { has_inline_titles: true, ..*viewport };
    stack_panes(upper, &viewport, pane_rows);
    stack_panes(lower, &viewport, pane_rows);
}

/// Returns one row of all `panes`, if they fit. A single pane with [`WrapPolicy::Unlimited`] always fits.
fn arrange_in_columns(panes: &[&Pane], viewport: &Viewport, policy: WrapPolicy) -> Option<PaneRow> {
    let available_width = viewport
        .width
        .saturating_sub(panes.len() * GUTTER_WIDTH + (panes.len() - 1) * SEPARATOR_WIDTH)
        .max(1);
    let measure_columns = |density| {
        panes.iter().map(|pane| PaneColumn::new(pane, viewport, density)).collect::<Vec<PaneColumn>>()
    };
    // Prefer a horizontal token pane to removing the code's indentation.
    let densest = if policy == WrapPolicy::Never { Density::Compact } else { Density::Unindented };
    let mut candidates = [Density::Normal, Density::Compact, densest].into_iter().map(measure_columns);
    let mut columns = candidates
        .find(|columns| sum_widths(columns) <= available_width)
        .unwrap_or_else(|| measure_columns(densest));
    if sum_widths(&columns) > available_width {
        match (policy, columns.as_mut_slice()) {
            (WrapPolicy::Never, _) => return None,
            (_, [column]) => column.width = available_width,
            (_, columns) => shrink_columns(columns, available_width)?,
        }
    }
    let lines: usize = columns.iter().map(|column| column.line_widths.len()).sum();
    let wrap_count: usize = columns.iter().map(|column| column.count_wrapped_rows(column.width)).sum();
    let is_short = viewport.height.is_some_and(|height| lines > height);
    let lines_per_wrap = if is_short { SHORT_SCREEN_LINES_PER_WRAP } else { LINES_PER_WRAP };
    (policy == WrapPolicy::Unlimited || wrap_count * lines_per_wrap <= lines)
        .then(|| pane_row::render_columns(&columns, viewport))
}

fn sum_widths(columns: &[PaneColumn]) -> usize {
    columns.iter().map(|column| column.width).sum()
}

/// Repeatedly narrows the column with the least overflow by one cell. Returns `None` if `available_width` cannot be
/// reached.
fn shrink_columns(columns: &mut [PaneColumn], available_width: usize) -> Option<()> {
    for column in columns.iter_mut() {
        column.width = column.width.min(available_width);
    }
    while sum_widths(columns) > available_width {
        let shrinkable =
            columns.iter_mut().filter(|column| !column.is_diagram && column.width > MIN_COLUMN_WIDTH);
        shrinkable.min_by_key(|column| column.measure_overflow(column.width - 1))?.width -= 1;
    }
    Some(())
}
