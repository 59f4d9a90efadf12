//! Draws the AST as SVG: top-down as in a textbook or, if that is wider than `MAX_TOP_DOWN_WIDTH`, from left to right.

use super::markup::{CHARACTER_WIDTH, Escaped, Graphic, Markup, get_css_class};
use super::span_links::SpanLinks;
use crate::compiler::frontend::DumpNode;
use crate::view::panes::content::RenderContext;
use crate::view::text::{Text, TextStyle};

const MAX_TOP_DOWN_WIDTH: f32 = 620.0;
const MAX_LABEL_WIDTH: usize = 32;
const NODE_HEIGHT: f32 = 22.0;
const MARGIN: f32 = 8.0;
/// The gap between a node and its children in the top-down layout.
const VERTICAL_GAP: f32 = 26.0;
/// In the left-to-right layout: the gap before children on a node's right, and the indentation of children below it.
const HORIZONTAL_GAP: f32 = 22.0;
const INDENT: f32 = 24.0;

struct NodeBox<'a> {
    node: &'a DumpNode,
    text: Text,
    width: f32,
    children: Vec<usize>,
    /// The coordinates of the top left corner.
    x: f32,
    y: f32,
}

pub fn draw_ast(context: &RenderContext, links: &SpanLinks) -> Option<Graphic> {
    let (mut boxes, roots) = create_boxes(context);
    let is_top_down = lay_out_top_down(&mut boxes, &roots) <= MAX_TOP_DOWN_WIDTH;
    if !is_top_down {
        lay_out_left_to_right(&mut boxes);
    }
    let width = boxes.iter().map(|node_box| node_box.x + node_box.width).reduce(f32::max)? + MARGIN;
    let height = boxes.iter().map(|node_box| node_box.y).reduce(f32::max)? + NODE_HEIGHT + MARGIN;
    let mut out = Markup::default();
    for parent in boxes.iter().filter(|node_box| !node_box.children.is_empty()) {
        write!(out, r#"<path class="branch" d=""#);
        for &child in &parent.children {
            draw_edge(&mut out, parent, &boxes[child], is_top_down);
        }
        write!(out, r#""/>"#);
    }
    for node_box in &boxes {
        node_box.write_svg(&mut out, context, links);
    }
    Some(Graphic { width, height, shapes: out, is_listing: !is_top_down })
}

/// Returns a box for each node, in preorder, and the indices of the roots.
fn create_boxes<'a>(context: &RenderContext<'a>) -> (Vec<NodeBox<'a>>, Vec<usize>) {
    let mut boxes: Vec<NodeBox> = Vec::new();
    let mut roots = Vec::new();
    // The ancestors of the next node, from its root down.
    let mut path: Vec<usize> = Vec::new();
    for node in context.compilation.frontend.ast.iter().filter(|node| context.is_span_visible(node.span)) {
        while path.pop_if(|ancestor| boxes[*ancestor].node.depth >= node.depth).is_some() {}
        let index = boxes.len();
        match path.last() {
            Some(&parent) => boxes[parent].children.push(index),
            None => roots.push(index),
        }
        path.push(index);
        let mut text = Text::from_plain(&node.label);
        if let Some(annotation) = &node.annotation {
            text.push(&format!(" {annotation}"), TextStyle::Dim);
        }
        let text = text.truncate_with_ellipsis(MAX_LABEL_WIDTH);
        let width = (CHARACTER_WIDTH * text.width() as f32 + 16.0).round();
        boxes.push(NodeBox { node, text, width, children: Vec::new(), x: MARGIN, y: MARGIN });
    }
    (boxes, roots)
}

/// Assigns each subtree a column, with its root centered above its children. Returns the total width.
fn lay_out_top_down(boxes: &mut [NodeBox], roots: &[usize]) -> f32 {
    const SIBLING_GAP: f32 = 10.0;
    let mut columns = vec![0.0; boxes.len()];
    let sum_widths =
        |columns: &[f32], members: &[usize]| members.iter().map(|&member| columns[member]).sum::<f32>();
    for (index, node_box) in boxes.iter().enumerate().rev() {
        columns[index] = sum_widths(&columns, &node_box.children).max(node_box.width + SIBLING_GAP);
    }
    let mut lefts = vec![0.0; boxes.len()];
    let position_siblings = |lefts: &mut [f32], members: &[usize], mut left: f32| {
        for &member in members {
            lefts[member] = left;
            left += columns[member];
        }
    };
    position_siblings(&mut lefts, roots, MARGIN - SIBLING_GAP / 2.0);
    for index in 0..boxes.len() {
        let children = boxes[index].children.clone();
        let left = lefts[index] + (columns[index] - sum_widths(&columns, &children)) / 2.0;
        position_siblings(&mut lefts, &children, left);
        for child in children {
            boxes[child].y = boxes[index].y + NODE_HEIGHT + VERTICAL_GAP;
        }
    }
    for index in (0..boxes.len()).rev() {
        let node_box = &boxes[index];
        let available_width = (columns[index] - node_box.width - SIBLING_GAP).max(0.0);
        let indent =
            node_box.children.first().zip(node_box.children.last()).map_or(0.0, |(&first, &last)| {
                (boxes[first].get_center() + boxes[last].get_center() - node_box.width - SIBLING_GAP) / 2.0
                    - lefts[index]
            });
        boxes[index].x = lefts[index] + SIBLING_GAP / 2.0 + indent.clamp(0.0, available_width);
    }
    sum_widths(&columns, roots)
}

/// Assigns each leaf a row. Children are to the right of a root whose height is at most `MAX_INLINE_SUBTREE_HEIGHT`.
/// Those of a higher root are indented below it, to bound the width.
fn lay_out_left_to_right(boxes: &mut [NodeBox]) {
    const ROW_HEIGHT: f32 = NODE_HEIGHT + 6.0;
    const MAX_INLINE_SUBTREE_HEIGHT: u32 = 2;
    let mut heights = vec![0; boxes.len()];
    for (index, node_box) in boxes.iter_mut().enumerate().rev() {
        heights[index] = node_box.children.iter().map(|&child| heights[child] + 1).max().unwrap_or(0);
        node_box.x = MARGIN;
    }
    let mut next_row = MARGIN;
    for index in 0..boxes.len() {
        let is_inline = (1..=MAX_INLINE_SUBTREE_HEIGHT).contains(&heights[index]);
        boxes[index].y = next_row;
        next_row += if is_inline { 0.0 } else { ROW_HEIGHT };
        for child in boxes[index].children.clone() {
            boxes[child].x =
                boxes[index].x + if is_inline { boxes[index].width + HORIZONTAL_GAP } else { INDENT };
        }
    }
    for index in (0..boxes.len()).rev().filter(|&index| heights[index] <= MAX_INLINE_SUBTREE_HEIGHT) {
        if let Some((&first, &last)) = boxes[index].children.first().zip(boxes[index].children.last()) {
            boxes[index].y = boxes[first].y + ((boxes[last].y - boxes[first].y) / 2.0).min(ROW_HEIGHT);
        }
    }
}

/// Writes the path from `parent` to `child`: a curve in the top-down layout, and otherwise an orthogonal line with
/// rounded corners.
fn draw_edge(out: &mut Markup, parent: &NodeBox, child: &NodeBox, is_top_down: bool) {
    if is_top_down {
        let (from, to, top, bottom) =
            (parent.get_center(), child.get_center(), parent.y + NODE_HEIGHT, child.y);
        let control_y = top.midpoint(bottom);
        write!(out, "M{from:.0} {top}C{from:.0} {control_y} {to:.0} {control_y} {to:.0} {bottom}");
    } else if child.x < parent.x + parent.width + HORIZONTAL_GAP {
        write!(
            out,
            "M{} {}V{}q0 7 7 7h6",
            parent.x + 11.0,
            parent.y + NODE_HEIGHT,
            child.y + NODE_HEIGHT / 2.0 - 7.0
        );
    } else {
        let (left, from, to) =
            (parent.x + parent.width, parent.y + NODE_HEIGHT / 2.0, child.y + NODE_HEIGHT / 2.0);
        let corner_radius = ((to - from) / 2.0).clamp(-7.0, 7.0);
        write!(
            out,
            "M{left} {from}h4q7 0 7 {corner_radius}V{}q0 {corner_radius} 7 {corner_radius}h4",
            to - corner_radius
        );
    }
}

impl NodeBox<'_> {
    fn get_center(&self) -> f32 {
        self.x + self.width / 2.0
    }

    fn write_svg(&self, out: &mut Markup, context: &RenderContext, links: &SpanLinks) {
        let NodeBox { node, x, y, width, .. } = self;
        let color_class = get_css_class(context.get_span_style(node.span));
        let link = links.get_attributes(Some(node.span), None);
        let radius = if self.children.is_empty() { NODE_HEIGHT / 2.0 } else { 5.0 };
        write!(out, r#"<g class="node {color_class}"{link}>"#);
        if self.text.width() >= MAX_LABEL_WIDTH - 1 {
            let full_label = format!("{} {}", node.label, node.annotation.as_deref().unwrap_or_default());
            write!(out, "<title>{}</title>", Escaped(&Text::from_plain(&full_label).to_string()));
        }
        write!(out, r#"<rect x="{x:.0}" y="{y}" width="{width}" height="{NODE_HEIGHT}" rx="{radius}"/>"#);
        write!(out, r#"<text x="{:.0}" y="{}">"#, self.get_center(), y + 15.0);
        out.write_text("tspan", &self.text);
        write!(out, "</text></g>");
    }
}
