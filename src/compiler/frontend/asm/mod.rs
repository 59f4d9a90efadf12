//! The front end for handwritten assembly. It generates no code: it finds the statements and the entry point.

mod completeness;
mod includes;
mod intel;
mod lexer;
mod statements;
mod tool_messages;

use super::common::front_end::{FrontEnd, FrontEndArtifacts, TranslationRequest};
use super::common::token::TokenClass;
use super::common::tree_dump::DumpNode;
use super::common::value_format::{ResultType, ValueFormat};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
pub use intel::{DialectReport, check_dialect};
use lexer::{SYNTAX_DIRECTIVES, Statement, StatementKind};
pub use statements::{ClassifiedStatement, StatementRole};
pub use tool_messages::{ASSEMBLY_FILE_NAMES, find_error, list_warnings};

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "asm",
    extensions: &["s", "asm"],
    scan_tokens: lexer::scan_tokens,
    check_syntax: completeness::check_is_complete,
    example: Some("movq $7, %rax"),
    ends_at_empty_line: true,
    list_dependencies: includes::list_included_paths,
    is_assembly: true,
    no_definitions_message: Some("asm keeps its registers from one input to the next, and no names"),
    ..FrontEnd::DEFAULT
};

pub struct Program {
    /// The source with normalized white space, at unchanged byte offsets.
    pub text: String,
    pub start: EntryPoint,
    /// Whether the program starts in Intel syntax, or `None` if its operands do not determine that.
    pub is_intel: Option<bool>,
    /// Every statement before `.end`.
    pub statements: Vec<ClassifiedStatement>,
    /// Whether any operand is a floating-point register.
    pub uses_float_registers: bool,
    /// The span of each occurrence of the symbol `entry`.
    pub entry_spans: Vec<Span>,
    /// The byte offset of `.end`, or else the length of the source.
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    /// No entry label: the lines execute in order, on the session's registers.
    Lines,
    Entry,
    Main,
}

pub fn parse_program(source: &Source) -> Program {
    let tokens = lexer::scan_tokens(source);
    let statements = lexer::parse_statements(source, &tokens);
    let has_label =
        |name: &str| statements.iter().any(|it| it.kind == StatementKind::Label && it.name == name);
    let iter_instructions =
        || statements.iter().filter(|statement| statement.kind == StatementKind::Instruction);
    let iter_operands = || iter_instructions().flat_map(|instruction| instruction.operands);
    let has_syntax_directive =
        statements.iter().any(|statement| statement.is_one_of(StatementKind::Directive, &SYNTAX_DIRECTIVES));
    let is_att = has_syntax_directive
        || iter_operands().any(|token| source.get_text(token.span).starts_with(['%', '$']));
    let is_intel =
        iter_operands().any(|token| token.kind == lexer::REGISTER || source.get_text(token.span) == "[");
    let entry_tokens =
        tokens.iter().filter(|token| matches!(source.get_text(token.span), "entry" | "entry:"));
    let end =
        statements.iter().position(|statement| statement.is_one_of(StatementKind::Directive, &[".end"]));
    Program {
        text: lexer::normalize_whitespace(source, &tokens),
        start: match (has_label("main"), has_label("entry")) {
            (true, _) => EntryPoint::Main,
            (_, true) => EntryPoint::Entry,
            _ => EntryPoint::Lines,
        },
        is_intel: (is_att || is_intel).then_some(!is_att),
        uses_float_registers: iter_operands()
            .any(|token| token.kind == lexer::REGISTER && source.get_text(token.span).contains(['m', 'M'])),
        statements: statements::classify_statements(source, &statements[..end.unwrap_or(statements.len())]),
        entry_spans: entry_tokens.map(|token| token.span).collect(),
        end: end.map_or(source.text.len(), |index| statements[index].span.to_range().start),
    }
}

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> Result<Program, Diagnostic> {
    let source = request.source;
    artifacts.tokens = lexer::scan_tokens(source);
    let statements = lexer::parse_statements(source, &artifacts.tokens);
    let program = parse_program(source);
    artifacts.ast = statements.iter().flat_map(|statement| dump_statement(source, statement)).collect();
    if let Some(error) = lexer::find_lexical_error(source, &artifacts.tokens) {
        return Err(error);
    }
    if program.start == EntryPoint::Lines && request.session.is_none() {
        let first_label = statements.iter().find(|statement| statement.kind == StatementKind::Label);
        let span = first_label.filter(|label| label.name.contains("start")).map(|label| label.span);
        return Err(Diagnostic::new(Stage::Linker, span, "this file defines neither `entry` nor `main`")
            .with_help("put `main:` before its first instruction and `ret` after its last; `entry:` also prints %rax"));
    }
    check_sections(source, &statements, program.start)?;
    artifacts.result = match program.start {
        EntryPoint::Lines => Some(ResultType { format: ValueFormat::Registers, name: String::new() }),
        EntryPoint::Entry if request.session.is_some() => {
            Some(ResultType { format: ValueFormat::Int, name: String::new() })
        }
        EntryPoint::Entry | EntryPoint::Main => None,
    };
    Ok(program)
}

