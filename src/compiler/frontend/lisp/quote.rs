//! Converts a translated program to Scheme data, the input of the interpreter (Scheme's `eval`).

use crate::compiler::frontend::scheme::core::{ExprKind, Expression, Lambda, Local, Program};
use crate::compiler::frontend::scheme::datum::Datum;

pub fn quote_program(program: &Program) -> Datum {
    make_list(program.forms.iter().map(quote_expression))
}

fn quote_expression(node: &Expression) -> Datum {
    match &node.kind {
        ExprKind::Constant(value) => make_form("quote", [value.clone()]),
        ExprKind::Local(local) => quote_variable(local),
        ExprKind::Global(name) | ExprKind::Library(name) => make_symbol(name),
        ExprKind::Define(name, value) => make_form("define", [make_symbol(name), quote_expression(value)]),
        ExprKind::If(parts) => make_form("if", parts.iter().map(quote_expression)),
        ExprKind::Sequence(parts) => make_form("begin", parts.iter().map(quote_expression)),
        ExprKind::Lambda(Lambda { clauses, .. }) => {
            let clause = &clauses[0];
            let rest = clause.rest.as_ref().map_or(Datum::Null, quote_variable);
            make_form(
                "lambda",
                [
                    Datum::from_elements(clause.parameters.iter().map(quote_variable).collect(), rest),
                    quote_expression(&clause.body),
                ],
            )
        }
        ExprKind::Let(bindings, body) => {
            let bindings = bindings
                .iter()
                .map(|(local, value)| make_list([quote_variable(local), quote_expression(value)]));
            make_form("let", [make_list(bindings), quote_expression(body)])
        }
        ExprKind::Call(callee, arguments) => {
            make_list([&**callee].into_iter().chain(arguments).map(quote_expression))
        }
        _ => unreachable!("lisp has no assignment and no inner definition"),
    }
}

/// Returns the symbol `%INDEX` for `local`, which cannot collide with a global.
fn quote_variable(local: &Local) -> Datum {
    make_symbol(&format!("%{}", local.index()))
}

fn make_symbol(name: &str) -> Datum {
    Datum::Symbol(name.into())
}

fn make_form(keyword: &str, parts: impl IntoIterator<Item = Datum>) -> Datum {
    make_list([make_symbol(keyword)].into_iter().chain(parts))
}

fn make_list(elements: impl IntoIterator<Item = Datum>) -> Datum {
    Datum::from_elements(elements.into_iter().collect(), Datum::Null)
}
