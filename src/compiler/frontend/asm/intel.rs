//! Finds Intel syntax that GNU as accepts, but with another meaning than nasm gives it.
//!
//! | Text | nasm | GNU as | Here |
//! |---|---|---|---|
//! | `qword [rsp]` | 8 bytes at `rsp` | `[rsp + 8]` | Rewritten to `qword ptr [rsp]` |
//! | `byte -8` | -8 | `1 - 8` | An error |
//! | `; inc rbx` | A comment | A statement | An error; after `.intel_syntax`, a warning |
//! | `010` | 10 | 8 | An error, except after `.intel_syntax` |
//! | `1 << 2 + 1` | 8 | 5 | Likewise |
//! | `mov rax, label` | The address | A load | Likewise |
//!
//! Only GNU as has the directive `.intel_syntax`, so it states which meaning the author intends.

use super::lexer::{self, Statement, StatementKind};
use crate::compiler::frontend::common::token::{Token, TokenClass};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each size keyword of either assembler, and the name that GNU as and clang accept before `ptr`.
const SIZE_KEYWORDS: [(&str, &str); 15] = [
    ("byte", "byte"),
    ("word", "word"),
    ("dword", "dword"),
    ("fword", "fword"),
    ("qword", "qword"),
    ("mmword", "qword"),
    ("near", "qword"),
    ("tbyte", "tbyte"),
    ("tword", "tbyte"),
    ("oword", "xmmword"),
    ("xmmword", "xmmword"),
    ("yword", "ymmword"),
    ("ymmword", "ymmword"),
    ("zword", "zmmword"),
    ("zmmword", "zmmword"),
];
/// Keywords of nasm that GNU as parses as ordinary symbols.
const NASM_ONLY_KEYWORDS: [&str; 3] = ["tword", "yword", "zword"];
const OPERATOR_KEYWORDS: [&str; 17] = [
    "far", "short", "offset", "flat", "and", "or", "xor", "not", "mod", "shl", "shr", "eq", "ne", "lt", "le",
    "gt", "ge",
];
/// Each binary operator, with its precedence in GNU as and in nasm. A higher one binds tighter.
const PRECEDENCES: [(&str, u8, u8); 9] = [
    ("*", 3, 6),
    ("/", 3, 6),
    ("<<", 3, 4),
    (">>", 3, 4),
    ("&", 2, 3),
    ("^", 2, 2),
    ("|", 2, 1),
    ("+", 1, 5),
    ("-", 1, 5),
];
const PREFIXES: [&str; 6] = ["rep", "repe", "repz", "repne", "repnz", "lock"];

#[derive(Default)]
pub struct DialectReport {
    /// The replacement text that the assembler receives for each span, in source order.
    pub replacements: Vec<(Span, String)>,
    pub warnings: Vec<Diagnostic>,
    /// The first error in source order.
    pub error: Option<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OperandSyntax {
    Att,
    /// Selected by `.intel_syntax`.
    DeclaredIntel,
    /// Inferred from the operands or a setting, so the author may intend nasm's semantics.
    InferredIntel,
}

struct DialectChecker<'a> {
    source: &'a Source,
    dialect: OperandSyntax,
    /// The first statement that defines each label and constant.
    definitions: FxHashMap<&'a str, &'a Statement<'a>>,
    report: DialectReport,
}

pub fn is_size_keyword(word: &str) -> bool {
    get_gnu_size(word).is_some()
}

fn get_gnu_size(word: &str) -> Option<&'static str> {
    SIZE_KEYWORDS.iter().find(|(keyword, _)| word.eq_ignore_ascii_case(keyword)).map(|&(_, size)| size)
}

