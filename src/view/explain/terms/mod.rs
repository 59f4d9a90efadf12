//! The textbook terms that `:explain` defines, each in one sentence and an example.
//!
//! Students copy these definitions, so each must be true of compilers in general, unless it names cutaway.

mod analysis;
mod frontend;
mod lookup;
mod optimization;
mod pass_examples;
mod runtime;

pub use lookup::{define_textbook_term, find_term_containing, list_textbook_terms, suggest_textbook_term};
