//! Syntax highlighting for the prompt and its input. It preserves the display width of both.

use super::command_syntax::{is_command, split_command};
use super::input_splitter;
use crate::compiler::frontend::{Language, Token, TokenClass};
use crate::view::{AnsiRenderer, Text, TextStyle};

pub fn format_prompt(language: Language) -> String {
    format!("{}> ", language.get_name())
}

/// Formats `input` as a transcript shows it: after the prompt, with `...>` before each continuation line.
pub fn format_echo(language: Language, renderer: &AnsiRenderer, input: &str) -> String {
    let prompt = renderer.render_text(&Text::from_styled(&format_prompt(language), TextStyle::Title));
    let continuation_prompt = renderer.render_text(&Text::from_styled(
        &format!("{:>1$}> ", "...", language.get_name().len()),
        TextStyle::Dim,
    ));
    format!(
        "{prompt}{}\n",
        highlight_code(language, renderer, input, None).replace('\n', &format!("\n{continuation_prompt}"))
    )
}

/// Returns `text` with ANSI colors, marking the bracket at the byte offset `cursor` and its matching bracket.
pub fn highlight_code(
    language: Language,
    renderer: &AnsiRenderer,
    text: &str,
    cursor: Option<usize>,
) -> String {
    let mut output = String::new();
    if is_command(text) && !text.contains('\n') {
        let end = text.len() - split_command(text).1.len();
        append_styled(&mut output, renderer, &text[..end], TextStyle::Token(TokenClass::Keyword));
        append_styled(&mut output, renderer, &text[end..], TextStyle::Plain);
        return output;
    }
    let tokens = input_splitter::tokenize_text(language, text);
    let pair = cursor.and_then(|cursor| find_bracket_pair(&tokens, cursor));
    let mut offset = 0;
    for (index, token) in tokens.iter().enumerate() {
        let range = token.span.to_range();
        let is_marked = pair.is_some_and(|pair| pair.contains(&index));
        let style = if is_marked {
            TextStyle::MatchingBracket
        } else {
            TextStyle::from_token(token.class, &text[range.clone()])
        };
        append_styled(&mut output, renderer, &text[offset..range.start], TextStyle::Plain);
        offset = range.end;
        append_styled(&mut output, renderer, &text[range], style);
    }
    append_styled(&mut output, renderer, &text[offset..], TextStyle::Plain);
    output
}

/// Appends `text` in the style of `role`. Newlines and tabs are preserved, because the line editor computes the cursor
/// position from them.
fn append_styled(output: &mut String, renderer: &AnsiRenderer, text: &str, style: TextStyle) {
    for segment in text.split_inclusive(['\n', '\t']) {
        let content = segment.trim_end_matches(['\n', '\t']);
        output.push_str(&renderer.render_text(&Text::from_styled(content, style)));
        output.push_str(&segment[content.len()..]);
    }
}

/// Returns the token indices of the innermost bracket pair that has a bracket adjacent to the byte offset `cursor`.
fn find_bracket_pair(tokens: &[Token], cursor: usize) -> Option<[usize; 2]> {
    let is_at_cursor =
        |index: usize| (tokens[index].span.start..=tokens[index].span.end).contains(&(cursor as u32));
    let mut open_indices = Vec::new();
    let mut pairs = tokens.iter().enumerate().filter_map(|(index, token)| match token.class {
        TokenClass::Open => {
            open_indices.push(index);
            None
        }
        TokenClass::Close => Some([open_indices.pop()?, index]),
        _ => None,
    });
    pairs.find(|pair| pair.iter().copied().any(is_at_cursor))
}
