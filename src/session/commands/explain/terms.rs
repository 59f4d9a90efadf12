//! Splits the argument of `:explain` into terms, and collects each one's definitions from the stages that print it.

use crate::compiler::ir;
use crate::compiler::isa::explain::{self as assembly, split_outside_brackets};
use crate::compiler::opt::PASSES;
use crate::compiler::source::Glossary;
use crate::view::explain::{TermDefinition, list_textbook_terms};
use std::sync::LazyLock;

/// The terms that appear in the stepper's panes.
#[rustfmt::skip]
const STEPPER_TERMS: Glossary = Glossary(&[
    ("top", "In the stepper, the stack address at which the run began. `top-40` is 40 bytes below it."),
    ("depth", "In the stepper, the number of calls in progress."),
    ("padding", "A stack slot that holds nothing, and keeps the stack pointer a multiple of 16."),
    ("unwritten", "In the stepper, a stack slot that this call has allocated but not yet stored to. It holds whatever earlier code left there."),
    ("context", "The structure through which Scheme code reaches the runtime: it holds the heap limit, the nursery's bounds and any arguments after the sixth."),
    ("free", "In the stepper, marks Scheme's allocation pointer: the address of the next free byte of the heap."),
]);

/// Returns the words that completion offers. A title of several words is hyphenated, so that it completes as one.
pub fn list_terms() -> Vec<&'static str> {
    static TITLES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let titles = list_textbook_terms().into_iter().flat_map(|(_, titles)| titles);
        titles.map(|title| title.replace(' ', "-")).collect()
    });
    let mut words: Vec<&str> = list_printed_terms().chain(TITLES.iter().map(String::as_str)).collect();
    words.extend(
        PASSES.iter().map(|pass| pass.name).filter(|name| !name.contains(' ')).chain(["all", "terms"]),
    );
    words.sort_unstable();
    words.dedup();
    words
}

/// Yields the defined words of assembly, of IR and of the stepper's panes.
pub fn list_printed_terms() -> impl Iterator<Item = &'static str> {
    assembly::list_terms().chain(ir::explain::list_terms()).chain(STEPPER_TERMS.list_terms())
}

/// An entry for each meaning of each term in `text`, which may be one word, an operand or a whole line.
pub fn find_entries(text: &str) -> Vec<TermDefinition> {
    let code = [" # ", " ; "]
        .into_iter()
        .fold(text, |code, marker| code.split_once(marker).map_or(code, |(code, _)| code));
    let mut entries: Vec<TermDefinition> = Vec::new();
    for part in split_outside_brackets(code, |character| character.is_whitespace() || character == ',') {
        for entry in explain_word_or_operand(part) {
            if entries.iter().all(|(_, definition)| *definition != entry.1) {
                entries.push(entry);
            }
        }
    }
    entries
}

/// Returns the entries for `part`, a word or an operand, followed by those for the terms inside it.
fn explain_word_or_operand(part: &str) -> Vec<TermDefinition> {
    let create_entries = |term: &str, definitions: Vec<String>| -> Vec<TermDefinition> {
        definitions.into_iter().map(|definition| (term.to_string(), definition)).collect()
    };
    if let Some(label) = part.strip_suffix(':').filter(|label| !label.is_empty()) {
        return create_entries(part, [assembly::define_term(label), assembly::define_term("label")].concat());
    }
    // In `Call(+, [x1, add], x2)`, no word is a mnemonic.
    if part.split_once('(').is_some_and(|(name, _)| ir::explain::define_term(name).is_some())
        && !part.contains("(%")
    {
        let terms = part.split(['(', ')', '[', ']', ',', ' ']).map(|term| term.trim_end_matches(':'));
        return terms
            .flat_map(|term| create_entries(term, Vec::from_iter(ir::explain::define_term(term))))
            .collect();
    }
    let mut entries = create_entries(part, define_in_any_case(part));
    let is_compound = part.contains(['(', '[', '@']);
    if is_compound || entries.is_empty() {
        // The entry for the addressing mode already explains its registers and numbers.
        let has_definition = !entries.is_empty();
        let is_symbol = |term: &&str| term.contains(['.', '@', '_']) || matches!(*term, "cells" | "wrt");
        let separated = part.replace('@', " @");
        let terms = separated.split(['(', ')', '[', ']', '<', '>', ',', ' ', '+', '-', '*', '&', ':']);
        for term in terms.filter(|term| !has_definition || is_symbol(term)) {
            // The infix notation writes a field as `x1.car`, and a variable's second definition as `x1.2`.
            let fields = term.split('.').filter(|_| !term.starts_with('.') && define_term(term).is_empty());
            entries.extend(create_entries(term, define_term(term)));
            entries
                .extend(fields.flat_map(|field| {
                    create_entries(field, Vec::from_iter(ir::explain::define_term(field)))
                }));
        }
    }
    entries
}

/// Case is significant only where it distinguishes two terms: `call` is a mnemonic, and `Call` is IR.
fn define_in_any_case(term: &str) -> Vec<String> {
    let listed_spelling =
        || list_printed_terms().find(|name| name.eq_ignore_ascii_case(term)).map(String::from);
    let spellings = [term.to_string(), term.to_lowercase()]
        .into_iter()
        .chain(std::iter::once_with(listed_spelling).flatten());
    spellings
        .map(|spelling| define_term(&spelling))
        .find(|definitions| !definitions.is_empty())
        .unwrap_or_default()
}

fn define_term(term: &str) -> Vec<String> {
    let others = [ir::explain::define_term(term), STEPPER_TERMS.find_definition(term).map(String::from)];
    assembly::define_term(term).into_iter().chain(others.into_iter().flatten()).collect()
}
