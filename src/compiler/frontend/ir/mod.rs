//! The IR as a source language. `ir::parse` parses it; this module connects the result to the views and to a session.

mod ast_dump;
mod completeness;
mod session;

use super::common::front_end::{FrontEnd, FrontEndArtifacts, TranslationRequest};
use super::common::token::{Token, TokenClass};
use super::common::value_format::{ResultType, ValueFormat};
use crate::compiler::frontend::common::dialect::Dialect;
use crate::compiler::ir::parse::{self, IrToken, IrTokenKind, LoweredModule};
use crate::compiler::ir::{
    self, ENTRY, Function, Op, Operand, RuntimeFunction, TerminatorKind, UnaryOp, print,
};
use crate::compiler::source::{Diagnostic, Source, Stage};
use oxc_index::index_vec;
use session::IrEnvironment;

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "ir",
    extensions: &["ir"],
    example: Some("x = 6 * 7; return x"),
    default_views: Some("cfg,ir,asm"),
    scan_tokens: |source| classify_tokens(source, parse::scan_tokens(source).iter()).collect(),
    check_syntax: completeness::check_completeness,
    ends_at_empty_line: true,
    name_punctuation: ".",
    list_reserved_words: || {
        let names = ir::operation_table::OPERATORS.iter().map(|operator| operator.name);
        parse::list_keywords().chain(names.filter(|name| name.contains('_'))).collect()
    },
    ..FrontEnd::DEFAULT
};

pub struct IrProgram {
    pub module: ir::Module,
    /// The error that prevents running or building `module`. The views can still display it.
    pub run_error: Option<Diagnostic>,
}

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> Result<IrProgram, Diagnostic> {
    let source = request.source;
    let tokens = parse::scan_tokens(source);
    let valid_tokens = tokens.iter().take_while(|token| token.kind != IrTokenKind::Invalid);
    artifacts.tokens =
        classify_tokens(source, valid_tokens).filter(|token| token.class != TokenClass::Comment).collect();
    let mut ast = parse::parse_module(source, &tokens)?;
    if request.for_views {
        artifacts.ast = ast_dump::dump_module(&ast);
    }

    let definitions = request.session.map(|session| session.downcast_or_default::<IrEnvironment>());
    if let Some(definitions) = &definitions {
        definitions.add_callees(&mut ast);
    }
    let mut lowered = parse::lower_module(&ast, source.get_full_span(), Dialect::Lisp.get_display_names())?;
    let run_error = find_run_error(&lowered);
    let result_format = infer_result_format(&lowered.module.functions[ENTRY]).filter(|_| run_error.is_none());
    match definitions {
        Some(definitions) if lowered.scheme_construct.is_none() => {
            artifacts.environment = Some(definitions.add_input(&ast, &mut lowered.module)?);
            artifacts.result = result_format.map(|format| ResultType { format, name: String::new() });
        }
        _ => {
            lowered.module.functions[ENTRY].result_printer = result_format.map(|format| match format {
                ValueFormat::Bool => RuntimeFunction::PrintBool,
                _ => RuntimeFunction::PrintInt,
            });
        }
    }
    Ok(IrProgram { module: lowered.module, run_error })
}

