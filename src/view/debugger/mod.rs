//! Renders a recorded run as a table, and the full screens of `:step` and `:explore`.

mod explorer_screen;
mod inspector;
mod pane_cache;
mod screen;
mod scroll_panel;
mod source_panel;
mod state_panes;
mod state_values;
mod stepper_screen;
mod trace_table;

pub use explorer_screen::ExplorerCursor;
pub use inspector::{NameCache, TraceInspector};
pub use pane_cache::PaneCache;
pub use screen::DebuggerScreen;
pub use state_values::{NamedValue, StackWindow};
