//! Finds the files that an assembly source includes.

use super::lexer::{self, StatementKind};
use crate::compiler::source::{Source, Span};

/// The files that the assembler will read for `.include` and `.incbin`.
pub fn list_included_paths(source: &Source) -> Vec<String> {
    list_includes(source).into_iter().map(|span| source.get_text(span).trim_matches('"').into()).collect()
}

/// The quoted path of each `.include` and `.incbin`.
pub fn list_includes(source: &Source) -> Vec<Span> {
    let tokens = lexer::scan_tokens(source);
    lexer::parse_statements(source, &tokens)
        .iter()
        .filter(|statement| statement.is_one_of(StatementKind::Directive, &[".include", ".incbin"]))
        .filter_map(|statement| Some(statement.operands.first()?.span))
        .collect()
}
