//! toy: the first compiler of UCF's COP-3402. `1+5; 7-4;` prints the value of each statement.
//!
//! This is the smallest front end, and serves as the template for a new one.

use super::common::confusables;
use super::common::front_end::{FrontEnd, FrontEndArtifacts, InterpreterKind, TranslationRequest};
use super::common::infix::ast::{ExprKind, Expression, Item, Sequence};
use super::common::infix::ast_dump::AstDumper;
use super::common::infix::expressions::{ExpressionParser, ParseResult};
use super::common::infix::lexer::Lexicon;
use super::common::infix::{self, LanguageRules};
use super::common::program_writer::{Fragment, ProgramWriter, Redefinitions, SessionInput, TokenRewriter};
use super::common::scanner::{self, Lexeme};
use super::common::token::{Token, TokenClass};
use super::common::token_cursor::TokenCursor;
use super::common::typed::Program;
use crate::compiler::source::{Diagnostic, Source, Span};

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "toy",
    extensions: &["toy"],
    scan_tokens: |source| LEXICON.scan_tokens(source).collect(),
    check_syntax: |source| parse_program(source, LEXICON.tokenize_source(source, &mut Vec::new())?).map(drop),
    example: Some("1 + 2 * 3"),
    interpreter: Some(InterpreterKind::TreeWalking),
    program_writer: Some(ProgramWriter::new(write_input)),
    ..FrontEnd::DEFAULT
};

const LEXICON: Lexicon = Lexicon { scan_lexeme, explain_invalid_token };
const RULES: LanguageRules = LanguageRules { has_built_ins: false, has_static_variables: false };

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> Result<Program, Diagnostic> {
    let source = request.source;
    let tree = parse_program(source, LEXICON.tokenize_source(source, &mut artifacts.tokens)?);
    // The course's lexer emits a final `END` token. It is only displayed: the parser does not need it.
    let end = source.get_full_span().shrink_to_end();
    artifacts.tokens.push(Token { class: TokenClass::Punctuation, kind: "END", span: end });
    let tree = tree?;
    infix::check_program(&tree, RULES, request, artifacts, |dumper| dump_program(&tree, dumper))
}

fn scan_lexeme(text: &str, first: char) -> Lexeme {
    match first {
        '0'..='9' => (TokenClass::Literal, "NUMBER", text.bytes().take_while(u8::is_ascii_digit).count()),
        '+' | '-' | '*' | '/' | '%' => (TokenClass::Operator, "OPERATOR", 1),
        ';' => (TokenClass::Punctuation, "SEMICOLON", 1),
        '(' => (TokenClass::Open, "LPAREN", 1),
        ')' => (TokenClass::Close, "RPAREN", 1),
        '#' => scanner::scan_line_comment(text),
        _ => scanner::make_invalid_lexeme(first.len_utf8()),
    }
}

fn explain_invalid_token(text: &str, span: Span) -> Diagnostic {
    let mut error =
        confusables::report_unexpected_character(text.chars().next().expect("a token is never empty"), span);
    error.help.get_or_insert_with(|| "toy has only whole numbers, `+ - * / %`, parentheses and `;`".into());
    error
}

/// `statement_list = [ expression { ";" expression } [ ";" ] ]`
fn parse_program(source: &Source, tokens: &[Token]) -> ParseResult<Sequence> {
    let mut input = TokenCursor::new(source, tokens);
    let start = input.peek_span();
    let mut items = Vec::new();
    while input.peek_token().is_some() {
        let value = input.parse_expression()?;
        if !input.accept_token(";") && input.peek_token().is_some() {
            return Err(input.report_expected("an operator or `;`"));
        }
        // The last value is the program's result, so it needs no explicit print.
        let statement = match input.peek_token() {
            Some(_) => {
                Expression { span: input.get_span_since(value.span), kind: ExprKind::Print(value.into()) }
            }
            None => value,
        };
        items.push(Item::Expression(statement));
    }
    Ok(Sequence { yields_last: !items.is_empty(), items, span: input.get_span_since(start) })
}

fn dump_program(program: &Sequence, dumper: &mut AstDumper) {
    dumper.add_heading(0, "statement list", program.span);
    for statement in program.items.iter().map(Item::get_expression) {
        dumper.add_heading(1, "statement", statement.span);
        dumper
            .dump_expression(if let ExprKind::Print(value) = &statement.kind { value } else { statement }, 2);
    }
}

/// Converts an input for `:save`. A program prints every statement's value, so it only needs the final `;`.
fn write_input(input: &SessionInput, _: &mut Redefinitions) -> Result<Fragment, String> {
    let mut rewriter = TokenRewriter::new(input.source, LEXICON.scan_tokens(input.source));
    if rewriter.words.last().is_some_and(|word| word != ";") {
        rewriter.append_text(";");
    }
    Ok(rewriter.into_fragment())
}
