//! The lexer for GNU assembler syntax, and the grouping of tokens into statements. The assembler validates
//! them.

use crate::compiler::frontend::common::confusables;
use crate::compiler::frontend::common::scanner::{Lexeme, make_invalid_lexeme, scan_line_comment};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};

const LABEL: &str = "label";
const DIRECTIVE: &str = "directive";
const MNEMONIC: &str = "mnemonic";
pub const SEPARATOR: &str = "separator";
pub const COMMA: &str = "comma";
pub const REGISTER: &str = "register";
pub const SYMBOL: &str = "symbol";

pub const SYNTAX_DIRECTIVES: [&str; 2] = [".intel_syntax", ".att_syntax"];

/// A label, a directive or an instruction.
pub struct Statement<'a> {
    pub kind: StatementKind,
    pub name: &'a str,
    pub operands: &'a [Token],
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Label,
    Directive,
    Instruction,
}

pub fn scan_tokens(source: &Source) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut is_statement_start = true;
    while let Some(first) = source.text[start..].chars().next() {
        let rest = &source.text[start..];
        if confusables::is_space(first) {
            is_statement_start |= matches!(first, '\n' | '\r');
            start += first.len_utf8();
            continue;
        }
        let (class, kind, length) = scan_lexeme(rest, first, is_statement_start);
        if class != TokenClass::Comment {
            is_statement_start = matches!(kind, LABEL | SEPARATOR);
        }
        tokens.push(Token { class, kind, span: source.create_span(start..start + length) });
        start += length;
    }
    tokens
}

/// Reports the first invalid token, which the assembler would reject with an obscure message or read as part
/// of a symbol.
pub fn find_lexical_error(source: &Source, tokens: &[Token]) -> Option<Diagnostic> {
    let span = tokens.iter().find(|token| token.class == TokenClass::Invalid)?.span;
    Some(match source.get_text(span).chars().next()? {
        '"' => Diagnostic::new(Stage::Lexer, span, "this string has no closing quote"),
        other => confusables::report_unexpected_character(other, span),
    })
}

/// Converts the white space between `tokens` to ASCII, which is all that the assembler accepts. Every byte
/// offset is preserved.
pub fn normalize_whitespace(source: &Source, tokens: &[Token]) -> String {
    let mut text = String::with_capacity(source.text.len());
    for token in tokens.iter().map(|token| token.span).chain([source.get_full_span().shrink_to_end()]) {
        let gap = &source.text[text.len()..token.to_range().start];
        text.extend(gap.bytes().enumerate().map(|(offset, byte)| match byte {
            b'\r' if !gap[offset..].starts_with("\r\n") => '\n',
            0x80.. => ' ',
            _ => char::from(byte),
        }));
        let spelling = source.get_text(token);
        // After a line marker such as `# 5 "main.c"`, the assembler would report lines of that file.
        match spelling
            .strip_prefix("# ")
            .filter(|rest| rest.starts_with(|it: char| it.is_ascii_digit()) && rest.contains('"'))
        {
            Some(rest) => text.extend(["##", rest]),
            None => text += spelling,
        }
    }
    text
}

fn scan_lexeme(rest: &str, first: char, is_statement_start: bool) -> Lexeme {
    let find_word_end = |start: usize| {
        rest[start..].find(|next| !is_word_character(next)).map_or(rest.len(), |offset| start + offset)
    };
    match first {
        '#' => scan_line_comment(rest),
        '/' if rest.starts_with("/*") => {
            (TokenClass::Comment, "comment", rest[2..].find("*/").map_or(rest.len(), |offset| offset + 4))
        }
        '/' if is_statement_start => scan_line_comment(rest),
        '"' => match measure_string(rest) {
            Some(length) => (TokenClass::Literal, "string", length),
            None => (TokenClass::Invalid, "unclosed string", rest.find(['\r', '\n']).unwrap_or(rest.len())),
        },
        '\'' => (TokenClass::Literal, "character", measure_character(rest)),
        '%' if find_word_end(1) > 1 => (TokenClass::Name, REGISTER, find_word_end(1)),
        ';' => (TokenClass::Punctuation, SEPARATOR, 1),
        ',' => (TokenClass::Punctuation, COMMA, 1),
        '(' | '[' => (TokenClass::Open, "bracket", 1),
        ')' | ']' => (TokenClass::Close, "bracket", 1),
        char::REPLACEMENT_CHARACTER => make_invalid_lexeme(first.len_utf8()),
        _ if confusables::get_ascii_equivalent(first).is_some() || first.is_control() => {
            make_invalid_lexeme(first.len_utf8())
        }
        _ if !is_word_character(first) => (TokenClass::Operator, "operator", first.len_utf8()),
        _ => {
            let (word, after) = rest.split_at(find_word_end(0));
            if is_statement_start { classify_first_word(word, after) } else { classify_operand_word(word) }
        }
    }
}

