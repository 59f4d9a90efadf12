//! Arranges panes of text on a screen of a given size. It does not depend on what the panes show.

pub(super) mod arrange;
pub(super) mod edge_routing;
mod pane;
pub(super) mod pane_row;
pub(super) mod viewport;

pub use pane::{Pane, PaneAlignment, PaneLine};
pub use viewport::LayoutMode;
