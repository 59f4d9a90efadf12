//! The recursive-descent parser for mini. The operator grammar is in `infix::expressions`.

use crate::compiler::frontend::common::infix::ast::*;
use crate::compiler::frontend::common::infix::expressions::{ExpressionParser, ParseResult};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::frontend::common::token_cursor::TokenCursor;
use crate::compiler::frontend::common::typed::{Signature, Type};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
use std::rc::Rc;

pub const TYPE_NAMES: [(&str, Type); 4] =
    [("Int", Type::Int), ("Bool", Type::Bool), ("Unit", Type::Unit), ("IntArray", Type::IntArray)];

/// `program = sequence`, whose items may also be functions
pub fn parse_program(source: &Source, tokens: &[Token]) -> ParseResult<Sequence> {
    Parser { input: TokenCursor::new(source, tokens) }.parse_sequence(None)
}

struct Parser<'a> {
    input: TokenCursor<'a>,
}

impl Parser<'_> {
    /// `sequence = [ item { separator item } [ ";" ] ]`, where the separator `;` is optional after `}`
    ///
    /// Parses up to the `}` that matches `opening`, or to the end of the input if `opening` is `None`.
    fn parse_sequence(&mut self, opening: Option<Span>) -> ParseResult<Sequence> {
        let start = opening.unwrap_or(self.input.peek_span());
        let closing = if opening.is_some() { "}" } else { "" };
        let mut items = Vec::new();
        let mut yields_last = false;
        while self.input.peek_text() != closing {
            if self.input.peek_token().is_none() {
                return Err(
                    Diagnostic::new(Stage::Parser, start, "this `{` is never closed").with_incomplete_input()
                );
            }
            let item = self.parse_item(opening.is_none())?;
            let after_brace = self.input.get_previous_text() == "}";
            let after_semicolon = self.input.accept_token(";");
            if !(after_semicolon || after_brace || [closing, ""].contains(&self.input.peek_text())) {
                return Err(self.report_missing_separator());
            }
            yields_last = !after_semicolon && matches!(item, Item::Expression(_));
            items.push(item);
        }
        if opening.is_some() {
            self.input.advance();
        }
        Ok(Sequence { items, yields_last, span: self.input.get_span_since(start) })
    }

    fn report_missing_separator(&self) -> Diagnostic {
        match self.input.peek_text() {
            text @ (")" | "]" | "}") => self.input.report_error(format!("this `{text}` closes nothing")),
            "(" | "[" if self.input.get_previous_text() == ")" => self
                .input
                .report_expected("`;`")
                .with_help("only a name can be called or indexed: put the value in a variable"),
            _ => Diagnostic {
                span: Some(self.input.get_previous_span().shrink_to_end()),
                ..self.input.report_expected("`;`")
            },
        }
    }

    /// `item = function | declaration | expression`
    fn parse_item(&mut self, top_level: bool) -> ParseResult<Item> {
        match self.input.peek_text() {
            "fun" if top_level => Ok(Item::Function(Rc::new(self.parse_function()?))),
            "var" => self.parse_declaration().map(Item::Variable),
            _ => self.parse_expression().map(Item::Expression),
        }
    }

    /// `function = "fun" NAME "(" [ NAME ":" type { "," NAME ":" type } [ "," ] ] ")" [ ":" type ] block`
    fn parse_function(&mut self) -> ParseResult<Function> {
        let start = self.input.peek_span();
        self.input.expect_token("fun")?;
        let name = self.parse_name()?;
        let (mut parameters, mut types) = (Vec::new(), Vec::new());
        self.input.expect_token("(")?;
        while !self.input.accept_token(")") {
            parameters.push(self.parse_name()?);
            self.input
                .expect_token(":")
                .map_err(|error| error.with_help("each parameter needs its type, as in `n: Int`"))?;
            types.push(self.parse_type()?);
            if self.input.peek_text() != ")" {
                self.input.expect_token(",")?;
            }
        }
        let result = self.parse_annotation()?.unwrap_or(Type::Unit);
        let body_start = self.input.peek_span();
        let body = Expression { kind: self.parse_block()?, span: self.input.get_span_since(body_start) };
        let signature = Rc::new(Signature { parameters: types, result });
        Ok(Function { name, parameters, signature, body, span: self.input.get_span_since(start) })
    }

    /// `declaration = "var" NAME [ ":" type ] "=" expression`
    fn parse_declaration(&mut self) -> ParseResult<Declaration> {
        let start = self.input.peek_span();
        self.input.expect_token("var")?;
        let name = self.parse_name()?;
        let annotation = self.parse_annotation()?;
        self.input.expect_token("=")?;
        let value = self.parse_expression()?;
        Ok(Declaration { name, annotation, value, span: self.input.get_span_since(start) })
    }

    /// `[ ":" type ]`
    fn parse_annotation(&mut self) -> ParseResult<Option<Type>> {
        self.input.accept_token(":").then(|| self.parse_type()).transpose()
    }

    /// `type = "Int" | "Bool" | "Unit" | "IntArray" | "(" [ type { "," type } ] ")" "=>" type`
    fn parse_type(&mut self) -> ParseResult<Type> {
        if let Some((_, named)) = TYPE_NAMES.into_iter().find(|(name, _)| self.input.accept_token(name)) {
            return Ok(named);
        }
        if self.input.peek_text() != "(" {
            let error = self
                .input
                .report_expected("a type")
                .with_help("the types are Int, Bool, Unit, IntArray and functions");
            return Err(error.with_suggestion(self.input.peek_text(), TYPE_NAMES.map(|(name, _)| name)));
        }
        self.input.enter_nesting()?;
        let parameters = self.parse_parenthesized_list(Self::parse_type)?;
        self.input.expect_token("=>")?;
        let result = self.parse_type()?;
        self.input.exit_nesting();
        Ok(Type::Function(Rc::new(Signature { parameters, result })))
    }

    /// `"(" [ element { "," element } ] ")"`
    fn parse_parenthesized_list<T>(
        &mut self,
        element: fn(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        self.input.expect_token("(")?;
        let mut elements = Vec::new();
        while !self.input.accept_token(")") {
            if !elements.is_empty() && !self.input.accept_token(",") {
                return Err(self.input.report_expected("`,` or `)`"));
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn report_missing_expression(&self) -> Diagnostic {
        let error = self.input.report_expected("an expression");
        match self.input.peek_text() {
            "var" => error.with_help("a declaration stands directly in a block or at the top level"),
            "fun" => error.with_help("functions are defined at the top level only"),
            "else" if self.input.get_previous_text() == ";" => {
                error.with_help("remove the `;` before `else`")
            }
            "else" => {
                error.with_help("at the prompt, keep `else` on the line of its `if`, or go on with Alt-Enter")
            }
            _ => error,
        }
    }

    /// `named = NAME | NAME "(" [ expression { "," expression } ] ")" | NAME "[" expression "]"`
    fn parse_name_expression(&mut self) -> ParseResult<ExprKind> {
        let name = self.parse_name()?;
        if self.input.peek_text() == "(" {
            return Ok(ExprKind::Call(name, self.parse_parenthesized_list(Self::parse_expression)?));
        }
        if !self.input.accept_token("[") {
            return Ok(ExprKind::Name(name));
        }
        let index = self.parse_expression()?;
        self.input.expect_token("]")?;
        Ok(ExprKind::Index(name, index.into()))
    }

    /// `block = "{" sequence "}"`
    fn parse_block(&mut self) -> ParseResult<ExprKind> {
        let opening = self.input.peek_span();
        self.input.expect_token("{")?;
        self.parse_sequence(Some(opening)).map(ExprKind::Block)
    }

    /// `if = "if" expression "then" expression [ "else" expression ]`
    fn parse_if_expression(&mut self) -> ParseResult<ExprKind> {
        self.input.expect_token("if")?;
        let condition = self.parse_expression()?;
        self.input.expect_token("then")?;
        let then_branch = self.parse_expression()?;
        let else_branch = self.input.accept_token("else").then(|| self.parse_expression()).transpose()?;
        Ok(ExprKind::If(condition.into(), then_branch.into(), else_branch.map(Box::new)))
    }

    /// `while = "while" expression "do" expression`
    fn parse_while_expression(&mut self) -> ParseResult<ExprKind> {
        self.input.expect_token("while")?;
        let condition = self.parse_expression()?;
        self.input.expect_token("do")?;
        Ok(ExprKind::While(condition.into(), self.parse_expression()?.into()))
    }

    /// `return = "return" [ expression ]`
    fn parse_return_expression(&mut self) -> ParseResult<ExprKind> {
        self.input.expect_token("return")?;
        let is_bare = ["", ";", ",", "}", ")", "]", "then", "else", "do"].contains(&self.input.peek_text());
        Ok(ExprKind::Return(if is_bare { None } else { Some(self.parse_expression()?.into()) }))
    }
}

impl<'a> ExpressionParser<'a> for Parser<'a> {
    fn get_cursor(&mut self) -> &mut TokenCursor<'a> {
        &mut self.input
    }

    /// `expression = binary [ "=" expression ]`
    fn parse_expression(&mut self) -> ParseResult<Expression> {
        // A construct and its braced body count as one level of nesting.
        let is_braced_body =
            self.input.peek_text() == "{" && ["then", "else", "do"].contains(&self.input.get_previous_text());
        if !is_braced_body {
            self.input.enter_nesting()?;
        }
        let mut expression = self.parse_binary(0)?;
        if self.input.accept_token("=") {
            let value = self.parse_expression()?;
            let span = expression.span.extend_to(value.span);
            expression = Expression { kind: ExprKind::Assign(expression.into(), value.into()), span };
        }
        if !is_braced_body {
            self.input.exit_nesting();
        }
        Ok(expression)
    }

    /// `atom = literal | named | "(" expression ")" | block | if | while | "break" | "continue" | return`
    fn parse_atom(&mut self) -> ParseResult<Expression> {
        let start = self.input.peek_span();
        let kind = match (self.input.peek_token().map(|token| token.class), self.input.peek_text()) {
            (Some(TokenClass::Literal), _) => self.parse_literal(),
            (Some(TokenClass::Name), _) => self.parse_name_expression(),
            (_, "(") => self.parse_parenthesized(),
            (_, "{") => self.parse_block(),
            (_, "if") => self.parse_if_expression(),
            (_, "while") => self.parse_while_expression(),
            (_, "return") => self.parse_return_expression(),
            _ if self.input.accept_token("break") => Ok(ExprKind::Break),
            _ if self.input.accept_token("continue") => Ok(ExprKind::Continue),
            _ => Err(self.report_missing_expression()),
        }?;
        Ok(Expression { kind, span: self.input.get_span_since(start) })
    }
}
