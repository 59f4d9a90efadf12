//! Resource limits on expansion, since a macro can recurse infinitely or grow its input exponentially.

use super::error::{ExpandResult, report_error};
use crate::compiler::frontend::common::token_cursor::MAX_NESTING_DEPTH;
use crate::compiler::source::Span;

/// The step limit of a top-level form is `BASE_STEPS` plus `STEPS_PER_BYTE` for each byte of its source. A
/// step visits or builds one datum.
const BASE_STEPS: usize = 2_000_000;
const STEPS_PER_BYTE: usize = 100;

/// Each operand of a flat `or` expands to two levels, so the depth limit grows by one per source byte, up to this
/// maximum.
const MAX_EXPANSION_DEPTH: usize = 210_000;

const RECURSION_HELP: &str =
    "a recursive macro needs a rule that ends it; it cannot test a value, as `if` does";

pub struct ExpansionBudget {
    remaining_steps: usize,
    depth: usize,
    /// The top-level form at which an exceeded limit is reported.
    form_span: Span,
}

impl ExpansionBudget {
    pub fn new(form: Span) -> ExpansionBudget {
        ExpansionBudget {
            remaining_steps: BASE_STEPS + STEPS_PER_BYTE * form.to_range().len(),
            depth: 0,
            form_span: form,
        }
    }

    /// Resets the step limit for the top-level form at `form`.
    pub fn reset(&mut self, form: Span) {
        *self = ExpansionBudget { depth: self.depth, ..ExpansionBudget::new(form) };
    }

    pub fn consume_steps(&mut self, steps: usize) -> ExpandResult<()> {
        self.remaining_steps = self.remaining_steps.checked_sub(steps).ok_or_else(|| {
            report_error(self.form_span, "the macros in this form go on expanding without end")
                .with_help(RECURSION_HELP)
        })?;
        Ok(())
    }

    /// Call on entry to a subform, and `exit_nesting` on exit.
    pub fn enter_nesting(&mut self) -> ExpandResult<()> {
        self.depth += 1;
        if self.depth > (MAX_NESTING_DEPTH + self.form_span.to_range().len()).min(MAX_EXPANSION_DEPTH) {
            return Err(report_error(self.form_span, "this form expands into code that is nested too deep")
                .with_help(RECURSION_HELP));
        }
        self.consume_steps(1)
    }

    pub fn exit_nesting(&mut self) {
        self.depth -= 1;
    }
}

/// Calls `callback`, on a new stack segment if the current one is nearly exhausted.
pub fn ensure_stack<T>(callback: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 16 << 20, callback)
}
