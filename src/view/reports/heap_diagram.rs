//! Box-and-pointer diagrams of Scheme's heap objects.
//!
//! ```text
//!  ┌───┬───┐  ┌───┬────┐
//!  │ ● │ ●─┼─▶│#0 │ () │
//!  └─┼─┴───┘  └───┴────┘
//!  ┌─▼─┬─#0┐
//!  │ 1 │ 2 │
//!  └───┴───┘
//! ```
//!
//! An object's last pointer leads right, and its other pointers lead down. Each object is drawn once: further pointers
//! to it, from sharing or cycles, show its label. So does a pointer to a box that would exceed the width, which then
//! starts a separate diagram below.

use crate::trace::{HeapField, HeapObject, HeapSnapshot};
use crate::view::text::canvas::Canvas;
use crate::view::text::{Text, TextStyle};
use std::collections::VecDeque;
use unicode_width::UnicodeWidthStr;

const MARGIN: usize = 1;
/// The arrow from a box to the next one on its right.
const ARROW: &str = "─▶";
/// The offset from a box's left border to the center of its first field, where an arrow from above ends.
const ARROW_HEAD_OFFSET: usize = 2;

pub fn render_heap_diagram(snapshot: &HeapSnapshot, width: usize) -> Vec<Text> {
    let HeapField::Pointer(root) = snapshot.root else { return Vec::new() };
    let objects: Vec<HeapObject> =
        snapshot.objects.iter().map(|object| truncate_object(object, width)).collect();
    let mut renderer = HeapDiagramRenderer::new(&objects, width);
    renderer.defer_object(root);
    let mut rows = Vec::new();
    while let Some(object) = renderer.worklist.pop_front() {
        rows.extend(renderer.draw_chain(object, MARGIN).into_rows());
    }
    rows
}

/// Removes fields from the end of `object` until its box fits `width`.
fn truncate_object(object: &HeapObject, width: usize) -> HeapObject {
    let mut object = object.clone();
    while object.len() > 2 && MARGIN + measure_box(&object) > width {
        object.truncate(object.len() - 2);
        object.push(HeapField::Omitted);
    }
    object
}

fn measure_field(field: &HeapField) -> usize {
    match field {
        HeapField::Header(text) | HeapField::Atom(text) => Text::from_plain(text).width().max(1) + 2,
        HeapField::Pointer(_) | HeapField::Omitted => 3,
    }
}

fn measure_box(object: &HeapObject) -> usize {
    1 + object.iter().map(|field| measure_field(field) + 1).sum::<usize>()
}

struct HeapDiagramRenderer<'a> {
    objects: &'a [HeapObject],
    width: usize,
    /// For each object, whether it has been drawn or is queued to be.
    is_scheduled: Vec<bool>,
    /// The objects that have labels, indexed by label number. Labels start at 0, as in Scheme's `write`.
    labeled_objects: Vec<usize>,
    worklist: VecDeque<usize>,
}

impl<'a> HeapDiagramRenderer<'a> {
    fn new(objects: &'a [HeapObject], width: usize) -> HeapDiagramRenderer<'a> {
        let count_pointers_to =
            |target| objects.iter().flatten().filter(|&field| *field == HeapField::Pointer(target)).count();
        // The root value counts as one pointer to object 0.
        let labeled_objects = (0..objects.len())
            .filter(|&object| count_pointers_to(object) > usize::from(object > 0))
            .collect();
        HeapDiagramRenderer {
            objects,
            width,
            is_scheduled: vec![false; objects.len()],
            labeled_objects,
            worklist: VecDeque::new(),
        }
    }

    /// Draws object `first` at column `left`, the chain of its last pointers to the right, and their other targets
    /// below.
    fn draw_chain(&mut self, first: usize, mut left: usize) -> Canvas {
        let mut chain = vec![(first, left)];
        let mut last = first;
        while let Some(&HeapField::Pointer(next)) = self.objects[last].last() {
            left += measure_box(&self.objects[last]) + ARROW.width();
            if !self.try_schedule(next, left) {
                break;
            }
            chain.push((next, left));
            last = next;
        }

        let mut canvas = Canvas::default();
        let mut children = Vec::new();
        for (object, left) in chain {
            let has_next = object != last;
            self.draw_box(&mut canvas, object, left, has_next, &mut children);
        }
        let mut child_diagrams = Vec::new();
        for (object, column) in children {
            let mut child = self.draw_chain(object, column - ARROW_HEAD_OFFSET);
            child.draw_text(0, column, "▼", TextStyle::Mark);
            child_diagrams.push((child, column));
        }
        // Each subdiagram extends to the right, so attaching them from right to left avoids crossing a box.
        for (child, column) in child_diagrams.into_iter().rev() {
            canvas.attach_canvas_below(child, column);
        }
        canvas
    }

    /// Appends to `children` each object that is to be drawn below, with the column of its pointer.
    fn draw_box(
        &mut self,
        canvas: &mut Canvas,
        object: usize,
        left: usize,
        has_next: bool,
        children: &mut Vec<(usize, usize)>,
    ) {
        let fields = &self.objects[object];
        let right = canvas.draw_frame(left, fields.iter().map(measure_field));
        if self.labeled_objects.contains(&object) {
            let label = self.assign_label(object);
            canvas.draw_text(0, right - label.len(), &label, TextStyle::Note);
        }
        let mut start = left + 1;
        for (index, field) in fields.iter().enumerate() {
            let center = start + 1;
            match *field {
                HeapField::Header(ref text) => canvas.draw_text(1, center, text, TextStyle::Dim),
                HeapField::Atom(ref text) => canvas.draw_text(1, center, text, TextStyle::Value),
                HeapField::Omitted => canvas.draw_text(1, center, "…", TextStyle::Dim),
                HeapField::Pointer(_) if has_next && index + 1 == fields.len() => {
                    canvas.draw_text(1, center, &format!("●─┼{ARROW}"), TextStyle::Mark);
                }
                HeapField::Pointer(target)
                    if index + 1 < fields.len() && self.try_schedule(target, center - ARROW_HEAD_OFFSET) =>
                {
                    canvas.draw_text(1, center, "●", TextStyle::Mark);
                    canvas.draw_text(2, center, "┼", TextStyle::Mark);
                    children.push((target, center));
                }
                HeapField::Pointer(target) => {
                    self.defer_object(target);
                    canvas.draw_text(1, start, &self.assign_label(target), TextStyle::Note);
                }
            }
            start += measure_field(field) + 1;
        }
    }

    /// Schedules `object` at column `left`, and returns `true`, if it fits there and is not yet scheduled.
    fn try_schedule(&mut self, object: usize, left: usize) -> bool {
        let is_free = !self.is_scheduled[object] && left + measure_box(&self.objects[object]) <= self.width;
        self.is_scheduled[object] |= is_free;
        is_free
    }

    fn defer_object(&mut self, object: usize) {
        if !std::mem::replace(&mut self.is_scheduled[object], true) {
            self.worklist.push_back(object);
        }
    }

    fn assign_label(&mut self, object: usize) -> String {
        let index = self.labeled_objects.iter().position(|&labeled| labeled == object).unwrap_or_else(|| {
            self.labeled_objects.push(object);
            self.labeled_objects.len() - 1
        });
        format!("#{index}")
    }
}
