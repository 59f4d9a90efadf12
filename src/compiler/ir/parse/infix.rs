//! Parses one instruction in the infix notation: `x4 = x1 < x3`.
//!
//! No word is reserved, since a source language may have a variable called `goto`. The structure of the line
//! distinguishes a keyword from a name.

use super::ast::{AccessAst, Atom, IrStatement, StatementForm as Form, TestOperator};
use super::line_cursor::LineCursor;
use super::{IrTokenKind, ParseResult, helsinki};

pub const KEYWORDS: [&str; 15] = [
    "address",
    "check",
    "data",
    "else",
    "generic",
    "global",
    "goto",
    "if",
    "new",
    "not",
    "phi",
    "return",
    "tail",
    "trap",
    "write_barrier",
];

type Operation = (Form, Vec<Atom>);

/// `instruction = NAME "=" value | effect`
pub fn parse_instruction(cursor: &mut LineCursor) -> ParseResult<IrStatement> {
    let span = cursor.get_line_span();
    let result = (cursor.peek_text(1) == "=").then(|| cursor.parse_name()).transpose()?;
    let (form, operands) = match result {
        Some(_) => cursor.expect_token("=").and_then(|()| parse_value(cursor))?,
        None => parse_effect(cursor)?,
    };
    if result.is_some() && cursor.peek_kind(0) == Some(IrTokenKind::Operator) {
        cursor
            .expect_end()
            .map_err(|error| error.with_help("an instruction has one operator: use a temporary"))?;
    }
    Ok(IrStatement { form, operands, result: result.filter(|result| &*result.text != "unit"), span })
}

/// ```text
/// effect = call | access "=" operand | "global" NAME "=" operand | "write_barrier" access
///        | "check" "heap" | "check" test "else" trap | "trap" trap
///        | "goto" NAME | "if" test "goto" NAME [ "else" [ "goto" ] NAME ] | "return" [ operand ] | "tail" call
/// ```
fn parse_effect(cursor: &mut LineCursor) -> ParseResult<Operation> {
    if is_at_call(cursor) {
        return parse_call(cursor, Form::Call);
    }
    if is_at_access(cursor) {
        let (access, base) = parse_access(cursor)?;
        cursor.expect_token("=")?;
        return Ok((Form::Store(access), vec![base, cursor.parse_operand()?]));
    }
    let keyword = cursor.peek_text(0);
    if !["global", "write_barrier", "check", "trap", "goto", "if", "return", "tail"].contains(&keyword) {
        let error = cursor
            .report_expected("an instruction")
            .with_help("an instruction is like `x = a + b` or `Copy(a, x)`");
        let known = KEYWORDS.into_iter().chain(helsinki::list_instruction_names());
        return Err(error.with_suggestion(keyword, known.filter(|&word| word != keyword)));
    }
    cursor.accept_token(keyword);
    Ok(match keyword {
        "global" => {
            let global = cursor.parse_name()?;
            cursor.expect_token("=")?;
            (Form::StoreGlobal(global), vec![cursor.parse_operand()?])
        }
        "write_barrier" => {
            parse_access(cursor).map(|(access, base)| (Form::WriteBarrier(access), vec![base]))?
        }
        "check" if cursor.count_remaining() == 1 && cursor.accept_token("heap") => {
            (Form::CheckHeap, Vec::new())
        }
        "check" => {
            let (test, tested) = parse_test(cursor, "else")?;
            let (trap, details) = parse_trap(cursor)?;
            (Form::Check(test, trap), [tested, details].concat())
        }
        "trap" => parse_trap(cursor).map(|(trap, details)| (Form::Trap(trap), details))?,
        "goto" => (Form::Jump(cursor.parse_name()?), Vec::new()),
        "if" => {
            let (test, tested) = parse_test(cursor, "goto")?;
            let if_true = cursor.parse_name()?;
            let has_else = cursor.accept_token("else");
            cursor.accept_token("goto");
            (Form::Branch(test, if_true, has_else.then(|| cursor.parse_name()).transpose()?), tested)
        }
        "return" if cursor.count_remaining() == 0 => (Form::Return, Vec::new()),
        "return" => (Form::Return, vec![cursor.parse_operand()?]),
        _ => parse_call(cursor, Form::TailCall)?,
    })
}

