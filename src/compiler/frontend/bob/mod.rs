//! bob: a workshop language with one statement per line, whose variables are `.quad`s in `.data`.

mod lexer;
mod parser;
mod save;

use super::common::front_end::{
    ContinuationKeyword, FrontEnd, FrontEndArtifacts, InterpreterKind, TranslationRequest,
};
use super::common::infix::{self, LanguageRules};
use super::common::program_writer::ProgramWriter;
use super::common::typed::Program;
use crate::compiler::source::Diagnostic;
use lexer::LEXICON;

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    name: "bob",
    extensions: &["bob"],
    scan_tokens: |source| LEXICON.scan_tokens(source).collect(),
    check_syntax: |source| {
        parser::parse_program(source, LEXICON.tokenize_source(source, &mut Vec::new())?).map(drop)
    },
    // `else` precedes its `end`, so it can never follow a complete input.
    continuation: Some(ContinuationKeyword { word: "else", can_follow: |_| false }),
    list_reserved_words: || lexer::KEYWORDS.to_vec(),
    example: Some("print 1 + 2"),
    interpreter: Some(InterpreterKind::TreeWalking),
    program_writer: Some(ProgramWriter::new(save::write_input)),
    ..FrontEnd::DEFAULT
};

const RULES: LanguageRules = LanguageRules { has_built_ins: false, has_static_variables: true };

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
