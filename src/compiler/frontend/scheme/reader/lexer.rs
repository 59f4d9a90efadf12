//! The lexer for Scheme: the tokens of R7RS, plus square brackets.

use super::number;
use crate::compiler::frontend::common::confusables;
use crate::compiler::frontend::common::scanner::{self, Lexeme, make_invalid_lexeme, scan_line_comment};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::source::Source;

/// The token kind of a string, a block comment or a `|symbol|` without its closing delimiter.
pub const UNTERMINATED: &str = "unfinished";

/// Returns all tokens, including comments and invalid ones. Every identifier is a `Name`, since none is
/// reserved.
pub fn scan_tokens(source: &Source) -> impl Iterator<Item = Token> {
    scanner::scan_tokens(source, scan_lexeme)
}

fn scan_lexeme(text: &str, first: char) -> Lexeme {
    match first {
        '(' | '[' => (TokenClass::Open, "open", 1),
        ')' | ']' => (TokenClass::Close, "close", 1),
        ',' if text.starts_with(",@") => (TokenClass::Operator, "quote", 2),
        '\'' | '`' | ',' => (TokenClass::Operator, "quote", 1),
        ';' => scan_line_comment(text),
        '"' => scan_delimited(text, TokenClass::Literal, "string"),
        '|' => scan_delimited(text, TokenClass::Name, "symbol"),
        '#' => scan_hash_syntax(text),
        _ if is_invalid_character(first) => make_invalid_lexeme(first.len_utf8()),
        _ => match scan_word(text) {
            "." => (TokenClass::Punctuation, "dot", 1),
            word if number::parse_number(word).is_some() => (TokenClass::Literal, "number", word.len()),
            word => (TokenClass::Name, "symbol", word.len()),
        },
    }
}

fn scan_hash_syntax(text: &str) -> Lexeme {
    match text.as_bytes()[1..] {
        [b'(', ..] => (TokenClass::Open, "open", 2),
        [b'u' | b'U', b'8', b'(', ..] => (TokenClass::Open, "open", 4),
        [b';', ..] => (TokenClass::Punctuation, "skip", 2),
        [b'|', ..] => scan_block_comment(text),
        // A shebang line, or the `#lang` line that DrRacket writes.
        [b'!', b'/' | b' ', ..] | [b'l', b'a', b'n', b'g', b' ', ..] => scan_line_comment(text),
        [b'\\', _, ..] => {
            let first = text[2..].chars().next().expect("a byte follows");
            let starts_name = first.is_alphabetic() || first.is_ascii_digit();
            let length = if starts_name { scan_word(&text[2..]).len() } else { first.len_utf8() };
            (TokenClass::Literal, "char", 2 + length)
        }
        _ => match scan_word(text) {
            word if ["#t", "#f", "#true", "#false"]
                .iter()
                .any(|boolean| boolean.eq_ignore_ascii_case(word)) =>
            {
                (TokenClass::Literal, "bool", word.len())
            }
            word if number::parse_number(word).is_some() => (TokenClass::Literal, "number", word.len()),
            word => make_invalid_lexeme(word.len()),
        },
    }
}

fn scan_word(text: &str) -> &str {
    let is_delimiter = |next: char| {
        confusables::is_space(next) || "()[]\";'`,|".contains(next) || is_invalid_character(next)
    };
    &text[..text.find(is_delimiter).unwrap_or(text.len())]
}

/// Identifiers may contain any other character, such as `λ` and `≤`, but a confusable of a delimiter is an
/// error.
fn is_invalid_character(character: char) -> bool {
    character.is_control()
        || matches!(character, '{' | '}' | char::REPLACEMENT_CHARACTER)
        || matches!(
            confusables::get_ascii_equivalent(character),
            Some("-" | "\"" | "'" | "(" | ")" | ";" | "," | "...")
        )
}

/// Scans a `#| ... |#` comment, which may be nested.
fn scan_block_comment(text: &str) -> Lexeme {
    let (mut depth, mut offset) = (1, 2);
    while depth > 0 {
        match text.as_bytes()[offset..] {
            [b'#', b'|', ..] => (depth, offset) = (depth + 1, offset + 2),
            [b'|', b'#', ..] => (depth, offset) = (depth - 1, offset + 2),
            [_, ..] => offset += 1,
            [] => return (TokenClass::Comment, UNTERMINATED, offset),
        }
    }
    (TokenClass::Comment, "comment", offset)
}

/// Scans from the delimiter that starts `text` to its next unescaped occurrence.
fn scan_delimited(text: &str, class: TokenClass, kind: &'static str) -> Lexeme {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((offset, byte)) = bytes.next() {
        if byte == text.as_bytes()[0] {
            return (class, kind, offset + 1);
        } else if byte == b'\\' {
            bytes.next();
        }
    }
    (class, UNTERMINATED, text.len())
}
