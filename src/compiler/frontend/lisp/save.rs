//! Writes a lisp session as a program: all the definitions, followed by one expression.

use crate::compiler::frontend::common::program_writer::{
    Fragment, ProgramWriter, Redefinitions, SessionInput, concatenate_fragments,
};
use crate::compiler::frontend::scheme::save::{create_rewriter, list_forms};
use std::ops::Range;

pub const PROGRAM_WRITER: ProgramWriter = ProgramWriter { join_fragments, ..ProgramWriter::new(write_input) };

fn write_input(input: &SessionInput, redefinitions: &mut Redefinitions) -> Result<Fragment, String> {
    let mut rewriter = create_rewriter(input.source);
    let is_definition = |form: &Range<usize>| form.len() > 3 && rewriter.words[form.start + 1] == "define";
    let (definitions, expressions): (Vec<_>, Vec<_>) =
        list_forms(&rewriter, 0..rewriter.tokens.len()).into_iter().partition(is_definition);
    for name in definitions.iter().map(|form| &rewriter.words[form.start + 3]) {
        if input.environment_before.has_variable(name) {
            redefinitions.add_version(name.clone());
        }
    }
    rewriter.rename_redefinitions(redefinitions);

    let mut trailing_expressions = Vec::new();
    for form in expressions {
        trailing_expressions.push(rewriter.render_tokens(form.clone()));
        rewriter.words[form].iter_mut().for_each(String::clear);
    }
    if let Some(last) = trailing_expressions.last_mut().filter(|_| input.value_format.is_some()) {
        *last = match input.has_unterminated_line {
            true => format!("(let ((value {last})) (do (newline) (print value) (newline)))"),
            false => format!("(print {last}) (newline)"),
        };
    } else if input.has_unterminated_line {
        trailing_expressions.push("(newline)".into());
    }
    Ok(Fragment { trailing_expressions, ..rewriter.into_fragment() })
}

/// A program prints its value unless it contains `print` or `newline`, so an unreachable `newline` is added to an
/// empty body.
fn join_fragments(fragments: &[Fragment]) -> String {
    let expressions = fragments.iter().flat_map(|fragment| &fragment.trailing_expressions);
    let body: String = expressions.map(|expression| format!("\n  {expression}")).collect();
    let body = if body.is_empty() { "(if false (newline) true)".into() } else { format!("(do{body})") };
    format!("{}{body}\n", concatenate_fragments(fragments))
}
