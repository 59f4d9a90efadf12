//! The reader: Scheme's lexer and parser. It produces syntax objects and does not interpret any form.

mod ast_dump;
mod escapes;
mod lexer;
mod number;

use super::datum::Datum;
use super::syntax::{Form, Syntax};
use crate::compiler::frontend::common::confusables;
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::frontend::common::token_cursor::TokenCursor;
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
pub use ast_dump::dump_forms;
pub use lexer::scan_tokens;

type ParseResult<T> = Result<T, Diagnostic>;

/// `program = data`. Appends the tokens, except comments, to `tokens` even if there is an error.
pub fn read_forms(source: &Source, tokens: &mut Vec<Token>) -> ParseResult<Vec<Syntax>> {
    for token in scan_tokens(source) {
        if token.class != TokenClass::Comment {
            tokens.push(token);
        }
        check_token(token, source.get_text(token.span))?;
    }
    let mut reader = Reader { source, input: TokenCursor::new(source, tokens) };
    let forms = reader.read_data()?;
    match reader.input.peek_text() {
        "" => Ok(forms),
        _ => Err(reader.report_misplaced_token()),
    }
}

fn check_token(token: Token, text: &str) -> ParseResult<()> {
    let report_error = |span: Span, message: String| Diagnostic::new(Stage::Lexer, span, message);
    let first = text.chars().next().expect("a token is never empty");
    if token.kind == lexer::UNTERMINATED {
        let (description, end) = match first {
            '"' => ("string", "\""),
            '|' => ("symbol", "|"),
            _ => ("comment", "|#"),
        };
        let opening = Span { end: token.span.start + end.len() as u32, ..token.span };
        return Err(report_error(opening, format!("this {description} has no closing `{end}`"))
            .with_incomplete_input());
    }
    match (token.class, first) {
        (TokenClass::Invalid, '#') => Err(report_error(token.span, format!("`{text:.40}` is not a literal"))
            .with_help(
                "`#` starts a boolean `#t`, a character `#\\a`, a vector `#(1 2)` or a number `#xff`",
            )),
        (TokenClass::Invalid, _) => Err(confusables::report_unexpected_character(first, token.span)),
        _ => Ok(()),
    }
}

struct Reader<'a> {
    source: &'a Source,
    input: TokenCursor<'a>,
}

