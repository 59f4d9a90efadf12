//! Recursive inlining (`self-inline`): inlines a small recursive function into itself.
//!
//! ```text
//!     f(n): if n < 2: return n             f(n): if n < 2: return n
//!           return f(n - 1) + n     =>           if n - 1 < 2: t = n - 1  else: t = f(n - 2) + (n - 1)
//!                                                return t + n
//! ```
//!
//! This removes most of its calls, in particular those at the leaves of the recursion.
//!
//! Requires SSA, and a direct recursive call that is neither cold nor a tail call.
//!
//! Algorithm: inlines the original body at every recursive call, up to `MAX_INLINE_DEPTH` times, while the result
//! stays within `MAX_FUNCTION_SIZE`.

use super::inlining::inline_selected_calls;
use crate::compiler::ir::{Callee, Function, Op};
use crate::compiler::opt::PassContext;

/// The maximum number of instructions after inlining.
const MAX_FUNCTION_SIZE: usize = 150;
const MAX_INLINE_DEPTH: usize = 3;

pub fn inline_recursive_calls(function: &mut Function, context: &PassContext) {
    let original_size = function.count_instructions();
    let can_inline = |function: &Function| {
        let recursive_call = Op::Call(Callee::Function(context.function_id));
        let call_count =
            function.iter_instructions().filter(|instruction| instruction.op == recursive_call).count();
        call_count > 0 && function.count_instructions() + call_count * original_size <= MAX_FUNCTION_SIZE
    };
    if !can_inline(function) {
        return;
    }
    let original = function.clone();
    for _ in 0..MAX_INLINE_DEPTH {
        if can_inline(function) {
            inline_selected_calls(function, |callee, _, is_cold| {
                (callee == context.function_id && !is_cold).then_some(&original)
            });
        }
    }
}
