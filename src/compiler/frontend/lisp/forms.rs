//! lisp's special forms and reserved names, and the diagnostics for their misuse.

use super::primitives;
use crate::compiler::frontend::scheme::core::Name;
use crate::compiler::frontend::scheme::primitives::is_primitive;
use crate::compiler::frontend::scheme::{expand, library};
use crate::compiler::source::{Diagnostic, Span, Stage};

pub type TranslateResult<T> = Result<T, Diagnostic>;

/// Each special form and its usage.
pub const FORMS: [(&str, &str); 8] = [
    ("define", "(define (name parameter ...) body), at the top level"),
    ("if", "(if test then else)"),
    ("let", "(let ((name value) ...) body)"),
    ("do", "(do first second ...)"),
    ("lambda", "(lambda (parameter ...) body)"),
    ("and", "(and left right)"),
    ("or", "(or left right)"),
    ("case", "(case key (1 value) (2 value) ...), with integers to choose by"),
];

pub fn is_keyword(name: &str) -> bool {
    FORMS.iter().any(|form| form.0 == name)
}

pub fn iter_built_in_names() -> impl Iterator<Item = &'static str> {
    FORMS.iter().map(|form| form.0).chain(primitives::iter_names()).chain(["true", "false"])
}

/// Returns the global for the function `name`, prefixed with `lisp:` if it would collide with a Scheme name.
pub fn mangle_global_name(name: &Name) -> Name {
    let is_reserved = name.starts_with('%')
        || name.starts_with("lisp:")
        || expand::is_keyword(name)
        || library::is_defined(name)
        || is_primitive(name);
    if is_reserved { format!("lisp:{name}").into() } else { name.clone() }
}

pub fn report_malformed(keyword: &str, span: Span) -> Diagnostic {
    let usage = FORMS.iter().find(|form| form.0 == keyword).map_or("", |form| form.1);
    Diagnostic::new(Stage::Parser, span, format!("this `{keyword}` is malformed"))
        .with_help(format!("it is written {usage}"))
}

pub fn report_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Stage::Resolver, span, message)
}
