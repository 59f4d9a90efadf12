//! The nesting of a set of source spans, such as those of the AST's nodes.

use crate::compiler::source::Span;
use std::cmp::Reverse;

/// The vectors are indexed by a span's position in preorder.
pub struct SpanTree {
    /// The distinct spans, in preorder.
    pub spans: Vec<Span>,
    pub parents: Vec<Option<usize>>,
    /// The descendants of span `index` are `index + 1..subtree_ends[index]`.
    pub subtree_ends: Vec<usize>,
    /// Ascending byte offsets, each with the innermost span that covers the bytes from there to the next.
    intervals: Vec<(u32, Option<usize>)>,
}

impl SpanTree {
    pub fn new(mut spans: Vec<Span>) -> SpanTree {
        spans.sort_by_key(|&span| get_preorder_key(span));
        spans.dedup();
        let mut parents = Vec::with_capacity(spans.len());
        let mut subtree_ends = vec![spans.len(); spans.len()];
        let mut intervals = Vec::with_capacity(2 * spans.len());
        let mut ancestors: Vec<usize> = Vec::new();
        // The final offset closes the spans that are still open.
        for (index, start) in spans.iter().map(|span| span.start).chain([u32::MAX]).enumerate() {
            while let Some(closed) = ancestors.pop_if(|ancestor| spans[*ancestor].end <= start) {
                subtree_ends[closed] = index;
                intervals.push((spans[closed].end, ancestors.last().copied()));
            }
            if index < spans.len() {
                parents.push(ancestors.last().copied());
                intervals.push((start, Some(index)));
                ancestors.push(index);
            }
        }
        SpanTree { spans, parents, subtree_ends, intervals }
    }

    /// Returns the index of `span` itself or, if it is not in the tree, of the innermost span that covers its start.
    pub fn find_nearest_span(&self, span: Span) -> Option<usize> {
        self.spans.first().filter(|first| first.source == span.source)?;
        let key = get_preorder_key(span);
        self.spans.binary_search_by_key(&key, |&other| get_preorder_key(other)).ok().or_else(|| {
            self.intervals[..self.intervals.partition_point(|&(start, _)| start <= span.start)].last()?.1
        })
    }

    /// Returns the index of the innermost span that contains all of `span`.
    pub fn find_enclosing_span(&self, span: Span) -> Option<usize> {
        // An empty span, such as that of an end-of-input token, is also contained in the spans that end at it.
        let preceding = Span { start: span.start.saturating_sub(1), ..span };
        let nearest = self.find_nearest_span(span).or_else(|| self.find_nearest_span(preceding));
        std::iter::successors(nearest, |&index| self.parents[index])
            .find(|&index| self.spans[index].contains(span))
    }
}

fn get_preorder_key(span: Span) -> (u32, Reverse<u32>) {
    (span.start, Reverse(span.end))
}