fn find_run_error(LoweredModule { module, scheme_construct }: &LoweredModule) -> Option<Diagnostic> {
    if let Some(span) = *scheme_construct {
        let error = Diagnostic::new(
            Stage::Compiler,
            span,
            "IR with tagged values can be shown and optimised, but not run",
        );
        return Some(error.with_label("this is found only in such IR").with_help(
            "its printed form omits the contents of constants and the arities of closures: run the source program",
        ));
    }
    const MAX_LISTED_NAMES: usize = 10;
    let entry = &module.functions[ENTRY];
    let first = Operand::Var(*entry.parameters.first()?);
    let names = print::name_variables(entry);
    let mut listed: Vec<String> = entry
        .parameters
        .iter()
        .take(MAX_LISTED_NAMES)
        .map(|&parameter| format!("`{}`", names[parameter]))
        .collect();
    if entry.parameters.len() > MAX_LISTED_NAMES {
        listed.push(format!("{} more", entry.parameters.len() - MAX_LISTED_NAMES));
    }
    let message = match &listed[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last} have no values", others.join(", "))
        }
        _ => format!("{} has no value", listed[0]),
    };
    let first_use = entry.iter_blocks().find_map(|block| {
        let instruction = block.instructions.iter().find(|instruction| instruction.operands.contains(&first));
        let terminator = block.terminator.operands.contains(&first).then_some(block.terminator.origin);
        instruction.map(|instruction| instruction.origin).or(terminator)
    });
    let span = first_use.unwrap_or(entry.origin).span;
    let help = format!(
        "a variable that is never defined is a parameter; define it first, as in `{} = 1`",
        names[entry.parameters[0]]
    );
    Some(
        Diagnostic::new(Stage::Compiler, span, format!("this cannot run, because {message}")).with_help(help),
    )
}

/// Returns `Bool` if only comparisons and Bools reach the returns of `function`, or `None` if it returns no value.
fn infer_result_format(function: &Function) -> Option<ValueFormat> {
    let returns = function.iter_blocks().filter(|block| block.terminator.kind == TerminatorKind::Return);
    let mut worklist: Vec<Operand> =
        returns.flat_map(|block| block.terminator.operands.iter().copied()).collect();
    worklist.first()?;
    // The operands that each variable may be a copy of. `Operand::Int(0)` is a placeholder for any computed integer.
    let mut sources = index_vec![Vec::new(); function.variables.len()];
    for block in function.iter_blocks() {
        block
            .phis
            .iter()
            .for_each(|phi| sources[phi.result].extend(phi.inputs.iter().map(|&(_, input)| input)));
        for instruction in &block.instructions {
            let Some(result) = instruction.result else { continue };
            sources[result].extend(match instruction.op {
                Op::Copy => &instruction.operands[..],
                Op::Select(_) => &instruction.operands[2..],
                Op::Compare(_) | Op::Unary(UnaryOp::Not) => &[],
                _ => &[Operand::Int(0)],
            });
        }
    }
    while let Some(operand) = worklist.pop() {
        match operand {
            Operand::Var(var) => worklist.append(&mut sources[var]),
            Operand::Bool(_) => {}
            _ => return Some(ValueFormat::Int),
        }
    }
    Some(ValueFormat::Bool)
}

fn classify_tokens<'a>(
    source: &Source,
    tokens: impl Iterator<Item = &'a IrToken>,
) -> impl Iterator<Item = Token> {
    tokens.filter_map(|&IrToken { kind, span }| {
        let text = source.get_text(span);
        let (class, kind) = match kind {
            IrTokenKind::Name if matches!(text, "true" | "false" | "unit") => (TokenClass::Literal, "const"),
            IrTokenKind::Name if parse::list_keywords().any(|keyword| keyword == text) => {
                (TokenClass::Keyword, "key")
            }
            IrTokenKind::Name | IrTokenKind::Field => (TokenClass::Name, "name"),
            IrTokenKind::Number => (TokenClass::Literal, "number"),
            IrTokenKind::TaggedConstant => (TokenClass::Literal, "const"),
            IrTokenKind::String => (TokenClass::Literal, "string"),
            IrTokenKind::Operator => (TokenClass::Operator, "op"),
            // No instruction spans lines, so an unclosed bracket must not make the input incomplete.
            IrTokenKind::Open | IrTokenKind::Close | IrTokenKind::Punctuation => {
                (TokenClass::Punctuation, "punct")
            }
            IrTokenKind::Separator if text == ";" => (TokenClass::Punctuation, "punct"),
            IrTokenKind::Separator => return None,
            IrTokenKind::Comment => (TokenClass::Comment, "comment"),
            IrTokenKind::Invalid => (TokenClass::Invalid, "invalid"),
        };
        Some(Token { class, kind, span })
    })
}
