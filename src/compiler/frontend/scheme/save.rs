//! Writes a Scheme session as a program.

use super::reader;
use crate::compiler::frontend::common::program_writer::{
    Fragment, ProgramWriter, Redefinitions, SessionInput, TokenRewriter,
};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::source::Source;
use std::ops::Range;

pub const PROGRAM_WRITER: ProgramWriter = ProgramWriter { list_hazards, ..ProgramWriter::new(write_input) };

const DATUM_PREFIXES: [&str; 4] = ["'", "`", ",", ",@"];

fn write_input(input: &SessionInput, _: &mut Redefinitions) -> Result<Fragment, String> {
    let mut rewriter = create_rewriter(input.source);
    // If the session redefines `write` or `newline`, the original is taken from an immutable environment.
    let [write, newline] = ["write", "newline"].map(|name| {
        match input.final_environments.iter().any(|environment| environment.has_variable(name)) {
            true => format!("(eval '{name} (scheme-report-environment 5))"),
            false => name.into(),
        }
    });
    let last_form = list_forms(&rewriter, 0..rewriter.tokens.len()).pop();
    let Some(mut form) = last_form.filter(|_| input.value_format.is_some()) else {
        if input.has_unterminated_line {
            rewriter.append_text(&format!(" ({newline})"));
        }
        return Ok(rewriter.into_fragment());
    };
    // A top-level `begin` may contain definitions, which are invalid as operands, so only its last form is wrapped.
    while form.len() > 3
        && rewriter.words[form.start + 1] == "begin"
        && matches!(rewriter.words[form.start].as_str(), "(" | "[")
        && let Some(last) = list_forms(&rewriter, form.start + 2..form.end - 1).pop()
    {
        form = last;
    }
    let (prefix, suffix) = match input.has_unterminated_line {
        true => ("(let ((value ".into(), format!(")) ({newline}) ({write} value) ({newline}))")),
        false => (format!("({write} "), format!(") ({newline})")),
    };
    // A macro may also expand to definitions. In that case `eval` evaluates the form at the top level.
    let start = rewriter.tokens[form.start].span.to_range().start;
    let end = rewriter.tokens[form.end - 1].span.to_range().end;
    let text = &input.source.text;
    let as_operand = format!("{}(if #t {}){}", &text[..start], &text[start..end], &text[end..]);
    let (eval_prefix, eval_suffix) = match (input.is_valid_input)(as_operand) {
        true => ("", ""),
        false => ("(eval '", " (interaction-environment))"),
    };
    rewriter.wrap_tokens(form, &(prefix + eval_prefix), &(eval_suffix.to_owned() + &suffix));
    Ok(rewriter.into_fragment())
}

fn list_hazards(program: &str, notes: &[String]) -> Vec<&'static str> {
    let hazards = [
        // The only note that this front end emits is for a redefined primitive.
        (!notes.is_empty(), "a redefined primitive also reaches the earlier inputs of a program"),
        (
            program.contains("call/cc") || program.contains("call-with-current-continuation"),
            "a continuation ends with its input at the prompt, but includes the rest of a program",
        ),
    ];
    hazards.into_iter().filter_map(|(applies, hazard)| applies.then_some(hazard)).collect()
}

/// Returns a rewriter for the tokens of `source`, without those of each datum that `#;` comments out.
pub fn create_rewriter(source: &Source) -> TokenRewriter<'_> {
    let (mut skip_count, mut depth) = (0, 0);
    let is_retained = |token: &Token| {
        let text = source.get_text(token.span);
        if text == "#;" && depth == 0 {
            skip_count += 1;
        } else if skip_count == 0 {
            return true;
        } else if token.class != TokenClass::Comment && !DATUM_PREFIXES.contains(&text) {
            depth += i32::from(token.class == TokenClass::Open) - i32::from(token.class == TokenClass::Close);
            skip_count -= usize::from(depth == 0);
        }
        false
    };
    TokenRewriter::new(source, reader::scan_tokens(source).filter(is_retained))
}

/// Splits the tokens at `indices` into forms, and returns the index range of each.
pub fn list_forms(rewriter: &TokenRewriter, indices: Range<usize>) -> Vec<Range<usize>> {
    let is_prefix = |index: usize| DATUM_PREFIXES.contains(&rewriter.words[index].as_str());
    let ends = rewriter.list_top_level_tokens(indices.clone()).into_iter().filter(|&index| !is_prefix(index));
    ends.scan(indices.start, |start, last| Some(std::mem::replace(start, last + 1)..last + 1)).collect()
}
