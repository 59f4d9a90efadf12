//! A parser's position in its token stream, with the diagnostics and the nesting limit of recursive descent.

use super::token::Token;
use crate::compiler::source::{Diagnostic, Source, Span, Stage};

/// The limit on the nesting of source constructs. Every later stage recurses to this depth.
pub const MAX_NESTING_DEPTH: usize = 10_000;

pub struct TokenCursor<'a> {
    source: &'a Source,
    tokens: &'a [Token],
    next_index: usize,
    nesting_depth: usize,
    /// In a line-oriented language, the index of the first token after the current line.
    line_end: Option<usize>,
}

impl<'a> TokenCursor<'a> {
    pub fn new(source: &'a Source, tokens: &'a [Token]) -> TokenCursor<'a> {
        TokenCursor { source, tokens, next_index: 0, nesting_depth: 0, line_end: None }
    }

    pub fn peek_token(&self) -> Option<Token> {
        self.tokens.get(self.next_index).copied().filter(|_| self.line_end != Some(self.next_index))
    }

    /// Restricts the cursor to the line of the next token, until the next call.
    pub fn start_line(&mut self) {
        let is_same_line = |pair: &&[Token]| {
            !self.source.text[pair[0].span.end as usize..pair[1].span.start as usize].contains(['\n', '\r'])
        };
        let rest = &self.tokens[self.next_index..];
        self.line_end = Some(self.next_index + 1 + rest.windows(2).take_while(is_same_line).count());
    }

    /// Returns the text of the next token, or `""` at the end.
    pub fn peek_text(&self) -> &'a str {
        self.peek_token().map_or("", |token| self.source.get_text(token.span))
    }

    /// Returns the span of the next token or, at the end, the empty span after the last token.
    pub fn peek_span(&self) -> Span {
        self.peek_token().map_or_else(|| self.get_previous_span().shrink_to_end(), |token| token.span)
    }

    pub fn get_previous_span(&self) -> Span {
        self.next_index.checked_sub(1).map_or(self.source.create_span(0..0), |last| self.tokens[last].span)
    }

    pub fn get_previous_text(&self) -> &'a str {
        self.source.get_text(self.get_previous_span())
    }

    /// Returns the span from `start` to the end of the last consumed token.
    pub fn get_span_since(&self, start: Span) -> Span {
        start.extend_to(self.get_previous_span())
    }

    pub fn advance(&mut self) {
        self.next_index += 1;
    }

    /// Consumes the next token if its text equals `text`, and returns whether it did.
    pub fn accept_token(&mut self, text: &str) -> bool {
        let is_match = self.peek_text() == text;
        self.next_index += usize::from(is_match);
        is_match
    }

    pub fn expect_token(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.accept_token(text) { Ok(()) } else { Err(self.report_expected(&format!("`{text}`"))) }
    }

    pub fn report_expected(&self, expected: &str) -> Diagnostic {
        match self.peek_token() {
            Some(_) => {
                self.report_error(format!("expected {expected}, but found `{:.40}`", self.peek_text()))
            }
            None if self.line_end.is_some() => {
                self.report_error(format!("expected {expected}, but the line ends here"))
            }
            None => self
                .report_error(format!("expected {expected}, but the input ends here"))
                .with_incomplete_input(),
        }
    }

    /// Returns a parse error at the next token.
    pub fn report_error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Stage::Parser, self.peek_span(), message)
    }

    /// Call on entry to a recursive construct, and `exit_nesting` on exit. Fails beyond `MAX_NESTING_DEPTH`.
    pub fn enter_nesting(&mut self) -> Result<(), Diagnostic> {
        self.nesting_depth += 1;
        if self.nesting_depth > MAX_NESTING_DEPTH {
            return Err(self.report_error("this is nested more than 10,000 deep, which is the limit"));
        }
        Ok(())
    }

    pub fn exit_nesting(&mut self) {
        self.nesting_depth -= 1;
    }
}
