//! Numbers the spans of a compilation, so that a page can highlight all elements that correspond to one.
//!
//! The spans are those of the AST's nodes, in preorder. The descendants of span `k` therefore have the indices from `k
//! + 1` up to its subtree's end, which is the only number that `highlight.js` needs for each.

use crate::compiler::pipeline::Compilation;
use crate::compiler::source::Span;
use crate::view::text::span_tree::SpanTree;
use std::fmt::{self, Display};

pub struct SpanLinks {
    pub tree: SpanTree,
    focus: Vec<Span>,
}

/// The HTML attributes that link an element to a span.
pub struct LinkAttributes {
    span_index: Option<usize>,
    /// For inlined code, the index of the call site's span.
    call_index: Option<usize>,
    is_in_focus: bool,
}

impl SpanLinks {
    pub fn new(compilation: &Compilation, focus: &[Span]) -> SpanLinks {
        let mut spans: Vec<Span> = match compilation.frontend.ast.is_empty() {
            true => compilation.frontend.tokens.iter().map(|token| token.span).collect(),
            false => compilation.frontend.ast.iter().map(|node| node.span).collect(),
        };
        spans.retain(|span| span.source == compilation.source.id);
        SpanLinks { tree: SpanTree::new(spans), focus: focus.into() }
    }

    pub fn get_attributes(&self, span: Option<Span>, call: Option<Span>) -> LinkAttributes {
        let is_in_focus =
            span.into_iter().chain(call).any(|span| self.focus.iter().any(|outer| outer.contains(span)));
        LinkAttributes {
            is_in_focus,
            span_index: span.and_then(|span| self.tree.find_enclosing_span(span)),
            call_index: call.and_then(|span| self.tree.find_enclosing_span(span)),
        }
    }
}

impl Display for LinkAttributes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(index) = self.span_index.or(self.call_index) {
            write!(out, r#" tabindex="-1" data-span="{index}""#)?;
        }
        if self.is_in_focus {
            out.write_str(r#" data-marked="""#)?;
        }
        self.call_index.map_or(Ok(()), |call| write!(out, r#" data-call="{call}""#))
    }
}
