//! Unicode confusables: characters that resemble ASCII, common in code pasted from slides or web pages.

use crate::compiler::source::{Diagnostic, Span, Stage};

/// Whether `character` is white space, including the no-break and zero-width spaces.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Replaces each no-break space in `text` with an ASCII space.
pub fn normalize_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
}

/// Returns a help message if `text` contains a typographic dash or quotation mark.
pub fn suggest_ascii_replacement(text: &str) -> Option<String> {
    let is_dash_or_quote = |ascii: &&str| matches!(*ascii, "-" | "\"" | "'");
    text.chars().find_map(|character| {
        let ascii = get_ascii_equivalent(character).filter(is_dash_or_quote)?;
        Some(format!("`{character}` is a typographer's character; type `{ascii}` instead"))
    })
}

/// Returns the ASCII text that the typographic `character` resembles.
pub fn get_ascii_equivalent(character: char) -> Option<&'static str> {
    Some(match character {
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '―' | '－' => "-",
        '“' | '”' | '„' => "\"",
        '‘' | '’' | '′' => "'",
        '×' | '∗' | '·' => "*",
        '÷' | '∕' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '⇒' => "=>",
        '…' => "...",
        '（' => "(",
        '）' => ")",
        '；' => ";",
        '，' => ",",
        _ => return None,
    })
}

pub fn report_unexpected_character(character: char, span: Span) -> Diagnostic {
    let escaped = character.escape_debug().to_string();
    let escaped = if character.is_ascii_graphic() { character.to_string() } else { escaped };
    let error = Diagnostic::new(Stage::Lexer, span, format!("unexpected character `{escaped}`"));
    match get_ascii_equivalent(character) {
        Some(ascii) => error.with_help(format!("this is a typographer's character; type `{ascii}` instead")),
        None if character == char::REPLACEMENT_CHARACTER => error.with_help("save the file as UTF-8"),
        None => error,
    }
}
