//! Replaces control characters in users' text, so that printing it cannot send escape sequences to the terminal.

use std::borrow::Cow;

/// Returns `text` with tabs expanded, and a printable replacement for each other control or bidirectional character.
pub fn sanitize_text(text: &str) -> Cow<'_, str> {
    if text.chars().all(|character| find_replacement(character).is_none()) {
        return Cow::Borrowed(text);
    }
    text.replace('\t', "    ")
        .chars()
        .map(|character| find_replacement(character).unwrap_or(character))
        .collect()
}

fn find_replacement(character: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + character as u32),
        '\x7f' => Some('␡'),
        // C1 controls, line and paragraph separators, and bidirectional formatting characters.
        '\u{80}'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{61c}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}
