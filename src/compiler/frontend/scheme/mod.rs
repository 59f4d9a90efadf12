//! Scheme: the language of Ghuloum's incremental compiler, extended to run textbook programs.
//!
//! ```text
//! text ─ reader ─▶ syntax ─ expand ─▶ core tree ─ compile ─▶ IR
//! ```

pub mod compile;
pub mod core;
pub mod datum;
pub mod expand;
pub mod library;
pub mod primitives;
pub mod reader;
pub(super) mod save;
pub mod syntax;

use self::core::{ExprKind, Program, make_constant, make_library_call};
use super::common::front_end::{FrontEnd, FrontEndArtifacts, InterpreterKind, Symbols, TranslationRequest};
use super::common::session_environment::SessionEnvironment;
use super::common::token::{Token, TokenClass};
use super::common::tree_dump::{DumpNode, TreeDump};
use super::common::value_format::{ResultType, ValueFormat};
use crate::compiler::frontend::common::dialect::Dialect;
use crate::compiler::source::{Diagnostic, Source, Span};
use datum::Datum;
use expand::{LoadedForms, NameReference};
use rustc_hash::FxHashSet;
use syntax::{Form, Syntax};

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "scheme",
    extensions: &["scm"],
    scan_tokens: |source| {
        reader::scan_tokens(source).map(|token| classify_keyword(token, source, expand::is_keyword)).collect()
    },
    check_syntax: |source| reader::read_forms(source, &mut Vec::new()).map(drop),
    list_reserved_words: || {
        expand::iter_keywords()
            .chain(library::list_public_names())
            .chain(primitives::iter_primitive_names())
            .collect()
    },
    example: Some("(+ 1 (* 2 3))"),
    name_punctuation: "!$%&*+-./:<=>?^~",
    list_dependencies: list_loaded_paths,
    interpreter: Some(InterpreterKind::Eval),
    tagged_dialect: Some(Dialect::Scheme),
    program_writer: Some(save::PROGRAM_WRITER),
    ..FrontEnd::DEFAULT
};

/// A program that references one of these procedures may modify a file before loading it, so its files are not
/// preloaded.
const FILE_WRITERS: [&str; 5] = [
    "open-output-file",
    "open-binary-output-file",
    "call-with-output-file",
    "with-output-to-file",
    "delete-file",
];

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> Result<Program, Diagnostic> {
    let source_span = request.source.get_full_span();
    let forms = read_source(request, artifacts, expand::is_keyword)?;
    let expand::Expansion { mut program, top_level, references, loads } =
        expand::expand_program(&forms, request)?;
    artifacts.symbols =
        request.for_views.then(|| Symbols::from_nodes(dump_references(&references, source_span)));
    artifacts.environment = request.session.map(|_| SessionEnvironment::new(top_level));

    let has_value = (program.forms.last()).is_some_and(|last| {
        !matches!(last.kind, ExprKind::Define(..) | ExprKind::Constant(Datum::Unspecified))
    });
    if request.is_interpreted {
        let definitions = if request.session.is_none() { list_definitions(&program) } else { Vec::new() };
        program = build_interpreter_program(&forms, &loads, definitions, source_span)?;
    }
    match request.session {
        Some(_) if has_value => {
            artifacts.result = Some(ResultType { format: ValueFormat::Scheme, name: String::new() })
        }
        None if has_value => print_last_value(&mut program, "%print-result"),
        _ => {}
    }
    Ok(program)
}

/// The names that `program` defines at its top level, as symbols.
fn list_definitions(program: &Program) -> Vec<Datum> {
    let names = program.forms.iter().filter_map(|form| match &form.kind {
        ExprKind::Define(name, _) => Some(Datum::Symbol(name.clone())),
        _ => None,
    });
    names.collect()
}

