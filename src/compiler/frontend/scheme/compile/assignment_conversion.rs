//! Assignment conversion: allocates each variable that `set!` assigns in a box on the heap.
//!
//! ```text
//!     (lambda (n) (set! n (+ n 1)) n)    =>    (lambda (n.1) (let ((n (%box n.1)))
//!                                                (%set-box! n (+ (%unbox n) 1)) (%unbox n)))
//! ```
//!
//! Closures and continuations copy their variables. The copies share the box, so all observe each assignment.

use super::visitor::AssignedLocals;
use crate::compiler::frontend::scheme::core::*;

pub fn convert_assignments(program: &mut Program) {
    let assigned = AssignedLocals::from_program(program);
    let locals = &mut program.locals;
    // Boxes are allocated after all initializers, so that a continuation that re-enters an initializer allocates new
    // boxes.
    let mut box_variables = |variables: &mut dyn Iterator<Item = &mut Local>, body: &mut Expression| {
        let span = body.span;
        let boxes = variables.filter(|local| assigned.contains(**local)).map(|local| {
            let unboxed = locals.push(locals[*local].clone());
            (
                std::mem::replace(local, unboxed),
                ExprKind::from_primitive("%box", [ExprKind::Local(unboxed).with_span(span)]).with_span(span),
            )
        });
        let boxes: Vec<Binding> = boxes.collect();
        if !boxes.is_empty() {
            body.kind = ExprKind::Let(boxes, body.take().into());
        }
    };
    for form in &mut program.forms {
        form.rewrite_postorder(&mut |mut kind, span| {
            match &mut kind {
                ExprKind::Local(local) if assigned.contains(*local) => {
                    return ExprKind::from_primitive("%unbox", [kind.with_span(span)]);
                }
                ExprKind::SetLocal(local, value) => {
                    return ExprKind::from_primitive(
                        "%set-box!",
                        [ExprKind::Local(*local).with_span(span), value.take()],
                    );
                }
                ExprKind::Let(bindings, body) => match &mut bindings[..] {
                    [(local, value)] if assigned.contains(*local) => {
                        value.kind = ExprKind::from_primitive("%box", [value.take()])
                    }
                    bindings => box_variables(&mut bindings.iter_mut().map(|(local, _)| local), body),
                },
                ExprKind::Lambda(lambda) => {
                    for Clause { parameters, rest, body } in &mut lambda.clauses {
                        box_variables(&mut parameters.iter_mut().chain(rest), body);
                    }
                }
                _ => {}
            }
            kind
        });
    }
}
