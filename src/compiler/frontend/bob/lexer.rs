//! The lexer for bob.

use crate::compiler::frontend::common::infix::lexer::*;
use crate::compiler::frontend::common::scanner::{Lexeme, scan_line_comment};
use crate::compiler::frontend::common::token::TokenClass;
use crate::compiler::source::{Diagnostic, Span};

pub const KEYWORDS: [&str; 12] =
    ["var", "print", "printchar", "if", "else", "while", "end", "and", "or", "not", "true", "false"];

const OPERATORS: [&str; 17] =
    ["==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "=", "+=", "-=", "*=", "/=", "%="];

const FOREIGN_OPERATORS: [ForeignOperator; 4] =
    [("&&", "a and b"), ("||", "a or b"), ("!", "not a"), ("//", "# a comment")];

pub const LEXICON: Lexicon = Lexicon { scan_lexeme, explain_invalid_token };

fn scan_lexeme(text: &str, first: char) -> Lexeme {
    match first {
        '#' => scan_line_comment(text),
        '(' => (TokenClass::Open, "punct", 1),
        ')' => (TokenClass::Close, "punct", 1),
        _ if is_word_character(first) => {
            let (class, kind, length) = scan_word(text, &KEYWORDS);
            // These keywords delimit blocks, so the REPL counts them as brackets.
            match &text[..length] {
                "if" | "while" => (TokenClass::Open, kind, length),
                "end" => (TokenClass::Close, kind, length),
                _ => (class, kind, length),
            }
        }
        _ => scan_operator(text, first, &OPERATORS, &FOREIGN_OPERATORS),
    }
}

fn explain_invalid_token(text: &str, span: Span) -> Diagnostic {
    let error = explain_invalid_text("bob", &FOREIGN_OPERATORS, text, span);
    match text {
        ";" => error.with_help("a statement ends with its line"),
        "{" | "}" | ":" => error.with_help("a block starts on the next line, and runs to `end`"),
        "\"" | "'" => error.with_help("`printchar 65` prints an A"),
        _ => error,
    }
}
