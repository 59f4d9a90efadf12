//! The error that a stage reports when it rejects a program.

use super::{Span, find_closest_name};

/// The stage that reported an error. Diagnostics name it, because students need to learn which stage detects what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Lexer,
    Parser,
    Expander,
    Resolver,
    TypeChecker,
    Verifier,
    Compiler,
    Assembler,
    Linker,
    RunTime,
    /// A speculative run stopped before a side effect. This is not an error in the program.
    Speculation,
}

impl Stage {
    pub fn get_name(self) -> &'static str {
        match self {
            Stage::Lexer => "lexer",
            Stage::Parser => "parser",
            Stage::Expander => "expander",
            Stage::Resolver => "resolver",
            Stage::TypeChecker => "type checker",
            Stage::Verifier => "verifier",
            Stage::Compiler => "compiler",
            Stage::Assembler => "assembler",
            Stage::Linker => "linker",
            Stage::RunTime => "run time",
            Stage::Speculation => "speculative run",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub stage: Stage,
    pub message: String,
    pub span: Option<Span>,
    /// A short annotation that is printed beside the caret.
    pub label: Option<String>,
    /// A suggested fix.
    pub help: Option<String>,
    /// The error is an unexpected end of input, so the prompt should read a continuation line.
    pub is_incomplete_input: bool,
}

impl Diagnostic {
    pub fn new(stage: Stage, span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            stage,
            message: message.into(),
            span: span.into(),
            label: None,
            help: None,
            is_incomplete_input: false,
        }
    }

    pub fn with_label(self, label: impl Into<String>) -> Diagnostic {
        Diagnostic { label: Some(label.into()), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn with_incomplete_input(self) -> Diagnostic {
        Diagnostic { is_incomplete_input: true, ..self }
    }

    /// Adds a "did you mean" help if one of `candidates` is close to `misspelled`.
    pub fn with_suggestion<'a>(
        self,
        misspelled: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        match find_closest_name(misspelled, candidates) {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}