pub fn check_dialect(source: &Source, starts_in_intel: bool) -> DialectReport {
    let tokens = lexer::scan_tokens(source);
    let mut statements = lexer::parse_statements(source, &tokens);
    statements.truncate(
        statements.iter().take_while(|it| !it.is_one_of(StatementKind::Directive, &[".end"])).count(),
    );
    let get_first_symbol =
        |statement: &Statement| statement.iter_symbols().next().map(|span| source.get_text(span));
    let definitions = statements.iter().rev().filter_map(|statement| match statement.kind {
        StatementKind::Instruction => None,
        _ if statement
            .is_one_of(StatementKind::Directive, &[".equ", ".equiv", ".set", ".comm", ".lcomm"]) =>
        {
            Some((get_first_symbol(statement)?, statement))
        }
        StatementKind::Directive if statement.name.starts_with('.') => None,
        _ => Some((statement.name, statement)),
    });
    let macros: FxHashSet<&str> = statements
        .iter()
        .filter(|it| it.is_one_of(StatementKind::Directive, &[".macro"]))
        .filter_map(get_first_symbol)
        .collect();
    let mut checker = DialectChecker {
        source,
        dialect: if starts_in_intel { OperandSyntax::InferredIntel } else { OperandSyntax::Att },
        definitions: definitions.collect(),
        report: DialectReport::default(),
    };

    // On the line of `.intel_syntax`, `;` is unambiguously the GNU statement separator.
    let mut directive_line = 0;
    let mut separators = list_separators_before_text(source, &tokens).into_iter().peekable();
    for statement in statements.iter().map(Some).chain([None]) {
        let end = statement.map_or(u32::MAX, |statement| statement.span.end);
        while let Some(separator) = separators.next_if(|separator| separator.start < end) {
            if source.find_line_number(separator.start) != directive_line {
                checker.report_separator(separator);
            }
        }
        let Some(statement) = statement else { break };
        if statement.is_one_of(StatementKind::Directive, &[".intel_syntax"]) {
            checker.dialect = OperandSyntax::DeclaredIntel;
            directive_line = source.find_line_number(statement.span.start);
        } else if statement.is_one_of(StatementKind::Directive, &[".att_syntax"]) {
            checker.dialect = OperandSyntax::Att;
        } else {
            statement.operands.iter().for_each(|token| checker.check_character(token));
            if statement.kind == StatementKind::Instruction && !macros.contains(statement.name) {
                checker.check_instruction(statement);
            }
        }
    }
    checker.report
}

/// The first `;` of each line on which text follows it, except after a prefix, as in `rep; movsb`.
fn list_separators_before_text(source: &Source, tokens: &[Token]) -> Vec<Span> {
    let is_prefix =
        |token: &Token| PREFIXES.iter().any(|it| source.get_text(token.span).eq_ignore_ascii_case(it));
    let is_same_line = |left: &Token, right: &Token| {
        !source.text[left.span.to_range().end..right.span.to_range().start].contains(['\n', '\r'])
    };
    let find_separator = |line: &[Token]| {
        let last_text =
            line.iter().rposition(|it| it.class != TokenClass::Comment && it.kind != lexer::SEPARATOR)?;
        (0..last_text)
            .find(|&index| {
                line[index].kind == lexer::SEPARATOR && !line[..index].last().is_some_and(is_prefix)
            })
            .map(|index| line[index].span)
    };
    tokens.chunk_by(is_same_line).filter_map(find_separator).collect()
}

