//! Decides whether an assembly input is complete. The syntax has no closing delimiter, so empty lines end it.

use super::lexer::{self, SYNTAX_DIRECTIVES, Statement, StatementKind};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
use rustc_hash::FxHashSet;

/// An input of only instructions is complete. One with a label, a directive or a forward jump continues to an
/// empty line, or to two if it still lacks a label or a return, as in the middle of a pasted file.
pub fn check_is_complete(source: &Source) -> Result<(), Diagnostic> {
    let tokens = lexer::scan_tokens(source);
    let statements = lexer::parse_statements(source, &tokens);
    let labels: FxHashSet<&str> =
        statements.iter().filter(|it| it.kind == StatementKind::Label).map(|it| it.name).collect();
    let has_undefined_label = |statement: &Statement| {
        let is_local = |name: Span| !source.text[name.to_range().end..].starts_with('@');
        statement.iter_symbols().last().is_some_and(|name| {
            is_local(name)
                && !source.get_text(statement.span).contains('@')
                && !labels.contains(source.get_text(name))
        })
    };
    let is_block = statements.iter().any(|statement| match statement.kind {
        StatementKind::Instruction => statement.is_jump() && has_undefined_label(statement),
        _ => !statement.is_one_of(StatementKind::Directive, &SYNTAX_DIRECTIVES),
    });
    let is_function = labels.contains("main") || labels.contains("entry");
    let last = statements.iter().rfind(|statement| statement.kind == StatementKind::Instruction);
    let is_unfinished = last.is_none_or(|last| {
        is_function && !last.is_one_of(StatementKind::Instruction, &["ret", "retq", "jmp"])
    }) || statements
        .iter()
        .any(|it| (it.is_jump() || it.has_rip_operand(source)) && has_undefined_label(it));
    let empty_line_count = source.text.lines().rev().take_while(|line| line.trim().is_empty()).count();
    match is_block && empty_line_count <= usize::from(is_unfinished) {
        true => {
            Err(Diagnostic::new(Stage::Parser, None, "an empty line ends this input").with_incomplete_input())
        }
        false => Ok(()),
    }
}
