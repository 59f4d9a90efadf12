//! Finds the terms and passes that a query names, ignoring case, spelling variants and plural endings.

use super::pass_examples::PASS_EXAMPLES;
use super::{analysis, frontend, optimization, runtime};
use crate::compiler::isa::explain::TEXTBOOK_TERMS;
use crate::compiler::opt::{PASSES, PassInfo, normalize_pass_name};
use crate::compiler::source::{Term, find_closest_name};

/// A query shorter than this length is a substring of too many names.
const MIN_SUBSTRING_LENGTH: usize = 4;

const TOPICS: [(&str, &[Term]); 5] = [
    ("Phases and the front end", frontend::TERMS),
    ("IR and analysis", analysis::TERMS),
    ("Optimisation and register allocation", optimization::TERMS),
    ("Machine code and linking", TEXTBOOK_TERMS),
    ("The runtime", runtime::TERMS),
];

/// Returns a heading and a definition for each term and pass that `query` names. An abbreviation may name several.
pub fn define_textbook_term(query: &str) -> Vec<(String, String)> {
    let key = normalize_term(query);
    let is_match = |name| is_singular_or_plural(&key, &normalize_term(name));
    let terms = iterate_terms().filter(|term| term.iterate_names().any(is_match));
    let terms = terms
        .map(|term| (term.get_title().into(), format!("{}\nExample: {}", term.definition, term.example)));
    terms.chain(PASSES.iter().filter(|pass| pass.iter_names().any(is_match)).map(define_pass)).collect()
}

fn define_pass(pass: &PassInfo) -> (String, String) {
    let example = PASS_EXAMPLES.iter().find(|(name, _)| *name == pass.name);
    let example = example.map_or(String::new(), |(_, example)| format!("\nExample: {example}"));
    (format!("{} (the pass `{}`)", pass.title, pass.name), format!("{}{example}", pass.description))
}

/// Returns each topic with the titles of its terms, in alphabetical order.
pub fn list_textbook_terms() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut topics =
        Vec::from(TOPICS.map(|(topic, terms)| (topic, Vec::from_iter(terms.iter().map(Term::get_title)))));
    topics.push(("Passes", PASSES.iter().map(|pass| pass.title).collect()));
    for (_, titles) in &mut topics {
        titles.sort_by_key(|title| title.to_lowercase());
    }
    topics
}

/// Returns the name that is within a few edits of `query`.
pub fn suggest_textbook_term(query: &str) -> Option<&'static str> {
    // One edit turns an abbreviation into too many unrelated words.
    let names = iterate_names().filter(|name| name.contains(char::is_lowercase));
    let keys: Vec<(String, &str)> = names.map(|name| (normalize_term(name), name)).collect();
    let closest = find_closest_name(&normalize_term(query), keys.iter().map(|(key, _)| key.as_str()))?;
    keys.iter().find(|(key, _)| key == closest).map(|&(_, name)| name)
}

/// Returns the shortest name that has `query` as a substring.
pub fn find_term_containing(query: &str) -> Option<&'static str> {
    let key = Some(normalize_term(query)).filter(|key| key.len() >= MIN_SUBSTRING_LENGTH)?;
    iterate_names().filter(|name| normalize_term(name).contains(&key)).min_by_key(|name| name.len())
}

fn iterate_terms() -> impl Iterator<Item = &'static Term> {
    TOPICS.into_iter().flat_map(|(_, terms)| terms)
}

fn iterate_names() -> impl Iterator<Item = &'static str> {
    iterate_terms().flat_map(Term::iterate_names).chain(PASSES.iter().flat_map(PassInfo::iter_names))
}

/// Removes case, word separators, apostrophes, and the differences between British and American spelling.
fn normalize_term(name: &str) -> String {
    normalize_pass_name(name).replace(['\'', '’'], "").replace("our", "or").replace("yz", "ys")
}

/// Whether `query` is `singular`, or a regular plural of it.
fn is_singular_or_plural(query: &str, singular: &str) -> bool {
    // Each pair is a singular suffix and the corresponding plural suffix.
    const ENDINGS: [(&str, &str); 7] =
        [("", ""), ("", "s"), ("s", "ses"), ("ch", "ches"), ("y", "ies"), ("sis", "ses"), ("x", "xes")];
    ENDINGS.iter().any(|(singular_ending, plural_ending)| {
        singular
            .strip_suffix(singular_ending)
            .is_some_and(|stem| query.strip_suffix(plural_ending) == Some(stem))
    })
}
