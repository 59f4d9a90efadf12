//! The invariants of every artifact that is produced from a text.

use cutaway::compiler::pipeline::Compilation;
use cutaway::compiler::source::{Sources, Span};
use cutaway::view::{AnsiRenderer, Text};

pub fn check_span(span: Span, sources: &Sources) {
    let text = sources.get(span.source).and_then(|source| source.text.get(span.to_range()));
    assert!(text.is_some(), "{span:?} is not a valid range of a source");
}

pub fn check_spans(compilation: &Compilation, sources: &Sources) {
    let tokens = compilation.frontend.tokens.iter().map(|token| token.span);
    assert!(tokens.clone().is_sorted_by(|left, right| left.end <= right.start), "tokens overlap");
    let nodes = compilation.frontend.ast.iter().map(|node| node.span);
    let lines =
        compilation.get_listing().into_iter().flat_map(|listing| &listing.lines).map(|line| line.origin.span);
    let error = compilation.error.as_ref().and_then(|error| error.span);
    tokens.chain(nodes).chain(lines).chain(error).for_each(|span| check_span(span, sources));
}

pub fn check_rows(rows: &[Text], renderer: &AnsiRenderer) {
    for row in rows.iter().map(|row| renderer.render_text(row)) {
        assert!(!row.contains(['\n', '\t']), "a row is not one line of known width: {row:?}");
        check_control_characters(&row, renderer);
    }
}

/// Asserts that `text` has no control character except line feeds, tabs and the renderer's own color sequences.
pub fn check_control_characters(text: &str, renderer: &AnsiRenderer) {
    let mut rest = text;
    while let Some(start) =
        rest.find(|character: char| character.is_control() && !matches!(character, '\n' | '\t'))
    {
        let sequence = rest[start..].strip_prefix("\x1b[").filter(|_| renderer.use_color);
        let after = sequence.and_then(|sequence| {
            sequence
                .trim_start_matches(|character: char| character.is_ascii_digit() || character == ';')
                .strip_prefix('m')
        });
        rest = after.unwrap_or_else(|| panic!("a control character reaches the terminal: {text:?}"));
    }
}

/// Asserts that `html` has no injected script. `empty_page` is a page without any user text.
pub fn check_page(html: &str, empty_page: &str) {
    let count_scripts = |html: &str| html.matches("<script").count();
    assert_eq!(count_scripts(html), count_scripts(empty_page), "the page has an injected script");
}
