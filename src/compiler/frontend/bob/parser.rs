//! The line-oriented parser for bob. The expression grammar is in `infix::expressions`.

use super::lexer::KEYWORDS;
use crate::compiler::frontend::common::infix::ast::*;
use crate::compiler::frontend::common::infix::expressions::{ExpressionParser, ParseResult};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::frontend::common::token_cursor::TokenCursor;
use crate::compiler::ir::BinaryOp;
use crate::compiler::source::{Diagnostic, Source, Span, Stage};

const COMPOUND_ASSIGNMENTS: [(&str, BinaryOp); 5] = [
    ("+=", BinaryOp::Add),
    ("-=", BinaryOp::Subtract),
    ("*=", BinaryOp::Multiply),
    ("/=", BinaryOp::Divide),
    ("%=", BinaryOp::Remainder),
];

/// `program = statements`
pub fn parse_program(source: &Source, tokens: &[Token]) -> ParseResult<Sequence> {
    let mut parser = Parser { input: TokenCursor::new(source, tokens) };
    let program = parser.parse_statements()?;
    match parser.input.peek_text() {
        "" => Ok(program),
        "else" => Err(parser.input.report_error("this `else` has no `if`")),
        _ => Err(parser.input.report_error("this `end` closes nothing")),
    }
}

struct Parser<'a> {
    input: TokenCursor<'a>,
}

impl Parser<'_> {
    /// `statements = { statement LINE_END }`, up to `else`, `end` or the end of the input
    fn parse_statements(&mut self) -> ParseResult<Sequence> {
        self.input.start_line();
        let start = self.input.peek_span();
        let mut items = Vec::new();
        let empty_span = self.input.get_previous_span().shrink_to_end();
        while !["", "else", "end"].contains(&self.input.peek_text()) {
            items.push(self.parse_statement()?);
            self.expect_line_end()?;
            self.input.start_line();
        }
        let span = if items.is_empty() { empty_span } else { self.input.get_span_since(start) };
        Ok(Sequence { items, yields_last: false, span })
    }

    /// `LINE_END`
    fn expect_line_end(&self) -> ParseResult<()> {
        if self.input.peek_token().is_none() {
            return Ok(());
        }
        let error = self.input.report_expected("the end of the line");
        Err(match self.input.peek_text() {
            "=" => error.with_help("to compare, write `==`"),
            "if" if self.input.get_previous_text() == "else" => {
                error.with_help("put the `if` on the next line, with its own `end`")
            }
            _ => error,
        })
    }

    /// `statement = declaration | "print" expression | "printchar" expression | if | while | assignment`
    fn parse_statement(&mut self) -> ParseResult<Item> {
        let start = self.input.peek_span();
        let kind = match self.input.peek_text() {
            "var" => return self.parse_declaration().map(Item::Variable),
            "if" => self.parse_if_statement()?,
            "while" => self.parse_while_statement()?,
            _ if self.input.accept_token("print") => ExprKind::Print(self.input.parse_expression()?.into()),
            _ if self.input.accept_token("printchar") => {
                ExprKind::PrintChar(self.input.parse_expression()?.into())
            }
            _ => self.parse_assignment()?,
        };
        Ok(Item::Expression(Expression { kind, span: self.input.get_span_since(start) }))
    }

    /// `declaration = "var" NAME "=" expression`
    fn parse_declaration(&mut self) -> ParseResult<Declaration> {
        let start = self.input.peek_span();
        self.input.expect_token("var")?;
        let name = self.input.parse_name()?;
        self.input.expect_token("=")?;
        let value = self.input.parse_expression()?;
        Ok(Declaration { name, annotation: None, value, span: self.input.get_span_since(start) })
    }

    /// `assignment = NAME ( "=" | "+=" | "-=" | "*=" | "/=" | "%=" ) expression`
    fn parse_assignment(&mut self) -> ParseResult<ExprKind> {
        if self.input.peek_token().is_none_or(|token| token.class != TokenClass::Name) {
            return Err(report_unknown_statement(self.input.peek_text(), self.input.peek_span()));
        }
        let name = self.input.parse_name()?;
        if self.input.accept_token("=") {
            let target = Expression { span: name.span, kind: ExprKind::Name(name) };
            return Ok(ExprKind::Assign(target.into(), self.input.parse_expression()?.into()));
        }
        match COMPOUND_ASSIGNMENTS.into_iter().find(|(symbol, _)| self.input.accept_token(symbol)) {
            Some((_, op)) => Ok(ExprKind::CompoundAssign(name, op, self.input.parse_expression()?.into())),
            None => Err(report_unknown_statement(&name.text, name.span)),
        }
    }

    /// `if = "if" expression block [ "else" block ] "end"`
    fn parse_if_statement(&mut self) -> ParseResult<ExprKind> {
        let opening = self.input.peek_span();
        self.input.expect_token("if")?;
        let condition = self.input.parse_expression()?;
        let then_branch = self.parse_block()?;
        let else_branch = self.input.accept_token("else").then(|| self.parse_block()).transpose()?;
        self.expect_end("if", opening)?;
        Ok(ExprKind::If(condition.into(), then_branch, else_branch))
    }

    /// `while = "while" expression block "end"`
    fn parse_while_statement(&mut self) -> ParseResult<ExprKind> {
        let opening = self.input.peek_span();
        self.input.expect_token("while")?;
        let condition = self.input.parse_expression()?;
        let body = self.parse_block()?;
        self.expect_end("while", opening)?;
        Ok(ExprKind::While(condition.into(), body))
    }

    /// `block = LINE_END statements`
    fn parse_block(&mut self) -> ParseResult<Box<Expression>> {
        self.expect_line_end()?;
        self.input.enter_nesting()?;
        let body = self.parse_statements()?;
        self.input.exit_nesting();
        Ok(Box::new(Expression { span: body.span, kind: ExprKind::Block(body) }))
    }

    /// `"end"`, which closes the `keyword` at `opening`
    fn expect_end(&mut self, keyword: &str, opening: Span) -> ParseResult<()> {
        if self.input.peek_token().is_none() {
            return Err(Diagnostic::new(Stage::Parser, opening, format!("this `{keyword}` has no `end`"))
                .with_incomplete_input());
        }
        self.input.expect_token("end")
    }
}

fn report_unknown_statement(first_word: &str, span: Span) -> Diagnostic {
    let statements = KEYWORDS.into_iter().filter(|&keyword| keyword != first_word);
    Diagnostic::new(Stage::Parser, span, "this line is not a statement")
        .with_help("a line is `var`, `print`, `printchar`, `if`, `while`, or an assignment such as `x += 1`")
        .with_suggestion(first_word, statements)
}
