//! A pane is a titled list of lines: the input of the layout, whichever view produced it.

use crate::compiler::ir::IrLocation;
use crate::compiler::source::Span;
use crate::view::text::Text;

/// How a pane's lines are aligned with those of adjacent panes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaneAlignment {
    /// Short items, which are laid out from left to right if their column does not fit.
    Horizontal,
    /// Consecutive lines from the top.
    Independent,
    /// Lines that are aligned with those of equal IR position in other such panes.
    Aligned,
}

#[derive(Clone, Debug)]
pub struct Pane {
    pub title: &'static str,
    pub alignment: PaneAlignment,
    pub lines: Vec<PaneLine>,
    /// The number of trailing lines that were not rendered, because they would be off the screen.
    pub omitted_count: usize,
}

#[derive(Clone, Debug, Default)]
pub struct PaneLine {
    pub text: Text,
    /// For a row of a diagram, the text that continues its vertical lines through the padding rows below it.
    pub filler: Option<Text>,
    /// The token kind, which is shown before the text in a column and below it in a horizontal pane.
    pub caption: Option<&'static str>,
    pub span: Option<Span>,
    /// The IR position, in a [`PaneAlignment::Aligned`] pane. It never decreases from one line to the next.
    pub position: Option<IrLocation>,
    /// The index of the assembly line. Lines with the same index are aligned too.
    pub listing_line: Option<usize>,
    /// Whether the gutter shows a marker.
    pub is_marked: bool,
}

impl Pane {
    /// Creates a pane of all `lines`, which is not aligned with other panes.
    pub fn from_lines(title: &'static str, lines: Vec<PaneLine>) -> Pane {
        Pane { title, alignment: PaneAlignment::Independent, lines, omitted_count: 0 }
    }
}

/// Creates a line without a span or a position.
impl From<Text> for PaneLine {
    fn from(text: Text) -> PaneLine {
        PaneLine { text, ..PaneLine::default() }
    }
}
