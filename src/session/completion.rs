//! Tab completion of commands, their arguments, paths and defined names.

use super::command_syntax::{is_command, split_command};
use super::commands::ArgumentKind;
use super::{Prompt, commands};
use crate::compiler::opt::{PASSES, PassInfo, normalize_pass_name};
use rustyline::completion::{FilenameCompleter, Pair};

const INDENTATION: &str = "    ";

/// Returns the byte offset of the last word of `before_cursor`, and the candidates that can replace it.
pub fn complete_word(prompt: &Prompt, before_cursor: &str) -> (usize, Vec<Pair>) {
    let line = before_cursor.rsplit('\n').next().unwrap_or_default();
    if line.trim().is_empty() {
        return (before_cursor.len(), vec![create_candidate(INDENTATION)]);
    }
    let argument = match is_command(line).then(|| split_command(line)) {
        None => ArgumentKind::Code,
        Some((_, "")) => ArgumentKind::Words(commands::list_command_names),
        Some((name, _)) => {
            commands::find_command(name).map_or(ArgumentKind::None, |command| command.argument)
        }
    };
    match argument {
        ArgumentKind::None => (before_cursor.len(), Vec::new()),
        ArgumentKind::Words(words) => filter_candidates(words(), before_cursor, |character| {
            character.is_alphanumeric() || matches!(character, '_' | '-')
        }),
        ArgumentKind::Passes => complete_pass_name(before_cursor, split_command(line).1),
        ArgumentKind::Path => {
            FilenameCompleter::new().complete_path(before_cursor, before_cursor.len()).unwrap_or_default()
        }
        ArgumentKind::Code => {
            let definitions = prompt.environment.list_definitions();
            let mut words: Vec<&str> = prompt.language.list_reserved_words();
            words.extend(definitions.iter().map(|definition| definition.name.as_str()));
            filter_candidates(words, before_cursor, |character| prompt.language.is_name_character(character))
        }
    }
}

fn filter_candidates(
    mut words: Vec<&str>,
    before_cursor: &str,
    is_word_character: impl Fn(char) -> bool,
) -> (usize, Vec<Pair>) {
    let start = before_cursor.trim_end_matches(is_word_character).len();
    words.retain(|word| word.starts_with(&before_cursor[start..]));
    words.sort_unstable();
    words.dedup();
    (start, words.into_iter().map(create_candidate).collect())
}

/// Completes the longest run of final words of `argument` that starts a pass's name. Titles and aliases are offered
/// only if no keyword or short name matches, so that a short name completes in few keys.
fn complete_pass_name(before_cursor: &str, argument: &str) -> (usize, Vec<Pair>) {
    let argument_start = before_cursor.len() - argument.len();
    let item_start = before_cursor.rfind(',').map_or(0, |comma| comma + 1).max(argument_start);
    let word_starts = (item_start..=before_cursor.len()).filter(|&start| {
        before_cursor
            .split_at_checked(start)
            .is_some_and(|(before, rest)| before.ends_with([' ', ',']) && !rest.starts_with(' '))
    });
    let short_names: Vec<&str> =
        ["list", "on", "off"].into_iter().chain(PASSES.iter().map(|pass| pass.name)).collect();
    let all_names: Vec<&str> = PASSES.iter().flat_map(PassInfo::iter_names).collect();
    for start in word_starts {
        let typed = &before_cursor[start..];
        let prefix = normalize_pass_name(typed);
        // A space after a complete name starts the next name.
        if typed.ends_with(' ')
            && short_names.iter().chain(&all_names).any(|name| normalize_pass_name(name) == prefix)
        {
            continue;
        }
        let is_match = |name: &&&str| {
            let ends_word =
                || name.match_indices([' ', '-']).any(|(end, _)| normalize_pass_name(&name[..end]) == prefix);
            normalize_pass_name(name).starts_with(&prefix) && (!typed.ends_with([' ', '-']) || ends_word())
        };
        for names in [&short_names, &all_names] {
            let candidates: Vec<Pair> =
                names.iter().filter(is_match).map(|name| create_candidate(name)).collect();
            if !candidates.is_empty() {
                return (start, candidates);
            }
        }
    }
    (before_cursor.len(), Vec::new())
}

fn create_candidate(word: &str) -> Pair {
    Pair { display: word.into(), replacement: word.into() }
}
