//! Output that is not laid out in panes: diagnostics, diffs of passes, Scheme values, comparisons and JSON.

mod comparison;
mod diagnostic;
mod heap_diagram;
mod json;
pub(super) mod line_diff;
pub(super) mod pass_diff;
mod value_bits;

pub use comparison::render_comparison;
pub use diagnostic::{render_diagnostic, render_warning};
pub use heap_diagram::render_heap_diagram;
pub use json::render_json;
pub use pass_diff::render_pass_diffs;
pub use value_bits::render_value_bits;