/// Returns a node for `statement`, followed by a child node for each operand.
fn dump_statement(source: &Source, statement: &Statement) -> Vec<DumpNode> {
    let make_node =
        |depth, label: &str, span| DumpNode { depth, label: label.into(), annotation: None, span };
    let mut bracket_depth = 0;
    let operands = statement.operands.split(|token| {
        bracket_depth +=
            i32::from(token.class == TokenClass::Open) - i32::from(token.class == TokenClass::Close);
        bracket_depth == 0 && source.get_text(token.span) == ","
    });
    let spans = operands.filter_map(|tokens| Some(tokens.first()?.span.extend_to(tokens.last()?.span)));
    let colon = if statement.kind == StatementKind::Label { ":" } else { "" };
    let head = make_node(0, &format!("{}{colon}", statement.name), statement.span);
    std::iter::once(head).chain(spans.map(|span| make_node(1, source.get_text(span), span))).collect()
}

/// Rejects instructions in a data section and data in the execution path, both of which the assembler
/// accepts.
fn check_sections(source: &Source, statements: &[Statement], start: EntryPoint) -> Result<(), Diagnostic> {
    // With any of these directives, the section of a line cannot be determined statically.
    const OPAQUE_DIRECTIVES: [&str; 5] = [".macro", ".include", ".pushsection", ".previous", ".if"];
    if statements.iter().any(|statement| statement.is_one_of(StatementKind::Directive, &OPAQUE_DIRECTIVES)) {
        return Ok(());
    }
    let mut is_in_data = false;
    let mut is_reachable = start == EntryPoint::Lines;
    for statement in statements {
        let report_error =
            |message, help| Err(Diagnostic::new(Stage::Assembler, statement.span, message).with_help(help));
        if statement.is_one_of(StatementKind::Directive, &[".text", ".data", ".bss", ".section"]) {
            let directive_text = source.get_text(statement.span);
            is_in_data = [".data", ".bss", ".rodata"].iter().any(|name| directive_text.contains(name));
        } else if statement.kind == StatementKind::Instruction && is_in_data {
            return report_error(
                "this instruction is in a section for data",
                "put `.text` on a line before it",
            );
        } else if statement.kind == StatementKind::Instruction {
            is_reachable &= !statement.is_one_of(StatementKind::Instruction, &["jmp", "ret", "retq"]);
        } else if is_reachable
            && !is_in_data
            && statement.is_one_of(StatementKind::Directive, &[".string", ".asciz", ".ascii", ".quad"])
        {
            return report_error(
                "this data would be run as code",
                "put `.data` before it, and `.text` after it",
            );
        }
    }
    Ok(())
}
