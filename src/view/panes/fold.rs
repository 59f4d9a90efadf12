//! Folding: selects the lines of a view to show, and describes those that are hidden.

use super::content::{FoldCategory, LineEntry, PaneContent};
use super::registry::View;
use crate::compiler::source::Span;
use crate::view::layout::{Pane, PaneLine};
use crate::view::text::word_list::format_list;
use crate::view::text::{Text, TextStyle};
use enumset::EnumSet;

#[derive(Clone, Copy, Default)]
pub(super) struct FoldPolicy {
    /// This category is hidden, and every category before it.
    pub max_category: Option<FoldCategory>,
    /// If set, only the focused lines are shown, with this many lines of context on each side.
    pub focus_radius: Option<u32>,
}

/// A summary of the lines that a [`FoldPolicy`] hid.
#[derive(Default)]
pub(super) struct FoldSummary {
    categories: EnumSet<FoldCategory>,
    has_lines_outside_focus: bool,
}

impl FoldPolicy {
    /// Returns a pane of at most `limit` visible lines, and records the hidden ones in `summary`.
    pub fn build_pane(
        self,
        view: View,
        content: &PaneContent,
        focus: &[Span],
        limit: usize,
        summary: &mut FoldSummary,
    ) -> Pane {
        let anchors =
            if self.focus_radius.is_some() { self.find_anchors(content, focus) } else { Vec::new() };
        let radius = self.focus_radius.filter(|_| !anchors.is_empty());
        let mut pane = Pane {
            title: view.get_title(),
            alignment: view.get_metadata().alignment,
            lines: Vec::new(),
            omitted_count: 0,
        };
        let mut gap: Option<&LineEntry> = None;
        for entry in &content.entries {
            if let Some(category) = self.get_folded_category(entry) {
                summary.categories |= category;
            } else if radius.is_some_and(|radius| !is_near(get_line_ordinal(entry), &anchors, radius)) {
                summary.has_lines_outside_focus = true;
                gap = gap.or(Some(entry));
            } else if pane.lines.len() >= limit {
                pane.omitted_count += 1;
            } else {
                if let Some(skipped) = gap.take().filter(|_| !pane.lines.is_empty()) {
                    let text = Text::from_styled("…", TextStyle::Dim);
                    pane.lines.push(PaneLine { text, position: skipped.position, ..PaneLine::default() });
                }
                pane.lines.push(content.render_line(entry, focus));
            }
        }
        pane
    }

    fn get_folded_category(self, entry: &LineEntry) -> Option<FoldCategory> {
        entry.fold_category.filter(|&category| Some(category) <= self.max_category)
    }

    /// The sorted positions of the lines that stay visible around `focus`. Text that has no line of its own in this
    /// view, such as a variable's name in the IR, is represented by the innermost line whose source contains it.
    fn find_anchors(self, content: &PaneContent, focus: &[Span]) -> Vec<u64> {
        let mut anchors = Vec::new();
        let mut innermost: Vec<Option<&LineEntry>> = vec![None; focus.len()];
        for entry in content.entries.iter().filter(|entry| self.get_folded_category(entry).is_none()) {
            if entry.is_within(focus) {
                anchors.push(get_line_ordinal(entry));
            }
            let first = focus
                .partition_point(|span| (span.source, span.start) < (entry.span.source, entry.span.start));
            for index in (first..focus.len()).take_while(|&index| entry.span.contains(focus[index])) {
                if innermost[index]
                    .is_none_or(|best| entry.span.to_range().len() < best.span.to_range().len())
                {
                    innermost[index] = Some(entry);
                }
            }
        }
        if anchors.is_empty() {
            anchors.extend(innermost.into_iter().flatten().map(get_line_ordinal));
            anchors.sort_unstable();
        }
        anchors
    }
}

/// Returns a key that increases down a view. Aligned views use the IR position, so that all keep the same range of
/// code.
fn get_line_ordinal(entry: &LineEntry) -> u64 {
    entry
        .position
        .map_or(entry.item as u64, |position| u64::from(position.function) << 32 | u64::from(position.index))
}

fn is_near(ordinal: u64, anchors: &[u64], radius: u32) -> bool {
    let radius = u64::from(radius);
    anchors
        .get(anchors.partition_point(|&anchor| anchor + radius < ordinal))
        .is_some_and(|&anchor| anchor <= ordinal + radius)
}

impl FoldSummary {
    /// Returns the most specific description of the hidden lines that fits `width`, or `None` if there are none.
    pub fn format_note(&self, width: usize) -> Option<String> {
        if self.has_lines_outside_focus {
            return Some("lines outside the focus folded; :show unfolds them".to_string());
        }
        let names: Vec<&str> = self.categories.iter().map(<&str>::from).collect();
        if names.is_empty() {
            return None;
        }
        let candidates = [
            format!("{} folded; :show unfolds them", format_list(&names, "and")),
            format!("{} folded (:show)", names.join(", ")),
        ];
        let fitting = candidates.into_iter().find(|candidate| candidate.len() <= width);
        Some(fitting.unwrap_or_else(|| "some lines folded; :show unfolds them".to_string()))
    }
}
