//! Finds a pass by any of its names: `hoist`, `loop-invariant code motion` and `LICM` are the same pass.

use super::{PASSES, Pass, PassInfo};
use crate::compiler::source::{find_closest_name, sanitize_text};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Returns the pass whose short name, title or alias equals `name` under [`normalize_pass_name`].
pub fn find_pass(name: &str) -> Option<&'static PassInfo> {
    static PASSES_BY_NAME: LazyLock<FxHashMap<String, &PassInfo>> = LazyLock::new(|| {
        PASSES
            .iter()
            .flat_map(|info| info.iter_names().map(move |name| (normalize_pass_name(name), info)))
            .collect()
    });
    PASSES_BY_NAME.get(&normalize_pass_name(name)).copied()
}

/// Returns the name of a pass that `misspelled` is within a few edits of.
pub fn suggest_pass_name(misspelled: &str) -> Option<&'static str> {
    // One edit turns an abbreviation into too many unrelated words.
    let names = PASSES.iter().flat_map(PassInfo::iter_names);
    find_closest_name(misspelled, names.filter(|name| name.contains(char::is_lowercase)))
}

/// Like [`find_pass`], with an error that suggests the closest name or else lists the short names.
pub fn parse_pass_name(name: &str) -> Result<&'static PassInfo, String> {
    find_pass(name).ok_or_else(|| {
        let advice = match suggest_pass_name(name) {
            Some(closest) => format!("did you mean `{closest}`?"),
            None => {
                format!("choose from: {}", Pass::iter().map(Pass::get_name).collect::<Vec<_>>().join(", "))
            }
        };
        format!("there is no pass `{}`; {advice}", sanitize_text(name))
    })
}

/// Parses the name of a pass that can be switched on or off.
pub fn parse_pass(name: &str) -> Result<Pass, String> {
    parse_pass_name(name)?.to_optimizer_pass()
}

/// Parses pass names that are separated by commas or white space. A name may itself contain spaces, so the longest
/// sequence of words that names a pass is matched first.
pub fn parse_pass_list(list: &str) -> Result<Vec<Pass>, String> {
    let mut passes = Vec::new();
    for item in list.split(',') {
        let words: Vec<&str> = item.split_whitespace().collect();
        let mut remaining = &words[..];
        while !remaining.is_empty() {
            // An unknown name extends to the next known one, so that the error can quote it and suggest a correction.
            let word_count = count_words_of_name(remaining).unwrap_or_else(|| {
                let is_name_start = |&index: &usize| count_words_of_name(&remaining[index..]).is_some();
                (1..remaining.len()).find(is_name_start).unwrap_or(remaining.len())
            });
            let (name, rest) = remaining.split_at(word_count);
            passes.push(parse_pass(&name.join(" "))?);
            remaining = rest;
        }
    }
    Ok(passes)
}

/// Returns the length of the longest prefix of `words` that names a pass.
fn count_words_of_name(words: &[&str]) -> Option<usize> {
    const MAX_WORDS_IN_NAME: usize = 6;
    (1..=words.len().min(MAX_WORDS_IN_NAME)).rfind(|&count| find_pass(&words[..count].concat()).is_some())
}

/// Removes the differences that do not distinguish passes: case, word separators, and `-ize` against `-ise`.
pub fn normalize_pass_name(name: &str) -> String {
    let is_separator = |character: char| character.is_whitespace() || "-_‐‑–".contains(character);
    name.to_lowercase().replace(is_separator, "").replace("iz", "is")
}
