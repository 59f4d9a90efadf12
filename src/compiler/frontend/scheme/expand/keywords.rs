//! The keywords of the core forms, and their usage for error messages.

use super::error::report_error;
use crate::compiler::frontend::scheme::syntax::Syntax;
use crate::compiler::source::{Diagnostic, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Quote,
    Quasiquote,
    If,
    Set,
    Lambda,
    CaseLambda,
    Define,
    Begin,
    Let,
    Letrec,
    DefineSyntax,
    LetSyntax,
    LetrecSyntax,
    SyntaxRules,
    SyntaxError,
    Import,
    LibraryMacros,
    /// Auxiliary syntax, such as `else`, which is valid only inside another form.
    Auxiliary(&'static str),
}

/// Each keyword and its usage.
pub const KEYWORDS: [(&str, Keyword, &str); 23] = [
    ("quote", Keyword::Quote, "(quote datum)"),
    ("quasiquote", Keyword::Quasiquote, "(quasiquote template)"),
    ("if", Keyword::If, "(if test then else) or (if test then)"),
    ("set!", Keyword::Set, "(set! name value)"),
    ("lambda", Keyword::Lambda, "(lambda (parameter ...) body ...)"),
    ("case-lambda", Keyword::CaseLambda, "(case-lambda ((parameter ...) body ...) ...)"),
    ("define", Keyword::Define, "(define name value) or (define (name parameter ...) body ...)"),
    ("define-inlinable", Keyword::Define, "(define-inlinable (name parameter ...) body ...)"),
    ("begin", Keyword::Begin, "(begin expression ...)"),
    ("let", Keyword::Let, "(let ((name value) ...) body ...)"),
    ("letrec*", Keyword::Letrec, "(letrec* ((name value) ...) body ...)"),
    ("letrec", Keyword::Letrec, "(letrec ((name value) ...) body ...)"),
    ("define-syntax", Keyword::DefineSyntax, "(define-syntax name (syntax-rules ...))"),
    ("let-syntax", Keyword::LetSyntax, "(let-syntax ((name (syntax-rules ...)) ...) body ...)"),
    ("letrec-syntax", Keyword::LetrecSyntax, "(letrec-syntax ((name (syntax-rules ...)) ...) body ...)"),
    ("syntax-rules", Keyword::SyntaxRules, "(define-syntax name (syntax-rules ...))"),
    ("syntax-error", Keyword::SyntaxError, "(syntax-error \"message\" form ...)"),
    ("import", Keyword::Import, "(import (scheme base) ...), at the top level"),
    ("%library-macros", Keyword::LibraryMacros, "(%library-macros)"),
    ("else", Keyword::Auxiliary("else"), "(cond (test value) ... (else value)), in the last clause"),
    ("=>", Keyword::Auxiliary("=>"), "(cond (test => procedure) ...)"),
    ("unquote", Keyword::Auxiliary("unquote"), "`(a ,b), inside a quasiquote"),
    ("unquote-splicing", Keyword::Auxiliary("unquote-splicing"), "`(a ,@b), inside a quasiquoted list"),
];

impl Keyword {
    pub fn from_name(name: &str) -> Option<Keyword> {
        KEYWORDS.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }
}

/// Returns a syntax error at `span`, with the usage of the keyword that starts `form`.
pub fn report_malformed(form: &Syntax, span: Span) -> Diagnostic {
    let name = form.get_head().map_or("", |head| &head.name);
    add_usage_help(report_error(span, format!("this `{name}` is malformed")), name)
}

pub fn add_usage_help(error: Diagnostic, keyword: &str) -> Diagnostic {
    match KEYWORDS.iter().find(|entry| entry.0 == keyword) {
        Some((_, _, usage)) => error.with_help(format!("it is written {usage}")),
        None => error,
    }
}
