//! Renders the output of each compiler stage as text that is linked to its source, for a terminal, JSON or HTML.
//!
//! ```text
//! Compilation ─ panes ─▶ PaneContent ─ fold ─▶ Pane ─ layout ─▶ PaneRow ─▶ Text ─ AnsiRenderer ─▶ terminal
//!                             └─▶ JSON, HTML
//! ```
//!
//! Each module imports only those to its left: `text`, `layout`, `panes`, `reports`, `explain`, `debugger`, `html`.
//! None of them does I/O. Text is measured and laid out without escape sequences, which are added last.

pub mod debugger;
pub mod explain;
pub mod html;
mod layout;
mod panes;
mod reports;
mod text;

pub use layout::{LayoutMode, Pane, PaneAlignment, PaneLine};
pub use panes::{Radix, RenderOptions, View, ViewSet, build_panes, describe_missing_panes, render_views};
pub use reports::{
    render_comparison, render_diagnostic, render_heap_diagram, render_json, render_pass_diffs,
    render_value_bits, render_warning,
};
pub use text::{AnsiRenderer, Text, TextSegment, TextStyle, Theme, align_columns, wrap_words};
