//! mini: the typed language of the University of Helsinki's compilers course.

mod lexer;
mod parser;
mod save;

use super::common::front_end::{
    ContinuationKeyword, FrontEnd, FrontEndArtifacts, InterpreterKind, TranslationRequest,
};
use super::common::infix::{self, LanguageRules};
use super::common::program_writer::ProgramWriter;
use super::common::typed::{Program, iter_built_in_names};
use crate::compiler::source::{Diagnostic, Source};
use lexer::LEXICON;

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "mini",
    extensions: &["mini"],
    scan_tokens: |source| LEXICON.scan_tokens(source).collect(),
    check_syntax,
    continuation: Some(ContinuationKeyword { word: "else", can_follow: can_take_else }),
    list_reserved_words,
    example: Some("1 + 2 * 3"),
    interpreter: Some(InterpreterKind::TreeWalking),
    program_writer: Some(ProgramWriter::new(save::write_input)),
    ..FrontEnd::DEFAULT
};

const RULES: LanguageRules = LanguageRules { has_built_ins: true, has_static_variables: false };

pub(super) fn translate_source(
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
) -> Result<Program, Diagnostic> {
    let tree = parser::parse_program(
        request.source,
        LEXICON.tokenize_source(request.source, &mut artifacts.tokens)?,
    )?;
    infix::check_program(&tree, RULES, request, artifacts, |dumper| dumper.dump_program(&tree))
}

fn check_syntax(source: &Source) -> Result<(), Diagnostic> {
    parser::parse_program(source, LEXICON.tokenize_source(source, &mut Vec::new())?).map(drop)
}

/// Whether `source` parses with an `else` branch appended. If it has a syntax error already, a following
/// `else` is assumed to belong to its `if`, provided that it contains one.
fn can_take_else(source: &Source) -> bool {
    if !LEXICON.scan_tokens(source).any(|token| source.get_text(token.span) == "if") {
        return false;
    }
    let extended = Source::new(source.id, None, format!("{}\nelse 0", source.text));
    check_syntax(&extended).is_ok() || check_syntax(source).is_err()
}

fn list_reserved_words() -> Vec<&'static str> {
    let types = parser::TYPE_NAMES.iter().map(|(name, _)| *name);
    lexer::KEYWORDS.into_iter().chain(types).chain(iter_built_in_names()).collect()
}
