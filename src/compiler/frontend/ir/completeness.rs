//! Decides whether an IR input in the REPL is complete. The syntax has no closing delimiter.

use crate::compiler::ir::operation_table::find_operator_by_name;
use crate::compiler::ir::parse::ast::{FunctionAst, StatementForm};
use crate::compiler::ir::parse::{self, IrTokenKind};
use crate::compiler::source::{Diagnostic, Source, Stage};

/// Returns an incomplete-input error unless `source` ends with an empty line, or is a self-contained fragment that
/// ends with a return. While a jump target is undefined, as in the middle of a pasted listing, two empty lines are
/// required.
pub fn check_completeness(source: &Source) -> Result<(), Diagnostic> {
    let lines = || source.text.lines().rev();
    let empty_line_count = lines().take_while(|line| line.trim().is_empty()).count();
    let has_code = || lines().any(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    // Most lines cannot end an input, and reparsing `source` after every line would take quadratic time.
    let may_end = empty_line_count > 0 || lines().next().is_some_and(|last| last.contains("eturn"));
    let is_complete =
        empty_line_count > 1 || !has_code() || may_end && is_closed(source, empty_line_count > 0);
    match is_complete {
        true => Ok(()),
        false => {
            Err(Diagnostic::new(Stage::Parser, None, "an empty line ends this input").with_incomplete_input())
        }
    }
}

fn is_closed(source: &Source, has_empty_line: bool) -> bool {
    let tokens = parse::scan_tokens(source);
    let has_header = || {
        tokens
            .windows(2)
            .any(|pair| pair[0].kind == IrTokenKind::Close && source.get_text(pair[1].span) == ":")
    };
    if !has_empty_line && has_header() {
        return false;
    }
    // A syntax error is reported once the rest of its block has been read, so that the rest does not run alone.
    let Ok(module) = parse::parse_module(source, &tokens) else { return true };
    let is_open = |function: &FunctionAst| {
        function.has_undefined_label() || !has_empty_line && !is_finished_fragment(function)
    };
    !module.functions.iter().any(|function| is_open(function))
}

/// Whether `fragment` ends in a return, and calls no function that a later line might define.
fn is_finished_fragment(fragment: &FunctionAst) -> bool {
    let calls_function = fragment.body.iter().any(|statement| match &statement.form {
        StatementForm::Call(name) | StatementForm::LoadFunction(name) => {
            find_operator_by_name(name.get_callee_name()).is_none()
        }
        _ => false,
    });
    !calls_function && fragment.body.last().is_some_and(|last| matches!(last.form, StatementForm::Return))
}
