//! Source texts, spans within them, and the diagnostics that refer to those spans.

mod diagnostic;
mod glossary;
mod sanitize;
mod span;
mod suggestions;
mod term;
mod text;

pub use diagnostic::{Diagnostic, Stage};
pub use glossary::Glossary;
pub use sanitize::sanitize_text;
pub use span::{Origin, Span};
pub use suggestions::{find_by_name, find_closest_name};
pub use term::Term;
pub use text::{MAX_SOURCE_BYTES, Source, SourceId, Sources};
