//! The scanner loop. Each language supplies the function that scans one token.

use super::confusables;
use super::token::{Token, TokenClass};
use crate::compiler::source::Source;

/// A token's class, its kind and its length in bytes.
pub type Lexeme = (TokenClass, &'static str, usize);

/// Returns all tokens, including comments and invalid ones. `scan_lexeme` receives the remaining text and its
/// first character.
pub fn scan_tokens(
    source: &Source,
    scan_lexeme: impl Fn(&str, char) -> Lexeme,
) -> impl Iterator<Item = Token> {
    let mut rest = source.text.as_str();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(confusables::is_space);
        let start = source.text.len() - rest.len();
        let (class, kind, length) = scan_lexeme(rest, rest.chars().next()?);
        rest = &rest[length..];
        Some(Token { class, kind, span: source.create_span(start..start + length) })
    })
}

pub fn make_invalid_lexeme(length: usize) -> Lexeme {
    (TokenClass::Invalid, "invalid", length)
}

pub fn scan_line_comment(text: &str) -> Lexeme {
    (TokenClass::Comment, "comment", text.find(['\n', '\r']).unwrap_or(text.len()))
}
