//! Reads IR back from text, in either notation that `print` writes. The two may be mixed, line by line.
//!
//! ```text
//!     text ─ lexer ─▶ tokens ─ helsinki, infix ─▶ ast ─ lower ─▶ Module ─ verify ─▶ Module or Diagnostic
//! ```

pub mod ast;
mod helsinki;
mod infix;
mod lexer;
mod line_cursor;
mod lower;

pub(super) use helsinki::is_instruction_name;
pub use lexer::{IrToken, IrTokenKind, scan_tokens};
pub(super) use lexer::{is_single_name, is_single_symbol};
pub use lower::{LoweredModule, lower_module};

use crate::compiler::source::{Diagnostic, Source, Stage, sanitize_text};
use ast::{Atom, FunctionAst, IrStatement, ModuleAst, StatementForm};
use line_cursor::LineCursor;
use std::rc::Rc;

type ParseResult<T> = Result<T, Diagnostic>;

/// The instruction names of the course notation, and the keywords of the infix one.
pub fn list_keywords() -> impl Iterator<Item = &'static str> {
    helsinki::list_instruction_names().chain(infix::KEYWORDS)
}

/// `module = { statement } { header { statement } }`, with `data` lines anywhere
pub fn parse_module(source: &Source, tokens: &[IrToken]) -> ParseResult<ModuleAst> {
    if let Some(token) = tokens.iter().find(|token| token.kind == IrTokenKind::Invalid) {
        let message = match source.get_text(token.span) {
            text if text.starts_with('"') => "this string has no closing quote".into(),
            character => format!("unexpected character `{}`", sanitize_text(character)),
        };
        return Err(Diagnostic::new(Stage::Lexer, token.span, message));
    }
    let mut functions: Vec<FunctionAst> = Vec::new();
    let mut data = Vec::new();
    let lines = tokens.split(|token| matches!(token.kind, IrTokenKind::Separator | IrTokenKind::Comment));
    // An instruction may follow its label on the same line.
    let lines = lines.flat_map(|line| {
        let has_label = line.get(1).is_some_and(|second| source.get_text(second.span) == ":");
        <[_; 2]>::from(line.split_at(if has_label { 2 } else { 0 }))
    });
    for line in lines.filter(|line| !line.is_empty()) {
        let cursor = &mut LineCursor::new(source, line);
        let span = cursor.get_line_span();
        if cursor.peek_text(1) == "(" && cursor.peek_text(line.len() - 1) == ":" {
            functions.push(parse_header(cursor)?);
        } else if let Some(declaration) = parse_data(cursor)? {
            data.push(declaration);
        } else {
            let statement = parse_statement(cursor)?;
            if functions.is_empty() {
                functions.push(FunctionAst { name: None, parameters: Vec::new(), body: Vec::new(), span });
            }
            let function =
                functions.last_mut().expect("a fragment has just been added if there was no function");
            function.body.push(statement);
            function.span = function.span.extend_to(span);
        }
        cursor.expect_end()?;
    }
    Ok(ModuleAst { functions: functions.into_iter().map(Rc::new).collect(), data })
}

/// `header = NAME "(" [ NAME { "," NAME } ] ")" ":"`
fn parse_header(cursor: &mut LineCursor) -> ParseResult<FunctionAst> {
    let name = cursor.parse_name()?;
    cursor.expect_token("(")?;
    let parameters = cursor.parse_list(")", LineCursor::parse_name)?;
    cursor.expect_token(":")?;
    Ok(FunctionAst { name: Some(name), parameters, body: Vec::new(), span: cursor.get_line_span() })
}

/// `data = "Data" "(" NAME "," operand ")" | "data" NAME "=" operand`. `None` if the line is not a data line.
fn parse_data(cursor: &mut LineCursor) -> ParseResult<Option<(Atom, Atom)>> {
    let is_course_notation = cursor.peek_text(1) == "(" && cursor.accept_token("Data");
    if is_course_notation {
        cursor.expect_token("(")?;
    } else if cursor.peek_kind(1) != Some(IrTokenKind::Name) || !cursor.accept_token("data") {
        return Ok(None);
    }
    let name = cursor.parse_name()?;
    cursor.expect_token(if is_course_notation { "," } else { "=" })?;
    let value = cursor.parse_operand()?;
    if is_course_notation {
        cursor.expect_token(")")?;
    }
    Ok(Some((name, value)))
}

/// `statement = NAME ":" | NUMBERED_LABEL | instruction`
fn parse_statement(cursor: &mut LineCursor) -> ParseResult<IrStatement> {
    let (first, span) = (cursor.peek_text(0), cursor.get_line_span());
    // The course's listings have no colon after a label. Only a numbered label such as `L1` may omit it, because any
    // other word is more likely a typo.
    if cursor.peek_text(1) == ":" || cursor.count_remaining() == 1 && parse_label_number(first).is_some() {
        let label = cursor.parse_name()?;
        cursor.accept_token(":");
        Ok(IrStatement { form: StatementForm::Label(label), operands: Vec::new(), result: None, span })
    } else if cursor.peek_text(1) == "(" && is_instruction_name(first) {
        helsinki::parse_instruction(cursor)
    } else if cursor.peek_text(1) == "("
        && (2..cursor.count_remaining()).any(|offset| cursor.peek_text(offset) == "[")
    {
        let name = cursor.take_atom(1);
        let error = Diagnostic::new(Stage::Parser, name.span, format!("there is no instruction `{first}`"));
        Err(error.with_suggestion(first, helsinki::list_instruction_names()))
    } else {
        infix::parse_instruction(cursor)
    }
}

/// Parses the number of a numbered `label`: 7 for `L7`.
fn parse_label_number(label: &str) -> Option<usize> {
    let digits =
        label.strip_prefix('L').filter(|digits| *digits == "0" || !digits.starts_with(['0', '+']))?;
    digits.parse().ok()
}
