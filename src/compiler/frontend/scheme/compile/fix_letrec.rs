//! Fixing letrec: rewrites `letrec*` so that it binds only lambdas.
//!
//! ```text
//!     (letrec* ((f (lambda () n))             (let ((n (g)))
//!               (n (g)))             =>         (letrec ((f (lambda () n)))
//!       (f))                                      (f)))
//! ```
//!
//! Each lambda is bound just before the first initializer that references it. A variable that may still be
//! referenced before its initialization starts as `%unbound` and is assigned, and its uses are checked.

use super::visitor::AssignedLocals;
use crate::compiler::frontend::scheme::core::*;
use crate::compiler::source::Span;
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn fix_letrec(program: &mut Program) {
    let assigned = AssignedLocals::from_program(program);
    program.forms.iter_mut().for_each(|form| fix_letrec_in_expression(form, &assigned, &program.locals));
}

/// `assigned` must include every variable that a `set!` in `expression` targets.
pub fn fix_letrec_in_expression(
    expression: &mut Expression,
    assigned: &AssignedLocals,
    names: &IndexVec<Local, Name>,
) {
    let mut early_uses = FxHashSet::default();
    expression.rewrite_postorder(&mut |kind, span| match kind {
        ExprKind::Letrec(bindings, body) => order_bindings(bindings, *body, assigned, &mut early_uses, span),
        other => other,
    });
    if !early_uses.is_empty() {
        insert_initialization_checks(expression, &early_uses, names);
    }
}

enum BindingGroup {
    Procedures(Vec<Binding>),
    Value(Binding),
    Assignment(Binding),
}

fn order_bindings(
    bindings: Vec<Binding>,
    body: Expression,
    assigned: &AssignedLocals,
    early_uses: &mut FxHashSet<Local>,
    span: Span,
) -> ExprKind {
    let is_procedure = |(local, value): &Binding| value.is_lambda() && !assigned.contains(*local);
    if bindings.iter().all(is_procedure) {
        return ExprKind::Letrec(bindings, body.into());
    }
    let order: FxHashMap<Local, usize> =
        bindings.iter().zip(0..).map(|((local, _), index)| (*local, index)).collect();
    let (procedures, values): (Vec<Binding>, Vec<Binding>) = bindings.into_iter().partition(is_procedure);
    let mut unbound_lambdas: FxHashMap<Local, Expression> = procedures.into_iter().collect();
    let mut undefined: FxHashSet<Local> = values.iter().map(|(local, _)| *local).collect();

    let mut groups = Vec::new();
    let mut declared = Vec::new();
    for (local, value) in values {
        let mut required_lambdas: Vec<Binding> = Vec::new();
        let mut references = collect_referenced_locals(&value);
        while let Some(other) = references.pop() {
            if let Some(lambda) = unbound_lambdas.remove(&other) {
                references.extend(collect_referenced_locals(&lambda));
                required_lambdas.push((other, lambda));
            } else if undefined.contains(&other) && early_uses.insert(other) {
                declared.push((other, ExprKind::from_primitive("%unbound", []).with_span(span)));
            }
        }
        groups.push(BindingGroup::Procedures(required_lambdas));
        undefined.remove(&local);
        groups.push(if early_uses.contains(&local) {
            BindingGroup::Assignment((local, value))
        } else {
            BindingGroup::Value((local, value))
        });
    }
    groups.push(BindingGroup::Procedures(unbound_lambdas.into_iter().collect()));

    let nested = nest_groups(groups, body, &order, span);
    if declared.is_empty() { nested.kind } else { ExprKind::Let(declared, nested.into()) }
}

/// Nests `groups` around `body`, the first outermost. The lambdas of one group keep their source `order`.
fn nest_groups(
    groups: Vec<BindingGroup>,
    body: Expression,
    order: &FxHashMap<Local, usize>,
    span: Span,
) -> Expression {
    groups.into_iter().rfold(body, |inner, group| match group {
        BindingGroup::Procedures(lambdas) if lambdas.is_empty() => inner,
        BindingGroup::Procedures(mut lambdas) => {
            lambdas.sort_by_key(|(local, _)| order[local]);
            ExprKind::Letrec(lambdas, inner.into()).with_span(span)
        }
        BindingGroup::Value(binding) => ExprKind::Let(vec![binding], inner.into()).with_span(span),
        BindingGroup::Assignment((local, value)) => {
            ExprKind::Sequence(vec![ExprKind::SetLocal(local, value.into()).with_span(span), inner])
                .with_span(span)
        }
    })
}

fn collect_referenced_locals(expression: &Expression) -> Vec<Local> {
    let mut locals = Vec::new();
    expression.visit_preorder(&mut |inner| {
        if let ExprKind::Local(local) | ExprKind::SetLocal(local, _) = inner.kind {
            locals.push(local);
        }
    });
    locals
}

fn insert_initialization_checks(
    form: &mut Expression,
    early_uses: &FxHashSet<Local>,
    names: &IndexVec<Local, Name>,
) {
    form.rewrite_postorder(&mut |kind, span| match kind {
        ExprKind::Local(local) if early_uses.contains(&local) => ExprKind::from_primitive(
            "%defined",
            [kind.with_span(span), ExprKind::from_symbol(&names[local]).with_span(span)],
        ),
        other => other,
    });
}
