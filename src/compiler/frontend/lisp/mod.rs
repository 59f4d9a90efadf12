//! lisp: the class language of Berkeley's CS164 and Brown's CS1260.
//!
//! It reuses Scheme's reader and is translated to Scheme's core tree. It has no macros.

mod environment;
mod forms;
mod functions;
mod primitives;
mod quote;
mod save;
mod translate;

use super::common::front_end::{FrontEnd, FrontEndArtifacts, InterpreterKind, Symbols, TranslationRequest};
use super::common::session_environment::SessionEnvironment;
use super::common::value_format::{ResultType, ValueFormat};
use super::scheme::core::{Program, make_library_call, make_unspecified};
use super::scheme::syntax::Syntax;
use super::scheme::{self, reader};
use crate::compiler::frontend::common::dialect::Dialect;
use crate::compiler::source::{Diagnostic, Span, Stage};
use forms::{TranslateResult, is_keyword, iter_built_in_names};
use std::rc::Rc;
use translate::Translator;

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "lisp",
    extensions: &["lisp"],
    scan_tokens: |source| {
        reader::scan_tokens(source).map(|token| scheme::classify_keyword(token, source, is_keyword)).collect()
    },
    check_syntax: scheme::FRONT_END.check_syntax,
    list_reserved_words: || iter_built_in_names().collect(),
    example: Some("(+ 1 (* 2 3))"),
    name_punctuation: scheme::FRONT_END.name_punctuation,
    interpreter: Some(InterpreterKind::Eval),
    tagged_dialect: Some(Dialect::Lisp),
    program_writer: Some(save::PROGRAM_WRITER),
    ..FrontEnd::DEFAULT
};

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> TranslateResult<Program> {
    let source_span = request.source.get_full_span();
    let is_interactive = request.session.is_some();
    let forms = scheme::read_source(request, artifacts, is_keyword)?;
    if !is_interactive {
        check_layout(&forms, source_span)?;
    }
    let earlier = request.session.map(SessionEnvironment::downcast_or_default).unwrap_or_default();
    let mut translator = Translator::new(Rc::unwrap_or_clone(earlier), is_interactive);
    let forms = translator.translate_top_level(&forms)?;
    let Translator { environment, locals, references, has_output, .. } = translator;
    artifacts.symbols =
        request.for_views.then(|| Symbols::from_nodes(scheme::dump_references(&references, source_span)));

    let mut program = Program { forms, locals, ..Program::default() };
    if has_output && is_interactive {
        program.forms.push(make_unspecified(source_span));
    }
    if request.is_interpreted {
        program = scheme::build_eval_program("%lisp-interpret", quote::quote_program(&program), source_span);
    }
    if is_interactive {
        artifacts.environment = Some(SessionEnvironment::new(Rc::new(environment)));
        artifacts.result = Some(ResultType { format: ValueFormat::Lisp, name: String::new() });
    } else {
        if !has_output {
            scheme::print_last_value(&mut program, "%lisp-print-result");
        }
        // In a session the runtime makes this call, so that it does not appear in each input's assembly.
        program.forms.insert(
            0,
            make_library_call("%enter-lisp", Vec::new(), Span { end: source_span.start, ..source_span }),
        );
    }
    Ok(program)
}

/// `program = { definition } expression`
fn check_layout(forms: &[Syntax], source_span: Span) -> TranslateResult<()> {
    let report_error = |span: Span, message: &str| Diagnostic::new(Stage::Parser, span, message);
    match &forms[forms.iter().take_while(|form| functions::is_definition(form)).count()..] {
        [_] => Ok(()),
        [] => Err(report_error(
            forms.last().map_or(source_span, |last| last.span).shrink_to_end(),
            "a program must end with an expression",
        )),
        [_, definition, ..] if functions::is_definition(definition) => {
            Err(report_error(definition.span, "definitions must come before the program's expression"))
        }
        [_, second, ..] => Err(report_error(second.span, "a program has only one expression")
            .with_help("to run several in turn, write (do first second ...)")),
    }
}
