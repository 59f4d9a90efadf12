//! Tail-call marking: marks each call in tail position. It becomes a jump, so tail recursion runs in constant
//! space.
//!
//! ```text
//!     (code f (n) (if (zero? n) 0 (g n)))    =>    (code f (n) (if (zero? n) 0 (tail (g n))))
//! ```
//!
//! A call of the library is not marked where R7RS allows that, so that an error in the library can be
//! reported at its caller. The top level has no tail calls, for the same reason.

use crate::compiler::frontend::scheme::core::*;

pub fn mark_tail_calls(program: &mut Program) {
    program.codes.iter_mut().for_each(|code| mark_tail_position(&mut code.body));
}

/// Whether the library procedure `name` may call one of its arguments in tail position.
pub fn is_tail_calling_procedure(name: &str) -> bool {
    ["apply", "call/cc", "call-with-current-continuation", "call-with-values", "eval", "%guard"]
        .contains(&name)
}

/// Whether `body` has a call that would be marked as a tail call if `body` were a procedure body.
pub fn has_tail_call(body: &Expression) -> bool {
    match &body.kind {
        ExprKind::If(parts) => parts[1..].iter().any(has_tail_call),
        ExprKind::Sequence(items) => items.last().is_some_and(has_tail_call),
        ExprKind::Let(_, body) | ExprKind::Letrec(_, body) => has_tail_call(body),
        other => can_be_tail_call(other),
    }
}

fn can_be_tail_call(kind: &ExprKind) -> bool {
    match kind {
        ExprKind::Call(operator, _) => match &operator.kind {
            // `%reverse-onto`, with which an inlined `map` ends, raises no error that would need a source location.
            ExprKind::Library(name) => is_tail_calling_procedure(name) || &**name == "%reverse-onto",
            _ => true,
        },
        ExprKind::CallCode(..) => true,
        ExprKind::Primitive(primitive, _) => primitive.name == "%asm-call",
        _ => false,
    }
}

fn mark_tail_position(expression: &mut Expression) {
    match &mut expression.kind {
        ExprKind::If(parts) => parts[1..].iter_mut().for_each(mark_tail_position),
        ExprKind::Sequence(items) => items.last_mut().into_iter().for_each(mark_tail_position),
        ExprKind::Let(_, body) | ExprKind::Letrec(_, body) => mark_tail_position(body),
        other if can_be_tail_call(other) => expression.kind = ExprKind::Tail(expression.take().into()),
        _ => {}
    }
}
