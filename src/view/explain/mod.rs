//! The output of `:explain`: annotated assembly, and definitions of terms.

mod definitions;
mod listing;
mod terms;

pub use definitions::{TermDefinition, render_definitions};
pub use listing::{create_explainer, describe_line, render_annotated_listing};
pub use terms::{define_textbook_term, find_term_containing, list_textbook_terms, suggest_textbook_term};
