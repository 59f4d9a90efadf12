//! Rewrites the redefinitions of a mini or bob session for a saved program, which cannot declare a name twice.

use super::globals::Globals;
use crate::compiler::frontend::common::program_writer::{Redefinitions, SessionInput, TokenRewriter};
use crate::compiler::frontend::common::session_environment::DefinitionKind;

/// A redeclaration of a variable with the same type becomes an assignment. Any other redefinition is renamed.
pub fn rewrite_redefinitions(
    input: &SessionInput,
    rewriter: &mut TokenRewriter,
    redefinitions: &mut Redefinitions,
) {
    let [before, after] = [input.environment_before, input.environment_after]
        .map(|environment| environment.downcast_or_default::<Globals>());
    let find_versions = |name: &String| before.find_definition(name).zip(after.find_definition(name));
    for keyword in rewriter.list_top_level_tokens(0..rewriter.tokens.len()) {
        let words = &mut rewriter.words;
        let is_variable = words[keyword] == "var";
        let name = words.get(keyword + 1).filter(|_| is_variable || words[keyword] == "fun");
        let Some((old, new)) = name.and_then(find_versions) else { continue };
        if is_variable
            && old.type_name == new.type_name
            && matches!(old.kind, DefinitionKind::Variable { .. })
        {
            // Delete `var` and any type annotation.
            let equals = (keyword..words.len()).find(|&index| words[index] == "=").unwrap_or(keyword);
            [keyword].into_iter().chain(keyword + 2..equals).for_each(|index| words[index].clear());
            if equals > keyword + 2 {
                rewriter.wrap_tokens(keyword + 1..keyword + 2, "", " ");
            }
        } else {
            redefinitions.add_version(old.name);
        }
    }
    rewriter.rename_redefinitions(redefinitions);
}
