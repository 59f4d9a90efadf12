//! Assigns a color to the span of each AST node, so that corresponding code has one color in every pane.
//!
//! Any other span, such as a token's, has the color of the innermost node at its start.

use super::ansi::SPAN_COLOR_COUNT;
use super::span_tree::SpanTree;
use crate::compiler::frontend::DumpNode;
use crate::compiler::source::Span;

pub struct SpanColors {
    tree: SpanTree,
    /// The color index of each span of `tree`.
    colors: Vec<u8>,
}

impl SpanColors {
    pub fn new(nodes: &[DumpNode]) -> SpanColors {
        let tree = SpanTree::new(nodes.iter().map(|node| node.span).collect());
        let iterate_ancestors = |first| std::iter::successors(first, |&index: &usize| tree.parents[index]);
        let mut colors: Vec<u8> = Vec::with_capacity(tree.spans.len());
        // The most recently completed operand, and its operator.
        let mut preceding = [None; 2];
        for (index, &parent) in tree.parents.iter().enumerate() {
            let closed = iterate_ancestors(index.checked_sub(1)).take_while(|&other| Some(other) != parent);
            if let Some(sibling) = closed.last() {
                preceding = [Some(sibling), parent];
            }
            // A node must differ from the previous node in preorder, its parent, its grandparent and both of
            // `preceding`. That excludes at most five of the `SPAN_COLOR_COUNT` colors.
            let is_used = |color| {
                let mut neighbors = preceding.into_iter().flatten().chain(iterate_ancestors(parent).take(2));
                neighbors.any(|neighbor| colors[neighbor] == color)
            };
            let previous = colors.last().copied().unwrap_or(SPAN_COLOR_COUNT - 1);
            let mut candidates = (1..SPAN_COLOR_COUNT).map(|step| (previous + step) % SPAN_COLOR_COUNT);
            colors.push(candidates.find(|&color| !is_used(color)).unwrap_or(previous));
        }
        SpanColors { tree, colors }
    }

    /// Returns `None` if `span` is in another source, or outside every node.
    pub fn get_color(&self, span: Span) -> Option<u8> {
        self.tree.find_nearest_span(span).map(|index| self.colors[index])
    }
}
