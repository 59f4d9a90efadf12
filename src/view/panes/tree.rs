//! The content of the AST and types views: trees with indentation guides, one node on each line.

use super::content::{LineEntry, PaneContent, RenderContext};
use crate::compiler::frontend::DumpNode;
use crate::view::text::{Text, TextStyle};
use std::borrow::Borrow;

/// Nodes beyond this depth show their depth instead of more indentation, since a long sum would otherwise take
/// quadratic space.
const MAX_INDENT_DEPTH: u32 = 16;

pub(super) fn build_ast_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let nodes = context.compilation.frontend.ast.iter().filter(|node| context.is_span_visible(node.span));
    build_tree_content(nodes.collect(), |node| context.get_span_style(node.span))
}

pub(super) fn build_types_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let nodes =
        context.compilation.frontend.symbols.as_ref()?.dump_symbols(|span| context.is_span_visible(span));
    build_tree_content(nodes, |node| {
        if node.annotation.is_some() { context.get_span_style(node.span) } else { TextStyle::Title }
    })
}

fn build_tree_content<'a>(
    nodes: Vec<impl Borrow<DumpNode> + 'a>,
    get_style: impl Fn(&DumpNode) -> TextStyle + 'a,
) -> Option<PaneContent<'a>> {
    let root_depth = nodes.iter().map(|node| node.borrow().depth).min()?;
    let sibling_masks = compute_sibling_masks(&nodes, root_depth);
    let entries =
        nodes.iter().enumerate().map(|(item, node)| LineEntry::new(item, node.borrow().span)).collect();
    let render_item = move |item: usize| {
        let node = nodes[item].borrow();
        let mut text = render_guides(node.depth - root_depth, sibling_masks[item]);
        text.push(&node.label, get_style(node));
        if let Some(annotation) = &node.annotation {
            text.push(&format!(" : {annotation}"), TextStyle::Dim);
        }
        text
    };
    Some(PaneContent::new(entries, render_item))
}

/// Returns a mask for each node, with a bit for each depth at which it or an ancestor has a later sibling.
fn compute_sibling_masks(nodes: &[impl Borrow<DumpNode>], root_depth: u32) -> Vec<u32> {
    let mut sibling_masks = vec![0; nodes.len()];
    let mut mask = 0;
    for (item, node) in nodes.iter().enumerate().rev() {
        sibling_masks[item] = mask;
        let depth = node.borrow().depth - root_depth;
        if depth <= MAX_INDENT_DEPTH {
            // In reverse order, a node sets the bit of its own depth and clears those of its descendants.
            mask = mask & ((1 << depth) - 1) | 1 << depth;
        }
    }
    sibling_masks
}

fn render_guides(depth: u32, sibling_masks: u32) -> Text {
    let mut text = Text::default();
    for level in 1..=depth.min(MAX_INDENT_DEPTH) {
        let guide = match (level == depth, sibling_masks & 1 << level != 0) {
            (true, true) => "├─ ",
            (true, false) => "└─ ",
            (false, true) => "│  ",
            (false, false) => "   ",
        };
        text.push(guide, TextStyle::Guide);
    }
    if depth > MAX_INDENT_DEPTH {
        text.push(&format!("(depth {depth}) "), TextStyle::Dim);
    }
    text
}
