//! Decodes character names and string escape sequences.

use crate::compiler::source::{Diagnostic, Span, Stage};

const CHARACTER_NAMES: [(&str, char); 14] = [
    ("space", ' '),
    ("newline", '\n'),
    ("tab", '\t'),
    ("return", '\r'),
    ("null", '\0'),
    ("alarm", '\x07'),
    ("backspace", '\x08'),
    ("delete", '\x7f'),
    ("escape", '\x1b'),
    ("nul", '\0'),
    ("linefeed", '\n'),
    ("vtab", '\x0b'),
    ("page", '\x0c'),
    ("esc", '\x1b'),
];

/// Parses the character literal whose text after `#\` is `name`.
pub fn parse_character(name: &str, span: Span) -> Result<char, Diagnostic> {
    let find_named = || CHARACTER_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let found = name
        .parse()
        .ok()
        .or_else(|| Some(find_named()?.1))
        .or_else(|| parse_hex_code(name.strip_prefix(['x', 'X'])?));
    found.ok_or_else(|| {
        Diagnostic::new(Stage::Lexer, span, format!("no character is called `{name:.40}`"))
            .with_suggestion(name, CHARACTER_NAMES.map(|(known, _)| known))
    })
}

fn parse_hex_code(digits: &str) -> Option<char> {
    // `from_str_radix` alone would accept a sign.
    char::from_u32(u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?)
}

/// Decodes `token`, a string or a `|symbol|` including its delimiters.
pub fn unescape_token(token: &str, span: Span) -> Result<String, Diagnostic> {
    let mut rest = &token[1..token.len() - 1];
    let mut text = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text.push_str(&plain.replace("\r\n", "\n"));
        let Some((character, after)) = parse_escape(escaped) else {
            let start = span.end - escaped.len() as u32 - 2;
            let end = start + 1 + escaped.chars().next().map_or(0, char::len_utf8) as u32;
            return Err(Diagnostic::new(Stage::Lexer, Span { start, end, ..span }, "this is not an escape")
                .with_help(r#"a backslash starts one of \n \t \r \a \b \" \\ \| or a code such as \x41;"#));
        };
        text.extend(character);
        rest = after;
    }
    Ok(text + &rest.replace("\r\n", "\n"))
}

/// Parses the `text` after a backslash into a character and the remaining text. A line continuation yields no
/// character.
fn parse_escape(text: &str) -> Option<(Option<char>, &str)> {
    let character = match text.chars().next()? {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        same @ ('"' | '\\' | '|') => same,
        'x' | 'X' => {
            let (digits, rest) = text[1..].split_once(';')?;
            return Some((Some(parse_hex_code(digits)?), rest));
        }
        _ => {
            let next_line = text.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
            return Some((None, next_line.trim_start_matches([' ', '\t'])));
        }
    };
    Some((Some(character), &text[1..]))
}
