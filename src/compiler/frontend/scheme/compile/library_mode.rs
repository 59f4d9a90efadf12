//! Library completion: the extra step that compiles Scheme's own library. `build.rs` runs it once.
//!
//! ```text
//!     (define (f x) (cdr x))    =>    (define (cdr x) (cdr x))       ; a wrapper around the primitive
//!                                     (define (f x) (cdr x))
//!                                     (%set-symbol-value! 'f f)
//!                                     (%set-library-value! 'f f)
//! ```

use super::visitor::GlobalUsage;
use crate::compiler::frontend::scheme::core::*;
use crate::compiler::frontend::scheme::primitives;
use crate::compiler::frontend::scheme::primitives::primitive::Primitive;
use crate::compiler::source::{Diagnostic, Span, Stage};
use oxc_index::IndexVec;
use std::collections::BTreeSet;

/// Adds a wrapper procedure for each primitive, resolves library names to globals, and appends the code that
/// stores each global in its symbol.
pub fn complete_library(program: &mut Program, span: Span) -> Result<(), Diagnostic> {
    let definition_counts = GlobalUsage::from_program(program).definition_counts;
    if let Some((name, _)) = definition_counts.iter().find(|&(_, &count)| count > 1) {
        return Err(Diagnostic::new(Stage::Compiler, None, format!("the library defines `{name}` twice")));
    }
    let missing_primitives = primitives::iter_wrappable_primitives()
        .filter(|primitive| !definition_counts.contains_key(primitive.name));
    program.forms.splice(
        ..0,
        missing_primitives.map(|primitive| build_primitive_wrapper(primitive, &mut program.locals, span)),
    );

    let names: BTreeSet<Name> = GlobalUsage::from_program(program).definition_counts.into_keys().collect();
    let mut error = None;
    for form in &mut program.forms {
        resolve_library_names(form, &mut |name, span| {
            if !names.contains(name) {
                let message = format!("the library does not define `{name}`");
                error = Some(Diagnostic::new(Stage::Compiler, span, message));
            }
        });
    }
    for name in &names {
        let operands =
            [ExprKind::from_symbol(name).with_span(span), ExprKind::Global(name.clone()).with_span(span)];
        if !name.starts_with('%') {
            program
                .forms
                .push(ExprKind::from_primitive("%set-symbol-value!", operands.clone()).with_span(span));
        }
        program.forms.push(ExprKind::from_primitive("%set-library-value!", operands).with_span(span));
    }
    error.map_or(Ok(()), Err)
}

/// Builds `(define (car x) (car x))`, where the inner `car` is the primitive.
fn build_primitive_wrapper(
    primitive: &'static Primitive,
    locals: &mut IndexVec<Local, Name>,
    span: Span,
) -> Expression {
    let parameters: Vec<Local> = (0..*primitive.arity.start()).map(|_| locals.push("x".into())).collect();
    let operands = parameters.iter().map(|&local| ExprKind::Local(local).with_span(span)).collect();
    let clause =
        Clause { parameters, rest: None, body: ExprKind::Primitive(primitive, operands).with_span(span) };
    let lambda = Lambda { name: Some(primitive.name.into()), clauses: vec![clause] };
    ExprKind::Define(primitive.name.into(), ExprKind::Lambda(lambda).with_span(span).into()).with_span(span)
}

/// Resolves each library name to a global, after passing it to `check`. A call whose arity matches a
/// primitive becomes that primitive, even if a procedure has the same name.
fn resolve_library_names(expression: &mut Expression, check: &mut impl FnMut(&Name, Span)) {
    match &mut expression.kind {
        ExprKind::Call(operator, operands) => {
            if let ExprKind::Library(name) = &operator.kind
                && let Some(primitive) = primitives::find_primitive_for_call(name, operands.len())
            {
                expression.kind = ExprKind::Primitive(primitive, std::mem::take(operands));
            }
        }
        ExprKind::Library(name) => {
            check(name, expression.span);
            expression.kind = ExprKind::Global(name.clone());
        }
        _ => {}
    }
    expression.visit_children_mut(|child| resolve_library_names(child, check));
}
