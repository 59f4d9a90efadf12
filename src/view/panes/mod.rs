//! The views of a compilation, from tokens to machine code.
//!
//! Each view has a module that builds its content, and a row in `registry`. `fold` selects the lines to show, and
//! `render` fits the resulting panes to the screen.

mod assembly;
mod bytes;
mod cfg;
pub(super) mod content;
mod fold;
pub(super) mod ir;
mod live_ranges;
mod missing_pane;
mod radix;
mod registry;
mod render;
mod render_options;
mod tokens;
mod tree;

pub use missing_pane::describe_missing_panes;
pub use radix::Radix;
pub use registry::{View, ViewSet};
pub use render::{build_panes, render_views};
pub use render_options::RenderOptions;
