//! Tokens, in a form that is the same for every language.

use crate::compiler::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub class: TokenClass,
    /// The name of the token type in the language's own course, which the tokens view shows.
    pub kind: &'static str,
    pub span: Span,
}

/// The language-independent category of a token, for syntax highlighting and bracket matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenClass {
    Keyword,
    Name,
    Literal,
    Operator,
    Open,
    Close,
    Punctuation,
    Comment,
    Invalid,
}
