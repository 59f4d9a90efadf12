//! The expander's result type and diagnostics.

use crate::compiler::source::{Diagnostic, Span, Stage};

pub type ExpandResult<T> = Result<T, Diagnostic>;

pub fn report_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Stage::Expander, span, message)
}
