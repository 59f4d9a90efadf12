//! Classifies the statements of a handwritten program by their syntax.

use super::intel::is_size_keyword;
use super::lexer::{Statement, StatementKind};
use crate::compiler::source::{Source, Span};
use rustc_hash::FxHashSet;

/// Operand keywords that, like the size keywords, are lexed as symbols.
const MODIFIERS: [&str; 3] = ["ptr", "offset", "short"];
const DATA_DIRECTIVES: [&str; 15] = [
    ".byte", ".word", ".short", ".long", ".int", ".quad", ".float", ".double", ".ascii", ".asciz", ".string",
    ".zero", ".space", ".skip", ".fill",
];

pub struct ClassifiedStatement {
    pub span: Span,
    pub role: StatementRole,
    /// Whether the statement is an instruction or immediately precedes one.
    pub is_in_code: bool,
    /// Whether the statement is a directive that emits data.
    pub is_data: bool,
    /// The label that an instruction references, with any offset or suffix: `table+8`.
    pub target: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementRole {
    /// A label that is called, exported or has its address taken.
    Function,
    Label,
    Directive,
    /// An alignment directive, which may insert `nop`s between instructions.
    Padding,
    Instruction,
}

pub fn classify_statements(source: &Source, statements: &[Statement]) -> Vec<ClassifiedStatement> {
    let uses = statements.iter().filter(|statement| !statement.is_jump()).flat_map(Statement::iter_symbols);
    let entry_labels: FxHashSet<&str> =
        uses.map(|name| source.get_text(name)).chain(["main", "entry"]).collect();
    let mut is_before_code = false;
    let classify_statement = |statement: &Statement| {
        let name = statement.name;
        let role = match statement.kind {
            StatementKind::Instruction => StatementRole::Instruction,
            StatementKind::Label
                if is_before_code && entry_labels.contains(name) && !name.starts_with('.') =>
            {
                StatementRole::Function
            }
            StatementKind::Label => StatementRole::Label,
            _ if statement.is_one_of(StatementKind::Directive, &[".align", ".balign", ".p2align"]) => {
                StatementRole::Padding
            }
            StatementKind::Directive => StatementRole::Directive,
        };
        let is_debug_info = name.starts_with(".cfi") || name == ".loc";
        if matches!(role, StatementRole::Instruction | StatementRole::Directive) && !is_debug_info {
            is_before_code = role == StatementRole::Instruction;
        }
        ClassifiedStatement {
            span: statement.span,
            role,
            is_in_code: is_before_code,
            is_data: statement.is_one_of(StatementKind::Directive, &DATA_DIRECTIVES),
            target: find_target(source, statement),
        }
    };
    let mut classified: Vec<ClassifiedStatement> = statements.iter().rev().map(classify_statement).collect();
    classified.reverse();
    classified
}

fn find_target(source: &Source, statement: &Statement) -> Option<Span> {
    let is_name = |&span: &Span| {
        let word = source.get_text(span);
        !is_size_keyword(word) && !MODIFIERS.iter().any(|modifier| word.eq_ignore_ascii_case(modifier))
    };
    // A reference to a numeric label, as in `jmp 1b`, is lexed as a number.
    let first =
        statement.iter_symbols().find(is_name).or(statement.operands.last().map(|token| token.span))?;
    let rest = source.get_text(first.extend_to(statement.span));
    let length = rest.find(['(', '[', ']', ',']).unwrap_or(rest.len());
    Some(Span { end: first.start + length as u32, ..first })
}