fn classify_first_word(word: &str, after: &str) -> Lexeme {
    let is_assigned = after.trim_start_matches([' ', '\t', '\u{a0}']).starts_with('=');
    if after.starts_with(':') {
        (TokenClass::Name, LABEL, word.len() + 1)
    } else if word.starts_with('.') || is_assigned {
        (TokenClass::Keyword, DIRECTIVE, word.len())
    } else {
        (TokenClass::Keyword, MNEMONIC, word.len())
    }
}

fn classify_operand_word(word: &str) -> Lexeme {
    if word.as_bytes()[0].is_ascii_digit() {
        (TokenClass::Literal, "number", word.len())
    } else {
        (TokenClass::Name, if is_register(word) { REGISTER } else { SYMBOL }, word.len())
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

fn measure_string(rest: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (offset, character) in rest.char_indices().skip(1).take_while(|&(_, character)| character != '\n') {
        if character == '"' && !is_escaped {
            return Some(offset + 1);
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    None
}

/// Returns the byte length of the character constant that starts `rest`. The closing quote is optional.
fn measure_character(rest: &str) -> usize {
    let count = if rest.starts_with("'\\") { 3 } else { 2 };
    let length = rest.chars().take(count).take_while(|&next| next != '\n').map(char::len_utf8).sum::<usize>();
    length + usize::from(rest[length..].starts_with('\''))
}

/// Whether `word` is a register name in Intel syntax, which has no `%` prefix.
fn is_register(word: &str) -> bool {
    const WORD_REGISTERS: [&str; 9] = ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip"];
    const BYTE_REGISTERS: [&str; 12] =
        ["al", "bl", "cl", "dl", "ah", "bh", "ch", "dh", "sil", "dil", "bpl", "spl"];
    let word = word.to_ascii_lowercase();
    let number = ["r", "xmm", "ymm"].iter().find_map(|prefix| word.strip_prefix(prefix));
    WORD_REGISTERS.contains(&word.trim_prefix(['r', 'e']))
        || BYTE_REGISTERS.contains(&&*word)
        || number.is_some_and(|number| {
            number.trim_end_matches(['b', 'w', 'd']).parse().is_ok_and(|index: u8| index < 16)
        })
}

/// `statement = LABEL | ( DIRECTIVE | MNEMONIC ) { operand_token }`
pub fn parse_statements<'a>(source: &'a Source, tokens: &'a [Token]) -> Vec<Statement<'a>> {
    let get_kind = |token: &Token| match token.kind {
        LABEL => Some(StatementKind::Label),
        DIRECTIVE => Some(StatementKind::Directive),
        MNEMONIC => Some(StatementKind::Instruction),
        _ => None,
    };
    let parse_statement = |group: &'a [Token]| {
        let last =
            group.iter().rposition(|token| token.class != TokenClass::Comment && token.kind != SEPARATOR)?;
        Some(Statement {
            kind: get_kind(&group[0])?,
            name: source.get_text(group[0].span).trim_end_matches(':'),
            operands: &group[1..=last],
            span: group[0].span.extend_to(group[last].span),
        })
    };
    tokens.chunk_by(|_, next| get_kind(next).is_none()).filter_map(parse_statement).collect()
}

impl Statement<'_> {
    pub fn is_one_of(&self, kind: StatementKind, names: &[&str]) -> bool {
        self.kind == kind && names.iter().any(|name| self.name.eq_ignore_ascii_case(name))
    }

    pub fn is_jump(&self) -> bool {
        self.kind == StatementKind::Instruction
            && (self.name.starts_with(['j', 'J']) || self.name.starts_with("loop"))
    }

    pub fn iter_symbols(&self) -> impl Iterator<Item = Span> {
        self.operands.iter().filter(|token| token.kind == SYMBOL).map(|token| token.span)
    }

    pub fn has_rip_operand(&self, source: &Source) -> bool {
        let is_rip =
            |token: &Token| source.get_text(token.span).trim_start_matches('%').eq_ignore_ascii_case("rip");
        self.operands.iter().any(is_rip)
    }
}
