//! `:explain`: annotates the last input's assembly, or defines a term.

mod terms;

use super::CommandResult;
use crate::compiler::isa;
use crate::compiler::source::find_closest_name;
use crate::session::{Io, Session, SessionError};
use crate::view::explain::{self, TermDefinition};
pub use terms::list_terms;

pub fn show_explanation(session: &mut Session, query: &str) -> CommandResult {
    let width = session.settings.get_width(session.io.get_screen_size());
    if query.is_empty() || query == "all" {
        let input = session.get_last_input()?;
        let compilation = session.compile_to_listing(&input)?;
        if compilation.get_listing().is_none() {
            return Err(SessionError::Command("the last input did not get as far as assembly".into()));
        }
        return session.page_rows(&explain::render_annotated_listing(
            &compilation,
            &session.sources,
            width,
            query == "all",
        ));
    }
    let definitions = if query.eq_ignore_ascii_case("terms") {
        let topics = explain::list_textbook_terms().into_iter();
        topics.map(|(topic, titles)| (topic.into(), titles.join(", "))).collect()
    } else {
        find_definitions(session, query).map_err(SessionError::Command)?
    };
    session.page_rows(&explain::render_definitions(&definitions, width))
}

/// Returns every definition of `query`, or an error message that suggests the nearest term.
fn find_definitions(session: &mut Session, query: &str) -> Result<Vec<TermDefinition>, String> {
    let format_suggestion = |term| format!("there is no explanation of `{query}`; did you mean `{term}`?");
    if let Some(description) = describe_matching_line(session, query) {
        return Ok([vec![(query.into(), description)], terms::find_entries(query)].concat());
    }
    let mut definitions = explain::define_textbook_term(query);
    // The words of a term are not code: `tail call` must not also define the mnemonic `call`, even if it is misspelled.
    let is_phrase = query.contains([' ', '-'])
        && query.starts_with(char::is_alphabetic)
        && query.chars().all(|character| character.is_alphabetic() || " -'".contains(character));
    if is_phrase
        && definitions.is_empty()
        && let Some(term) = explain::suggest_textbook_term(query)
    {
        return Err(format_suggestion(term));
    }
    if definitions.is_empty() || !query.contains([' ', '-', '/', '&']) {
        definitions.extend(terms::find_entries(query));
    }
    if !definitions.is_empty() {
        return Ok(definitions);
    }
    let suggestion = explain::suggest_textbook_term(query)
        .or_else(|| find_closest_name(query, terms::list_printed_terms()))
        .or_else(|| explain::find_term_containing(query));
    Err(suggestion.map_or_else(
        || format!("`{query}` is neither a word of cutaway's assembly or IR, nor one of the terms that `:explain terms` lists"),
        format_suggestion,
    ))
}

/// Describes the instruction `text` and its operands, if it is a line of the last input's assembly.
fn describe_matching_line(session: &mut Session, text: &str) -> Option<String> {
    let input = session.get_last_input().ok()?;
    // A single word is a term and needs no compilation, unless it may be a whole handwritten instruction.
    if !text.contains(' ') && !session.is_showing_handwritten() {
        return None;
    }
    let compilation = session.compile_to_listing(&input).ok()?;
    let listing = compilation.get_listing()?;
    let remove_spaces = |text: &str| text.split_whitespace().collect::<String>();
    let expected = remove_spaces(text);
    let format_line = |line: &isa::AssemblyLine| {
        remove_spaces(&isa::print::format_line(line, listing.syntax, &session.sources))
    };
    let is_match = |line: &isa::AssemblyLine| {
        format_line(line) == expected
            || (line.comment.is_some()
                && format_line(&isa::AssemblyLine { comment: None, ..line.clone() }) == expected)
    };
    explain::create_explainer(&compilation)?
        .describe_line_with_effects(listing.lines.iter().position(is_match)?)
}
