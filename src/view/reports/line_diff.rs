//! Computes which rows of a function a pass kept, removed and added.

use crate::compiler::pipeline::{CodeLine, PassChange};
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

#[derive(Clone, Copy)]
pub enum DiffItem<'a> {
    Kept(&'a CodeLine),
    Removed(&'a CodeLine),
    Added(&'a CodeLine),
    Skipped(usize),
}

impl<'a> DiffItem<'a> {
    pub fn get_changed_row(self) -> Option<&'a CodeLine> {
        if let DiffItem::Removed(row) | DiffItem::Added(row) = self { Some(row) } else { None }
    }
}

/// `context` unchanged rows are kept on each side of a change.
pub fn compute_diff(change: &PassChange, context: usize) -> Vec<DiffItem<'_>> {
    let (before, after) = (&change.before, &change.after);
    let mut items = Vec::new();
    let (mut next_old, mut next_new) = (0, 0);
    let mut kept: Vec<&CodeLine> = Vec::new();
    for (old, new) in find_common_rows(before, after).into_iter().chain([(before.len(), after.len())]) {
        if (old, new) != (next_old, next_new) {
            let leading_count = if items.is_empty() { 0 } else { context };
            append_context(&std::mem::take(&mut kept), leading_count, context, &mut items);
            items.extend(before[next_old..old].iter().map(DiffItem::Removed));
            items.extend(after[next_new..new].iter().map(DiffItem::Added));
        }
        kept.extend(after.get(new));
        (next_old, next_new) = (old + 1, new + 1);
    }
    append_context(&kept, context, 0, &mut items);
    items
}

/// Returns the index in `before` and in `after` of each unchanged row. Myers's algorithm takes O(rows × differences)
/// time, so rows that occur on one side only, which are most of the differences, are filtered out first.
fn find_common_rows(before: &[CodeLine], after: &[CodeLine]) -> Vec<(usize, usize)> {
    fn filter_shared_rows<'a>(rows: &'a [CodeLine], others: &[CodeLine]) -> (Vec<usize>, Vec<&'a str>) {
        let others: FxHashSet<&str> = others.iter().map(|row| row.text.as_str()).collect();
        rows.iter().map(|row| row.text.as_str()).enumerate().filter(|(_, text)| others.contains(text)).unzip()
    }
    let ((old_indices, old), (new_indices, new)) =
        (filter_shared_rows(before, after), filter_shared_rows(after, before));
    (similar::capture_diff_slices(Algorithm::Myers, &old, &new).iter())
        .filter(|operation| operation.tag() == DiffTag::Equal)
        .flat_map(|operation| operation.old_range().zip(operation.new_range()))
        .map(|(old, new)| (old_indices[old], new_indices[new]))
        .collect()
}

/// Appends the first `leading_count` and the last `trailing_count` of the unchanged `rows` to `items`, and skips the
/// rest.
fn append_context<'a>(
    rows: &[&'a CodeLine],
    leading_count: usize,
    trailing_count: usize,
    items: &mut Vec<DiffItem<'a>>,
) {
    let keep_rows = |rows: &[&'a CodeLine]| rows.iter().copied().map(DiffItem::Kept).collect::<Vec<_>>();
    match rows.len().saturating_sub(leading_count + trailing_count) {
        0 | 1 => items.extend(keep_rows(rows)),
        skipped => {
            items.extend(keep_rows(&rows[..leading_count]));
            items.push(DiffItem::Skipped(skipped));
            items.extend(keep_rows(&rows[leading_count + skipped..]));
        }
    }
}
