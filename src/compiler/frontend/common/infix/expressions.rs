//! The expression parser, which uses precedence climbing.

use super::ast::*;
use crate::compiler::frontend::common::token::TokenClass;
use crate::compiler::frontend::common::token_cursor::TokenCursor;
use crate::compiler::frontend::common::typed::Operator;
use crate::compiler::ir::{BinaryOp, Condition, UnaryOp};
use crate::compiler::source::Diagnostic;

pub type ParseResult<T> = Result<T, Diagnostic>;

/// Returns the binary operator spelled `text`, and its precedence. A higher precedence binds tighter.
fn find_binary_operator(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Comparison(Condition::Equal), 3),
        "!=" => (Operator::Comparison(Condition::NotEqual), 3),
        "<" => (Operator::Comparison(Condition::Less), 4),
        "<=" => (Operator::Comparison(Condition::LessOrEqual), 4),
        ">" => (Operator::Comparison(Condition::Greater), 4),
        ">=" => (Operator::Comparison(Condition::GreaterOrEqual), 4),
        "+" => (Operator::Arithmetic(BinaryOp::Add), 5),
        "-" => (Operator::Arithmetic(BinaryOp::Subtract), 5),
        "*" => (Operator::Arithmetic(BinaryOp::Multiply), 6),
        "/" => (Operator::Arithmetic(BinaryOp::Divide), 6),
        "%" => (Operator::Arithmetic(BinaryOp::Remainder), 6),
        _ => return None,
    })
}

/// The shared expression grammar. A language extends it by overriding `parse_expression` and `parse_atom`,
/// and restricts it by omitting operators from its lexer.
pub trait ExpressionParser<'a> {
    fn get_cursor(&mut self) -> &mut TokenCursor<'a>;

    /// `expression = binary`
    fn parse_expression(&mut self) -> ParseResult<Expression> {
        self.get_cursor().enter_nesting()?;
        let expression = self.parse_binary(0)?;
        self.get_cursor().exit_nesting();
        Ok(expression)
    }

    /// `binary = unary { operator unary }`, for operators with a precedence above `outer_precedence`
    fn parse_binary(&mut self, outer_precedence: u8) -> ParseResult<Expression> {
        let mut left = self.parse_unary()?;
        while let Some((_, precedence)) = find_binary_operator(self.get_cursor().peek_text())
            .filter(|&(_, precedence)| precedence > outer_precedence)
        {
            let mut links = Vec::new();
            while let Some((operator, _)) =
                find_binary_operator(self.get_cursor().peek_text()).filter(|next| next.1 == precedence)
            {
                self.get_cursor().advance();
                let operand = self.parse_binary(precedence)?;
                links.push(ChainLink {
                    operator,
                    operand,
                    span: self.get_cursor().get_span_since(left.span),
                });
            }
            left = Expression {
                span: self.get_cursor().get_span_since(left.span),
                kind: ExprKind::Chain(left.into(), links),
            };
        }
        Ok(left)
    }

    /// `unary = ( "-" | "not" ) unary | atom`
    fn parse_unary(&mut self) -> ParseResult<Expression> {
        let start = self.get_cursor().peek_span();
        let Some(op) = [UnaryOp::Negate, UnaryOp::Not]
            .into_iter()
            .find(|op| self.get_cursor().accept_token(op.get_symbol()))
        else {
            return self.parse_atom();
        };
        // The magnitude of `i64::MIN` overflows, so the sign and the digits are parsed as one literal.
        let kind = if op == UnaryOp::Negate
            && self.get_cursor().peek_text().parse() == Ok(i64::MIN.unsigned_abs())
        {
            self.get_cursor().advance();
            ExprKind::Int(i64::MIN)
        } else {
            self.get_cursor().enter_nesting()?;
            let operand = self.parse_unary()?;
            self.get_cursor().exit_nesting();
            ExprKind::Unary(op, operand.into())
        };
        Ok(Expression { kind, span: self.get_cursor().get_span_since(start) })
    }

    /// `atom = literal | NAME | "(" expression ")"`
    fn parse_atom(&mut self) -> ParseResult<Expression> {
        let start = self.get_cursor().peek_span();
        let kind =
            match (self.get_cursor().peek_token().map(|token| token.class), self.get_cursor().peek_text()) {
                (Some(TokenClass::Literal), _) => self.parse_literal(),
                (Some(TokenClass::Name), _) => self.parse_name().map(ExprKind::Name),
                (_, "(") => self.parse_parenthesized(),
                _ => Err(self.get_cursor().report_expected("an expression")),
            }?;
        Ok(Expression { kind, span: self.get_cursor().get_span_since(start) })
    }

    /// `literal = INT | "true" | "false"`
    fn parse_literal(&mut self) -> ParseResult<ExprKind> {
        let text = self.get_cursor().peek_text();
        let kind =
            text.parse().map(ExprKind::Bool).or_else(|_| text.parse().map(ExprKind::Int)).map_err(|_| {
                self.get_cursor()
                    .report_error("this number does not fit in 64 bits")
                    .with_help(format!("the largest Int is {}", i64::MAX))
            })?;
        self.get_cursor().advance();
        Ok(kind)
    }

    /// `NAME`
    fn parse_name(&mut self) -> ParseResult<Name> {
        let text = self.get_cursor().peek_text();
        let span = self.get_cursor().peek_span();
        match self.get_cursor().peek_token().map(|token| token.class) {
            Some(TokenClass::Name) => {
                self.get_cursor().advance();
                Ok(Name { text: text.into(), span })
            }
            _ if text.starts_with(char::is_alphabetic) => {
                Err(self.get_cursor().report_expected("a name").with_label("this word is reserved"))
            }
            _ => Err(self.get_cursor().report_expected("a name")),
        }
    }

    /// `"(" expression ")"`. Parentheses create no node: they only extend the span of the inner expression.
    fn parse_parenthesized(&mut self) -> ParseResult<ExprKind> {
        let start = self.get_cursor().peek_span();
        self.get_cursor().expect_token("(")?;
        let mut inner = self.parse_expression()?.kind;
        self.get_cursor().expect_token(")")?;
        if let ExprKind::Chain(_, links) = &mut inner
            && let Some(last) = links.last_mut()
        {
            last.span = self.get_cursor().get_span_since(start);
        }
        Ok(inner)
    }
}

impl<'a> ExpressionParser<'a> for TokenCursor<'a> {
    fn get_cursor(&mut self) -> &mut TokenCursor<'a> {
        self
    }
}