/// ```text
/// value = operand | operand OPERATOR operand | ( "-" | "not" | "address" ) operand | test "?" operand ":" operand
///       | call | access | "phi" "(" phi_inputs ")" | "global" NAME | "&" NAME
///       | "generic" operand OPERATOR operand | "new" call
/// ```
fn parse_value(cursor: &mut LineCursor) -> ParseResult<Operation> {
    if cursor.peek_text(1) == "(" && cursor.peek_text(3) == ":" && cursor.accept_token("phi") {
        cursor.expect_token("(")?;
        return cursor.parse_phi_inputs(")").map(|(labels, inputs)| (Form::Phi(labels), inputs));
    }
    if is_at_call(cursor) {
        return parse_call(cursor, Form::Call);
    }
    if is_at_access(cursor) {
        return parse_access(cursor).map(|(access, base)| (Form::Load(access), vec![base]));
    }
    Ok(match (cursor.peek_text(0), cursor.count_remaining()) {
        (prefix @ ("-" | "not"), 2) => {
            let operator = Atom { text: format!("unary_{prefix}").into(), ..cursor.take_atom(1) };
            (Form::Operator(operator), vec![cursor.parse_operand()?])
        }
        (_, 2) if cursor.accept_token("address") => (Form::Address, vec![cursor.parse_operand()?]),
        (_, 2) if cursor.accept_token("global") => (Form::LoadGlobal(cursor.parse_name()?), Vec::new()),
        (_, 2) if cursor.accept_token("&") => (Form::LoadFunction(cursor.parse_name()?), Vec::new()),
        (_, 4) if cursor.accept_token("generic") => {
            let (left, operator) = (cursor.parse_operand()?, cursor.parse_operator()?);
            (Form::Generic(operator), vec![left, cursor.parse_operand()?])
        }
        _ if cursor.peek_text(2) == "(" && cursor.accept_token("new") => parse_call(cursor, Form::Allocate)?,
        _ if cursor.peek_text(1) == "?" || cursor.peek_text(3) == "?" => {
            let (test, mut operands) = parse_test(cursor, "?")?;
            operands.push(cursor.parse_operand()?);
            cursor.expect_token(":")?;
            operands.push(cursor.parse_operand()?);
            (Form::Select(test), operands)
        }
        (_, 0 | 1) => (Form::Copy, vec![cursor.parse_operand()?]),
        _ => {
            let (left, operator) = (cursor.parse_operand()?, cursor.parse_operator()?);
            (Form::Operator(operator), vec![left, cursor.parse_operand()?])
        }
    })
}

/// `test = operand [ OPERATOR operand ] follower`
fn parse_test(cursor: &mut LineCursor, follower: &str) -> ParseResult<(TestOperator, Vec<Atom>)> {
    let left = cursor.parse_operand()?;
    if cursor.accept_token(follower) {
        return Ok((None, vec![left]));
    }
    let (operator, right) = (cursor.parse_operator()?, cursor.parse_operand()?);
    cursor.expect_token(follower)?;
    Ok((Some(operator), vec![left, right]))
}

/// `trap = NAME [ "(" operands ")" ]`
fn parse_trap(cursor: &mut LineCursor) -> ParseResult<(Atom, Vec<Atom>)> {
    let name = cursor.parse_name()?;
    let details =
        cursor.accept_token("(").then(|| cursor.parse_list(")", LineCursor::parse_operand)).transpose()?;
    Ok((name, details.unwrap_or_default()))
}

fn is_at_call(cursor: &LineCursor) -> bool {
    let callee_length = if cursor.peek_text(0) == "&" && cursor.peek_text(1) != "(" { 2 } else { 1 };
    cursor.peek_text(callee_length) == "(" && cursor.is_adjacent(callee_length)
}

/// `call = [ "&" ] operand "(" operands ")"`
fn parse_call(cursor: &mut LineCursor, make_form: fn(Atom) -> Form) -> ParseResult<Operation> {
    let callee = cursor.parse_compound_atom()?;
    cursor.expect_token("(")?;
    Ok((make_form(callee), cursor.parse_list(")", LineCursor::parse_operand)?))
}

fn is_at_access(cursor: &LineCursor) -> bool {
    cursor.peek_text(1) == "[" || cursor.peek_kind(1) == Some(IrTokenKind::Field)
}

/// `access = operand ( FIELD | "[" subscript "]" )`. Also returns the base.
fn parse_access(cursor: &mut LineCursor) -> ParseResult<(AccessAst, Atom)> {
    let base = cursor.parse_operand()?;
    if cursor.peek_kind(0) == Some(IrTokenKind::Field) {
        let field = cursor.take_atom(1);
        return Ok((AccessAst::Class(Atom { text: field.text[1..].into(), ..field }), base));
    }
    cursor.expect_token("[")?;
    let subscript = cursor.parse_compound_atom()?;
    cursor.expect_token("]")?;
    Ok((AccessAst::Subscript(subscript), base))
}