impl Reader<'_> {
    /// `data = { datum | "#;" datum }`
    fn read_data(&mut self) -> ParseResult<Vec<Syntax>> {
        let mut data = Vec::new();
        loop {
            self.skip_comments()?;
            if matches!(self.input.peek_text(), "" | ")" | "]" | ".") {
                return Ok(data);
            }
            data.push(self.read_datum()?);
        }
    }

    /// `{ "#;" datum }`
    fn skip_comments(&mut self) -> ParseResult<()> {
        while self.input.accept_token("#;") {
            self.read_nested(Reader::read_datum)?;
        }
        Ok(())
    }

    /// `datum = atom | list | vector | ( "'" | "`" | "," | ",@" ) datum`
    fn read_datum(&mut self) -> ParseResult<Syntax> {
        self.skip_comments()?;
        let start = self.input.peek_span();
        let text = self.input.peek_text();
        let keyword = match text {
            "" | ")" | "]" | "." => {
                return Err(self
                    .input
                    .report_expected(&format!("a datum after `{}`", self.input.get_previous_text())));
            }
            "(" | "[" => return self.read_nested(Reader::read_list),
            "#(" | "#u8(" | "#U8(" => return self.read_nested(Reader::read_vector),
            "'" => "quote",
            "`" => "quasiquote",
            "," => "unquote",
            ",@" => "unquote-splicing",
            _ => return self.read_atom(),
        };
        self.input.advance();
        let elements = vec![Syntax::new_symbol(keyword, start), self.read_nested(Reader::read_datum)?];
        let span = self.input.get_span_since(start);
        Ok(Syntax::new_list(elements, Syntax::new_null(span), span))
    }

    fn read_nested(&mut self, read: fn(&mut Self) -> ParseResult<Syntax>) -> ParseResult<Syntax> {
        self.input.enter_nesting()?;
        let datum = read(self);
        self.input.exit_nesting();
        datum
    }

    /// `list = "(" data [ "." datum ] ")"`, or the same in square brackets
    fn read_list(&mut self) -> ParseResult<Syntax> {
        let open = self.input.peek_span();
        self.input.advance();
        let elements = self.read_data()?;
        let tail = if !elements.is_empty() && self.input.accept_token(".") {
            Some(self.read_datum()?)
        } else {
            None
        };
        self.skip_comments()?;
        let span = self.expect_closing_bracket(open)?;
        Ok(Syntax::new_list(elements, tail.unwrap_or(Syntax::new_null(span)), span))
    }

    /// `vector = ( "#(" | "#u8(" ) data ")"`
    fn read_vector(&mut self) -> ParseResult<Syntax> {
        let open = self.input.peek_span();
        self.input.advance();
        let elements = self.read_data()?;
        let span = self.expect_closing_bracket(open)?;
        let form = match self.source.get_text(open) {
            "#(" => Form::Vector(Syntax::new_list(elements, Syntax::new_null(span), span).into()),
            _ => Form::Literal(Datum::Bytevector(
                elements.iter().map(expect_byte).collect::<ParseResult<_>>()?,
            )),
        };
        Ok(Syntax { form, span })
    }

    /// Consumes the bracket that matches the one at `open`, and returns the span from `open` through it.
    fn expect_closing_bracket(&mut self, open: Span) -> ParseResult<Span> {
        let opener = self.source.get_text(open);
        let closer = if opener == "[" { "]" } else { ")" };
        if self.input.accept_token(closer) {
            return Ok(self.input.get_span_since(open));
        }
        Err(match self.input.peek_text() {
            "" => Diagnostic::new(Stage::Parser, open, format!("this `{opener}` is never closed"))
                .with_label(format!("the text ends before its `{closer}`"))
                .with_incomplete_input(),
            other @ (")" | "]") => {
                let line = self.source.find_line_number(open.start);
                (self
                    .input
                    .report_error(format!("this `{other}` does not match the `{opener}` on line {line}")))
                .with_label(format!("expected `{closer}`"))
            }
            "." => self.report_misplaced_token(),
            _ => self
                .input
                .report_expected(&format!("`{closer}`"))
                .with_help("only one datum can follow a dot"),
        })
    }

    fn report_misplaced_token(&self) -> Diagnostic {
        match self.input.peek_text() {
            "." => self
                .input
                .report_error("a dot can only stand before the last part of a list, as in `(a b . c)`"),
            closer => self.input.report_error(format!("this `{closer}` has nothing to close")),
        }
    }

    /// `atom = SYMBOL | STRING | CHAR | BOOL | NUMBER`
    fn read_atom(&mut self) -> ParseResult<Syntax> {
        let Token { kind, span, .. } = self.input.peek_token().expect("a token is next");
        let text = self.input.peek_text();
        self.input.advance();
        let literal = match kind {
            "symbol" if text.starts_with('|') => {
                return Ok(Syntax::new_symbol(&escapes::unescape_token(text, span)?, span));
            }
            "symbol" => return Ok(Syntax::new_symbol(text, span)),
            "string" => Datum::String(escapes::unescape_token(text, span)?.into()),
            "char" => Datum::Character(escapes::parse_character(&text[2..], span)?),
            "bool" => Datum::Boolean(text.contains(['t', 'T'])),
            _ => number::parse_number(text)
                .expect("the lexer classified `text` as a number")
                .map_err(|message| Diagnostic::new(Stage::Lexer, span, message))?,
        };
        Ok(Syntax { form: Form::Literal(literal), span })
    }
}

fn expect_byte(element: &Syntax) -> ParseResult<u8> {
    match element.form {
        Form::Literal(Datum::Fixnum(value @ 0..=255)) => Ok(value as u8),
        _ => Err(Diagnostic::new(Stage::Parser, element.span, "a bytevector holds integers from 0 to 255")),
    }
}
