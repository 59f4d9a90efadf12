//! The token rules that mini, toy and bob share, and the diagnostics for invalid tokens.

use crate::compiler::frontend::common::confusables;
use crate::compiler::frontend::common::scanner::{self, Lexeme, make_invalid_lexeme};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};

/// An operator that only other languages have, and an example of its equivalent in this one.
pub type ForeignOperator = (&'static str, &'static str);

/// The lexical grammar of one language.
pub struct Lexicon {
    /// Scans one token, given the remaining text and its first character.
    pub scan_lexeme: fn(&str, char) -> Lexeme,
    pub explain_invalid_token: fn(&str, Span) -> Diagnostic,
}

impl Lexicon {
    /// Returns all tokens of `source`, including comments and invalid ones.
    pub fn scan_tokens(&self, source: &Source) -> impl Iterator<Item = Token> {
        scanner::scan_tokens(source, self.scan_lexeme)
    }

    /// Appends the tokens of `source` to `tokens`, skipping comments. Fails at the first invalid token.
    pub fn tokenize_source<'t>(
        &self,
        source: &Source,
        tokens: &'t mut Vec<Token>,
    ) -> Result<&'t [Token], Diagnostic> {
        for token in self.scan_tokens(source) {
            match token.class {
                TokenClass::Comment => {}
                TokenClass::Invalid => {
                    return Err((self.explain_invalid_token)(source.get_text(token.span), token.span));
                }
                _ => tokens.push(token),
            }
        }
        Ok(tokens)
    }
}

pub fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Scans a number, a keyword or an identifier.
pub fn scan_word(text: &str, keywords: &[&str]) -> Lexeme {
    let length = text.find(|character| !is_word_character(character)).unwrap_or(text.len());
    let (class, kind) = match &text[..length] {
        word if word.bytes().all(|byte| byte.is_ascii_digit()) => (TokenClass::Literal, "int"),
        word if word.as_bytes()[0].is_ascii_digit() => return make_invalid_lexeme(length),
        "true" | "false" => (TokenClass::Literal, "bool"),
        "and" | "or" | "not" => (TokenClass::Keyword, "op"),
        word if keywords.contains(&word) => (TokenClass::Keyword, "key"),
        _ => (TokenClass::Name, "name"),
    };
    (class, kind, length)
}

/// Scans the longest matching operator (maximal munch), so that `<=` is not split into `<` and `=`.
pub fn scan_operator(text: &str, first: char, operators: &[&str], foreign: &[ForeignOperator]) -> Lexeme {
    let match_length = |operator: &str| if text.starts_with(operator) { operator.len() } else { 0 };
    let longest_match = operators.iter().map(|operator| match_length(operator)).max().unwrap_or(0);
    match foreign.iter().map(|(operator, _)| match_length(operator)).find(|&length| length > longest_match) {
        Some(length) => make_invalid_lexeme(length),
        None if longest_match > 0 => (TokenClass::Operator, "op", longest_match),
        None => make_invalid_lexeme(first.len_utf8()),
    }
}

/// Returns the diagnostic for `text`, an invalid token of `language`.
pub fn explain_invalid_text(
    language: &str,
    foreign: &[ForeignOperator],
    text: &str,
    span: Span,
) -> Diagnostic {
    let report_error = |message: String| Diagnostic::new(Stage::Lexer, span, message);
    if let Some((_, equivalent)) = foreign.iter().find(|(operator, _)| *operator == text) {
        return report_error(format!("{language} has no `{text}`"))
            .with_help(format!("write it like `{equivalent}`"));
    }
    match text.chars().next().expect("a token is never empty") {
        '0'..='9' => report_error("this is neither a number nor a name".into())
            .with_help("a number is decimal digits alone, and a name can't start with one"),
        '.' => confusables::report_unexpected_character('.', span)
            .with_help(format!("{language}'s numbers are whole numbers")),
        '"' | '\'' => report_error(format!("{language} has no strings or characters")),
        other if other.is_alphabetic() => confusables::report_unexpected_character(other, span)
            .with_help("a name is made of ASCII letters, digits and `_`"),
        other => confusables::report_unexpected_character(other, span),
    }
}
