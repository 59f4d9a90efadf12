//! A position in the tokens of one line, with the rules that both notations share.

use super::ast::Atom;
use super::{IrToken, IrTokenKind, ParseResult};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};

pub struct LineCursor<'a> {
    source: &'a Source,
    /// The tokens of the line. There is always at least one.
    tokens: &'a [IrToken],
    index: usize,
}

impl<'a> LineCursor<'a> {
    pub fn new(source: &'a Source, tokens: &'a [IrToken]) -> LineCursor<'a> {
        LineCursor { source, tokens, index: 0 }
    }

    pub fn get_line_span(&self) -> Span {
        self.tokens[0].span.extend_to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn count_remaining(&self) -> usize {
        self.tokens.len() - self.index
    }

    pub fn peek_kind(&self, offset: usize) -> Option<IrTokenKind> {
        self.tokens.get(self.index + offset).map(|token| token.kind)
    }

    /// The text of the token `offset` ahead, which is empty past the end of the line.
    pub fn peek_text(&self, offset: usize) -> &'a str {
        self.tokens.get(self.index + offset).map_or("", |token| self.source.get_text(token.span))
    }

    /// Whether no space separates the token `offset` ahead from the one before it.
    pub fn is_adjacent(&self, offset: usize) -> bool {
        let index = self.index + offset;
        self.tokens.get(index).is_some_and(|token| self.tokens[index - 1].span.end == token.span.start)
    }

    /// Consumes the next token if it is `text`.
    pub fn accept_token(&mut self, text: &str) -> bool {
        let is_found = self.peek_text(0) == text;
        self.index += usize::from(is_found);
        is_found
    }

    pub fn expect_token(&mut self, text: &str) -> ParseResult<()> {
        if self.accept_token(text) { Ok(()) } else { Err(self.report_expected(&format!("`{text}`"))) }
    }

    pub fn expect_end(&self) -> ParseResult<()> {
        if self.count_remaining() == 0 { Ok(()) } else { Err(self.report_expected("the end of the line")) }
    }

    pub fn report_expected(&self, expected: &str) -> Diagnostic {
        let (span, found) = match self.tokens.get(self.index) {
            Some(token) => (token.span, format!("found `{:.40}`", self.peek_text(0))),
            None => (self.get_line_span().shrink_to_end(), "the line ends here".into()),
        };
        Diagnostic::new(Stage::Parser, span, format!("expected {expected}, but {found}"))
    }

    /// Consumes `count` tokens as one atom. At least `count` must remain. An atom of several tokens is a name.
    pub fn take_atom(&mut self, count: usize) -> Atom {
        let tokens = &self.tokens[self.index..self.index + count];
        self.index += count;
        Atom {
            text: tokens.iter().map(|token| self.source.get_text(token.span)).collect::<String>().into(),
            kind: if count == 1 { tokens[0].kind } else { IrTokenKind::Name },
            span: tokens[0].span.extend_to(tokens[count - 1].span),
        }
    }

    fn parse_atom(&mut self, kinds: &[IrTokenKind], expected: &str) -> ParseResult<Atom> {
        match self.peek_kind(0) {
            Some(kind) if kinds.contains(&kind) => Ok(self.take_atom(1)),
            _ => Err(self.report_expected(expected)),
        }
    }

    pub fn parse_name(&mut self) -> ParseResult<Atom> {
        self.parse_atom(&[IrTokenKind::Name], "a name")
    }

    pub fn parse_operator(&mut self) -> ParseResult<Atom> {
        self.parse_atom(&[IrTokenKind::Operator, IrTokenKind::Name], "an operator")
    }

    /// `operand = NAME | NUMBER | STRING | TAGGED_CONSTANT`
    pub fn parse_operand(&mut self) -> ParseResult<Atom> {
        use IrTokenKind::*;
        self.parse_atom(&[Name, Number, String, TaggedConstant], "a variable or a constant")
    }

    /// An operand, an operator, `&f`, or either with a displacement, as in `element+1`.
    pub fn parse_compound_atom(&mut self) -> ParseResult<Atom> {
        let count = match (self.peek_text(0), self.peek_text(1), self.peek_kind(1), self.peek_kind(2)) {
            ("&", _, Some(IrTokenKind::Name), _) => 2,
            (_, "+" | "-", _, Some(IrTokenKind::Number))
                if self.peek_kind(0) != Some(IrTokenKind::String) =>
            {
                3
            }
            _ if self.peek_kind(0) == Some(IrTokenKind::Operator) => 1,
            _ => return self.parse_operand(),
        };
        Ok(self.take_atom(count))
    }

    /// `list = [ item { "," item } ] close`, after the opening bracket
    pub fn parse_list<T>(
        &mut self,
        close: &str,
        mut parse_item: impl FnMut(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept_token(close) {
            if !items.is_empty() && !self.accept_token(",") {
                return Err(self.report_expected(&format!("`,` or `{close}`")));
            }
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    /// `phi_inputs = NAME ":" operand { "," NAME ":" operand } close`. Returns the labels and the operands.
    pub fn parse_phi_inputs(&mut self, close: &str) -> ParseResult<(Vec<Atom>, Vec<Atom>)> {
        let inputs = self.parse_list(close, |cursor| {
            let label = cursor.parse_name()?;
            cursor.expect_token(":")?;
            Ok((label, cursor.parse_operand()?))
        })?;
        Ok(inputs.into_iter().unzip())
    }
}
