//! Writes a mini session as a program.

use super::lexer::LEXICON;
use crate::compiler::frontend::common::infix::rewrite_redefinitions;
use crate::compiler::frontend::common::program_writer::{
    Fragment, Redefinitions, SessionInput, TokenRewriter,
};
use crate::compiler::frontend::common::value_format::ValueFormat;

pub fn write_input(input: &SessionInput, redefinitions: &mut Redefinitions) -> Result<Fragment, String> {
    let mut rewriter = TokenRewriter::new(input.source, LEXICON.scan_tokens(input.source));
    let last_item = find_last_item(input, &rewriter)..rewriter.tokens.len();
    let is_function = rewriter.words.get(last_item.start).is_some_and(|word| word == "fun");
    rewrite_redefinitions(input, &mut rewriter, redefinitions);
    match input.value_format {
        Some(ValueFormat::Int) => rewriter.wrap_tokens(last_item, "print_int(", ");"),
        Some(ValueFormat::Bool) => rewriter.wrap_tokens(last_item, "print_bool(", ");"),
        Some(_) => {
            let line = input.source.text.lines().last().unwrap_or_default();
            return Err(format!("only the prompt can print the value of `{line}`"));
        }
        None if is_function || rewriter.words.last().is_some_and(|word| word == ";") => {}
        None => rewriter.append_text(";"),
    }
    Ok(rewriter.into_fragment())
}

/// Returns the index of the first token of the last top-level item. Its span may omit leading parentheses.
fn find_last_item(input: &SessionInput, rewriter: &TokenRewriter) -> usize {
    let depth = u32::from(input.ast.first().is_some_and(|root| root.label == "program"));
    let start = input.ast.iter().rfind(|node| node.depth == depth).map_or(0, |node| node.span.start);
    let first = rewriter.tokens.partition_point(|token| token.span.start < start);
    first - rewriter.words[..first].iter().rev().take_while(|word| *word == "(").count()
}
