//! Styled text: its measurement, wrapping and alignment, its colors, and its rendering for a terminal.

mod ansi;
pub(super) mod canvas;
pub(super) mod span_colors;
pub(super) mod span_tree;
mod styled;
mod table;
pub(super) mod word_list;
mod wrap;

pub use ansi::{AnsiRenderer, Theme};
pub use styled::{Text, TextSegment, TextStyle};
pub use table::align_columns;
pub use wrap::wrap_words;