impl<'a> DialectChecker<'a> {
    fn get_text(&self, token: Option<&Token>) -> &'a str {
        token.map_or("", |token| self.source.get_text(token.span))
    }

    fn report_error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report
            .error
            .get_or_insert_with(|| Diagnostic::new(Stage::Assembler, span, message).with_help(help));
    }

    fn report_warning(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.report.warnings.push(Diagnostic::new(Stage::Assembler, span, message).with_help(help));
    }

    fn report_separator(&mut self, span: Span) {
        const HELP: &str = "start a comment with `#`, and put each statement on a line of its own";
        match self.dialect {
            OperandSyntax::Att => {}
            OperandSyntax::DeclaredIntel => self.report_warning(
                span,
                "the text after `;` is assembled: it is not a comment, as it is in nasm",
                HELP,
            ),
            OperandSyntax::InferredIntel => self.report_error(
                span,
                "`;` is ambiguous in Intel syntax: it starts a comment in nasm, and a statement in GNU as",
                HELP,
            ),
        }
    }

    /// In a character constant, GNU as drops the backslash of an unknown escape sequence, so `'\0'` is 48.
    fn check_character(&mut self, token: &Token) {
        let text = self.get_text(Some(token));
        let Some(escaped) = text.strip_prefix("'\\").and_then(|rest| rest.chars().next()) else { return };
        let is_unknown = escaped.is_ascii_alphanumeric() && !"bfnrt".contains(escaped);
        if is_unknown || (text == "'\\'" && self.dialect == OperandSyntax::InferredIntel) {
            let message =
                format!("GNU as reads `{text}` as the character `{escaped}`, which is {}", escaped as u32);
            self.report_error(token.span, message, "write the character's code as a number");
        }
    }

    fn check_instruction(&mut self, instruction: &Statement) {
        if self.dialect == OperandSyntax::Att {
            return;
        }
        let tokens: Vec<Token> =
            instruction.operands.iter().filter(|token| token.class != TokenClass::Comment).cloned().collect();
        let operands: Vec<&[Token]> = tokens.split(|token| token.kind == lexer::COMMA).collect();
        let takes_data = operands.len() > 1 || instruction.is_one_of(StatementKind::Instruction, &["push"]);
        for operand in operands {
            self.check_keywords(operand);
            if self.dialect == OperandSyntax::InferredIntel {
                operand.iter().for_each(|token| self.check_literal(token));
                self.check_operators(operand);
                if takes_data && !instruction.is_one_of(StatementKind::Instruction, &["lea"]) {
                    self.check_bare_symbol(operand);
                }
            }
        }
    }

    /// Without `ptr`, GNU as reads a size keyword as its number of bytes, as in `[rax + rcx*qword]`.
    fn check_keywords(&mut self, operand: &[Token]) {
        let last_bracket = operand.iter().rposition(|token| self.get_text(Some(token)) == "[");
        for (index, token) in operand.iter().enumerate().filter(|(_, token)| token.kind == lexer::SYMBOL) {
            let (word, next) = (self.get_text(Some(token)), operand.get(index + 1));
            let (lowercase, next_text) = (word.to_ascii_lowercase(), self.get_text(next));
            let size = get_gnu_size(word);
            if next_text.eq_ignore_ascii_case("ptr")
                || (size.is_none() && !OPERATOR_KEYWORDS.contains(&&*lowercase))
            {
                continue;
            }
            let follows_operator = operand[..index].last().is_some_and(|it| it.class == TokenClass::Operator);
            let precedes_value = next.is_some_and(|next| {
                matches!(next.class, TokenClass::Name | TokenClass::Literal | TokenClass::Open)
            });
            if self.definitions.contains_key(word) && !precedes_value {
                if !NASM_ONLY_KEYWORDS.contains(&&*lowercase) {
                    let message =
                        format!("in Intel syntax, GNU as reads `{word}` as a keyword, not as your symbol");
                    self.report_error(token.span, message, "rename the symbol");
                }
            } else if follows_operator || !(precedes_value || matches!(next_text, "+" | "-" | "~")) {
                // The keyword is a term of a constant expression.
            } else if let Some(size) = size.filter(|_| last_bracket.is_some_and(|bracket| bracket > index)) {
                self.report.replacements.push((token.span, format!("{size} ptr ")));
            } else if lowercase == "far" {
                let help = "for a far pointer in memory, write `fword ptr [...]`";
                self.report_error(token.span, format!("GNU as reads `{word}` here as a number"), help);
            } else if size.is_some() {
                let help = "remove it, or put it before the memory operand, as in `mov byte [rax], 5`";
                self.report_error(
                    token.span,
                    format!("GNU as reads `{word}` here as a number, not as a size"),
                    help,
                );
            }
        }
    }

    fn check_literal(&mut self, token: &Token) {
        let text = self.get_text(Some(token));
        if text.starts_with('0')
            && let (Ok(decimal), Ok(octal)) = (text.parse::<u128>(), u128::from_str_radix(text, 8))
            && decimal != octal
        {
            let message =
                format!("`{text}` is ambiguous: it is {decimal} in nasm, and octal for {octal} in GNU as");
            self.report_error(token.span, message, format!("write `{decimal}` or `{octal}`"));
        } else if text.starts_with('"') {
            let message = format!("GNU as reads `{text}` as the name of a symbol, not as characters");
            self.report_error(token.span, message, "put one character in single quotes, as in `'a'`");
        }
    }

    /// Runs the operator stack of a precedence parser, until the two assemblers disagree on a reduction.
    fn check_operators(&mut self, operand: &[Token]) {
        // A `None` entry in `stack` represents an opening bracket.
        let mut stack: Vec<Option<(&str, u8, u8)>> = Vec::new();
        for [previous, token] in operand.array_windows() {
            match token.class {
                TokenClass::Open => stack.push(None),
                TokenClass::Close => while let Some(Some(_)) = stack.pop() {},
                _ => {}
            }
            let is_binary =
                matches!(previous.class, TokenClass::Name | TokenClass::Literal | TokenClass::Close);
            if token.class != TokenClass::Operator || !is_binary {
                continue;
            }
            let rest = &self.source.text[token.span.to_range().start..];
            let Some(&(right, gnu_precedence, nasm_precedence)) =
                PRECEDENCES.iter().find(|(name, ..)| rest.starts_with(name))
            else {
                if rest.starts_with(['<', '>']) {
                    let message = "a true comparison is ambiguous: it is 1 in nasm, and -1 in GNU as";
                    self.report_error(token.span, message, "write the value as a number");
                }
                continue;
            };
            while let Some(&Some((left, left_gnu, left_nasm))) = stack.last() {
                if (left_gnu >= gnu_precedence) != (left_nasm >= nasm_precedence) {
                    let message = format!("nasm and GNU as group `{left}` and `{right}` differently");
                    return self.report_error(token.span, message, "add parentheses");
                } else if left_gnu < gnu_precedence {
                    break;
                }
                stack.pop();
            }
            stack.push(Some((right, gnu_precedence, nasm_precedence)));
        }
    }

    /// GNU as treats a bare symbol as a memory operand, unless it is already defined as a constant.
    fn check_bare_symbol(&mut self, operand: &[Token]) {
        let is_explicit = |token| {
            ["[", "offset", "ptr"].iter().any(|it| self.get_text(Some(token)).eq_ignore_ascii_case(it))
        };
        let mut symbols = operand.iter().filter(|token| token.kind == lexer::SYMBOL);
        // The difference of two labels is a constant.
        let (Some(symbol), None) = (symbols.next(), symbols.next()) else { return };
        let name = self.get_text(Some(symbol));
        let Some(definition) = self.definitions.get(name).filter(|_| !operand.iter().any(is_explicit)) else {
            return;
        };
        if definition.kind == StatementKind::Label
            || definition.is_one_of(StatementKind::Directive, &[".comm", ".lcomm"])
        {
            let message =
                format!("`{name}` is ambiguous: it is an address in nasm, and a load from it in GNU as");
            let help =
                format!("`lea rax, [rip + {name}]` gets the address, and `mov rax, [rip + {name}]` loads");
            self.report_error(symbol.span, message, help);
        } else if definition.span.start > symbol.span.start {
            let message = format!("`{name}` is defined later, so GNU as reads it as a memory operand");
            self.report_error(symbol.span, message, format!("define it first, or write `offset {name}`"));
        }
    }
}