/// Builds one interpreter call per form, so that an error is reported at its top-level form. `definitions`
/// lets the interpreter distinguish a use before definition from an unbound variable.
fn build_interpreter_program(
    forms: &[Syntax],
    loads: &LoadedForms,
    definitions: Vec<Datum>,
    source_span: Span,
) -> Result<Program, Diagnostic> {
    let mut program = Program::default();
    if !definitions.is_empty() {
        program = build_eval_program(
            "%declare-globals",
            Datum::from_elements(definitions, Datum::Null),
            source_span,
        );
    }
    for name in expand::list_shadowed_macros(forms) {
        program.forms.push(make_library_call(
            "%announce-procedure",
            vec![make_constant(Datum::Symbol(name), source_span)],
            source_span,
        ));
    }
    let mut worklist: Vec<&Syntax> = forms.iter().rev().collect();
    while let Some(form) = worklist.pop() {
        if let Some(loaded) = loads.get(&form.span) {
            worklist.extend(loaded.iter().rev());
            continue;
        }
        let quoted = expand::quote_forms(std::slice::from_ref(form), form.span)?;
        program.forms.extend(build_eval_program("%interpret", quoted, form.span).forms);
    }
    Ok(program)
}

/// Reads the source, and stores its tokens and its AST dump in `artifacts`.
pub(super) fn read_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
    is_keyword: fn(&str) -> bool,
) -> Result<Vec<Syntax>, Diagnostic> {
    let forms = reader::read_forms(request.source, &mut artifacts.tokens);
    if request.for_views {
        artifacts
            .tokens
            .iter_mut()
            .for_each(|token| *token = classify_keyword(*token, request.source, is_keyword));
        artifacts.ast = reader::dump_forms(forms.as_deref().unwrap_or_default(), request.source);
    }
    forms
}

/// Reclassifies `token` as a keyword for syntax highlighting. The reader treats keywords as ordinary symbols.
pub(super) fn classify_keyword(token: Token, source: &Source, is_keyword: fn(&str) -> bool) -> Token {
    let is_keyword = token.class == TokenClass::Name && is_keyword(source.get_text(token.span));
    Token { class: if is_keyword { TokenClass::Keyword } else { token.class }, ..token }
}

/// Builds a program that passes `forms` to the library procedure `interpreter`.
pub(super) fn build_eval_program(interpreter: &str, forms: Datum, span: Span) -> Program {
    let forms = make_constant(forms, span);
    Program { forms: vec![make_library_call(interpreter, vec![forms], span)], ..Program::default() }
}

pub(super) fn print_last_value(program: &mut Program, printer: &str) {
    if let Some(last) = program.forms.pop() {
        let span = last.span;
        program.forms.push(make_library_call(printer, vec![last], span));
    }
}

/// Builds the types view of a dynamically typed language: each name, with the category of its binding.
pub(super) fn dump_references(references: &[NameReference], source_span: Span) -> TreeDump {
    let heading = DumpNode {
        depth: 0,
        label: "names (types wait for run time)".into(),
        annotation: None,
        span: source_span,
    };
    let mut seen = FxHashSet::default();
    let nodes = references.iter().filter(|reference| seen.insert((&reference.name, reference.category))).map(
        |reference| {
            let category = match reference.category {
                "free" if primitives::is_primitive(&reference.name) => "primitive",
                "free" if library::is_defined(&reference.name) => "library",
                "free" => "not defined yet",
                category => category,
            };
            DumpNode {
                depth: 1,
                label: reference.name.to_string(),
                annotation: Some(category.into()),
                span: reference.span,
            }
        },
    );
    if references.is_empty() { TreeDump::new() } else { std::iter::once(heading).chain(nodes).collect() }
}

/// Returns the paths in the top-level `(load "path")` forms of `source`, whose files are compiled with it.
fn list_loaded_paths(source: &Source) -> Vec<String> {
    let has_any_word = |words: &[&str]| words.iter().any(|word| source.text.contains(word));
    if !has_any_word(&["load"]) || has_any_word(&FILE_WRITERS) {
        return Vec::new();
    }
    let find_load_path = |form: &Syntax| match (&*form.get_head()?.name, &form.iter_elements().nth(1)?.form) {
        ("load", Form::Literal(Datum::String(path))) => Some(path.to_string()),
        _ => None,
    };
    reader::read_forms(source, &mut Vec::new())
        .unwrap_or_default()
        .iter()
        .filter_map(find_load_path)
        .collect()
}
