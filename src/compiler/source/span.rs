//! Source spans, which link the output of every stage to the text that it was compiled from.

use super::SourceId;
use std::ops::Range;

/// A half-open range of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: SourceId, range: Range<usize>) -> Span {
        Span { source, start: range.start as u32, end: range.end as u32 }
    }

    pub fn to_range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Returns the span from the start of `self` to the end of `last`.
    pub fn extend_to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    /// Returns the empty span at the end of `self`, where a diagnostic can point at a missing token.
    pub fn shrink_to_end(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.source == inner.source && self.start <= inner.start && inner.end <= self.end
    }

    /// Whether one of `outer_spans` contains `self`. They must be sorted by start, and their ends must ascend too.
    pub fn is_within_any(self, outer_spans: &[Span]) -> bool {
        let candidate_count =
            outer_spans.partition_point(|outer| (outer.source, outer.start) <= (self.source, self.start));
        outer_spans[..candidate_count].last().is_some_and(|outer| outer.contains(self))
    }
}

/// The source span that an instruction was generated for.
///
/// It does not implement `Default`, so that no stage can omit it, or `PartialEq`, so that two equivalent instructions
/// are never distinguished by their source positions.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub span: Span,
    /// For inlined code, the span of the outermost call that was replaced.
    pub call_site: Option<Span>,
}

impl Origin {
    pub fn with_call_site(self, call: Origin) -> Origin {
        Origin { call_site: call.call_site.or(Some(call.span)), ..self }
    }
}

impl From<Span> for Origin {
    fn from(span: Span) -> Origin {
        Origin { span, call_site: None }
    }
}
