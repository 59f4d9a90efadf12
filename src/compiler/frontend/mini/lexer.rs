//! The lexer for mini.

use crate::compiler::frontend::common::infix::lexer::*;
use crate::compiler::frontend::common::scanner::{Lexeme, make_invalid_lexeme, scan_line_comment};
use crate::compiler::frontend::common::token::TokenClass;
use crate::compiler::source::{Diagnostic, Span, Stage};

pub const KEYWORDS: [&str; 15] = [
    "var", "if", "then", "else", "while", "do", "and", "or", "not", "true", "false", "fun", "return",
    "break", "continue",
];

const OPERATORS: [&str; 13] = ["==", "!=", "<=", ">=", "=>", "<", ">", "=", "+", "-", "*", "/", "%"];

const FOREIGN_OPERATORS: [ForeignOperator; 8] = [
    ("+=", "x = x + 1"),
    ("-=", "x = x - 1"),
    ("*=", "x = x * 2"),
    ("/=", "x = x / 2"),
    ("%=", "x = x % 2"),
    ("&&", "a and b"),
    ("||", "a or b"),
    ("!", "not a"),
];

pub const LEXICON: Lexicon = Lexicon { scan_lexeme, explain_invalid_token };

fn scan_lexeme(text: &str, first: char) -> Lexeme {
    match first {
        '#' => scan_line_comment(text),
        '/' if text.starts_with("//") => scan_line_comment(text),
        '/' if text.starts_with("/*") => match text[2..].find("*/") {
            Some(end) => (TokenClass::Comment, "comment", end + 4),
            None => make_invalid_lexeme(text.len()),
        },
        '(' | '{' | '[' => (TokenClass::Open, "punct", 1),
        ')' | '}' | ']' => (TokenClass::Close, "punct", 1),
        ',' | ';' | ':' => (TokenClass::Punctuation, "punct", 1),
        _ if is_word_character(first) => scan_word(text, &KEYWORDS),
        _ => scan_operator(text, first, &OPERATORS, &FOREIGN_OPERATORS),
    }
}

fn explain_invalid_token(text: &str, span: Span) -> Diagnostic {
    if !text.starts_with("/*") {
        return explain_invalid_text("mini", &FOREIGN_OPERATORS, text, span);
    }
    let opening = Span { end: span.start + 2, ..span };
    Diagnostic::new(Stage::Lexer, opening, "this comment never ends")
        .with_help("close it with `*/`")
        .with_incomplete_input()
}
