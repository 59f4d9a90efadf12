//! Simplification: recognizes primitive calls and, with optimization, applies beta reduction and copy
//! propagation.
//!
//! ```text
//!     (let ((x y)) (let ((f car)) (f x)))         =>      (car y)
//! ```
//!
//! At the highest level, a call of a higher-order library procedure such as `map` is inlined from its source,
//! so that the lambda argument becomes a known procedure.
//!
//! Requires that `letrec` binds only lambdas, so that every assignment and every check is explicit.
//!
//! An error inside the library is reported at the innermost call that has a frame, so the caret depends on
//! which calls are tail calls. A rewrite that changes this runs at every level: propagating a library
//! procedure through `let`, and expanding `call-with-values`. Every rewrite keeps the span of each
//! expression.

use super::mode::CompilationMode;
use super::visitor::{AssignedLocals, gather_rest_arguments};
use super::{fix_letrec, tail_calls};
use crate::compiler::frontend::common::front_end::TranslationRequest;
use crate::compiler::frontend::scheme::core::*;
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::{expand, primitives};
use crate::compiler::source::Span;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

/// A call with more operands becomes `apply`, since its live arguments would otherwise enlarge every stack
/// map.
const MAX_OPERANDS: usize = 32;
/// The limits on the nesting depth of inlined library procedures, and on their number in one program.
const MAX_INLINE_DEPTH: usize = 3;
const MAX_INLINE_COUNT: usize = 2000;

pub fn simplify_program(program: &mut Program, request: &TranslationRequest) {
    let mut simplifier = Simplifier {
        assigned: AssignedLocals::from_program(program),
        locals: &mut program.locals,
        is_optimizing: request.level > 0,
        inline_budget: if request.level > 1 && request.get_mode() != CompilationMode::Library {
            MAX_INLINE_COUNT
        } else {
            0
        },
        expands_values: request.get_mode() != CompilationMode::Library,
        inline_stack: Vec::new(),
        aliases: FxHashMap::default(),
    };
    program.forms.iter_mut().for_each(|form| simplifier.simplify_expression(form));
}

struct Simplifier<'a> {
    locals: &'a mut IndexVec<Local, Name>,
    assigned: AssignedLocals,
    is_optimizing: bool,
    inline_budget: usize,
    /// Whether `call-with-values` is expanded inline. The library, which defines it, calls it instead.
    expands_values: bool,
    /// The library procedures that are being inlined, outermost first.
    inline_stack: Vec<Name>,
    /// Variables that alias a constant, another variable or a library procedure.
    aliases: FxHashMap<Local, ExprKind>,
}

impl Simplifier<'_> {
    fn simplify_expression(&mut self, expression: &mut Expression) {
        let span = expression.span;
        *expression = match expression.take().kind {
            ExprKind::Local(local) => {
                self.aliases.get(&local).cloned().unwrap_or(ExprKind::Local(local)).with_span(span)
            }
            ExprKind::Let(mut bindings, body) => {
                bindings.iter_mut().for_each(|(_, value)| self.simplify_expression(value));
                self.simplify_let(bindings, *body, span)
            }
            ExprKind::Call(operator, mut operands) => {
                operands.iter_mut().for_each(|operand| self.simplify_expression(operand));
                self.simplify_call(*operator, operands, span)
            }
            other => {
                expression.kind = other;
                return expression.visit_children_mut(|child| self.simplify_expression(child));
            }
        };
    }

    /// Simplifies a `let`. The initializers in `bindings` are already simplified, and `body` is not.
    fn simplify_let(&mut self, bindings: Vec<Binding>, mut body: Expression, span: Span) -> Expression {
        let (mut variables, mut lambdas) = (Vec::new(), Vec::new());
        for (local, value) in bindings {
            match &value.kind {
                _ if self.assigned.contains(local) => variables.push((local, value)),
                ExprKind::Library(_) => _ = self.aliases.insert(local, value.kind),
                _ if !self.is_optimizing => variables.push((local, value)),
                ExprKind::Constant(datum) if datum.is_atom() => _ = self.aliases.insert(local, value.kind),
                ExprKind::Local(other) if !self.assigned.contains(*other) => {
                    _ = self.aliases.insert(local, value.kind)
                }
                ExprKind::Lambda(_) => lambdas.push((local, value)),
                _ => variables.push((local, value)),
            }
        }
        self.simplify_expression(&mut body);
        // Closure conversion treats only `letrec`-bound lambdas as known procedures.
        if !lambdas.is_empty() {
            body = ExprKind::Letrec(lambdas, body.into()).with_span(span);
        }
        // An empty `let` keeps a library procedure unknown to its caller, as it is without optimization.
        let is_redundant = variables.is_empty() && !matches!(body.kind, ExprKind::Library(_));
        if is_redundant { body } else { ExprKind::Let(variables, body.into()).with_span(span) }
    }

    /// Simplifies a call. `operands` are already simplified, and `operator` is not.
    fn simplify_call(
        &mut self,
        mut operator: Expression,
        operands: Vec<Expression>,
        span: Span,
    ) -> Expression {
        if let ExprKind::Lambda(lambda) = &mut operator.kind
            && self.is_optimizing
            && operands.len() <= MAX_OPERANDS
            && let Some(index) = find_clause(lambda, operands.len())
        {
            let passes_library = operands.iter().any(|operand| matches!(operand.kind, ExprKind::Library(_)));
            if !passes_library && !tail_calls::has_tail_call(&lambda.clauses[index].body) {
                return self.reduce_application(lambda.clauses.swap_remove(index), operands, span);
            }
            // Beta reduction could move a tail call out of tail position. The IR inliner preserves the reported error
            // location.
            let procedure = self.locals.push("lambda".into());
            let reference = ExprKind::Local(procedure).with_span(operator.span);
            operator = ExprKind::Letrec(vec![(procedure, operator)], reference.into()).with_span(span);
        }
        // Locals are unique, so moving the operands into the `letrec` cannot capture a variable.
        if let ExprKind::Letrec(bindings, procedure) = &mut operator.kind
            && let ExprKind::Local(local) = procedure.kind
            && bindings.iter().any(|(bound, _)| *bound == local)
        {
            bindings.iter_mut().for_each(|(_, value)| self.simplify_expression(value));
            let call = self.simplify_call(procedure.take(), operands, span);
            return ExprKind::Letrec(std::mem::take(bindings), call.into()).with_span(span);
        }

        self.simplify_expression(&mut operator);
        self.specialize_call(operator, operands, span)
    }

    /// Beta reduction: binds the parameters of `clause` to `operands`, which are already simplified.
    fn reduce_application(&mut self, clause: Clause, operands: Vec<Expression>, span: Span) -> Expression {
        let values = gather_rest_arguments(operands, clause.get_arity(), span);
        self.simplify_let(clause.iter_variables().zip(values).collect(), clause.body, span)
    }

    /// Replaces a call of a library procedure with a primitive or with its inlined body, where possible.
    fn specialize_call(
        &mut self,
        operator: Expression,
        mut operands: Vec<Expression>,
        span: Span,
    ) -> Expression {
        if operands.len() > MAX_OPERANDS {
            return make_library_call("apply", vec![operator, build_long_list(operands, span)], span);
        }
        if let ExprKind::Library(name) = &operator.kind {
            if let Some(primitive) = primitives::find_primitive_for_call(name, operands.len()) {
                return ExprKind::Primitive(primitive, operands).with_span(span);
            }
            let must_expand = self.expands_values && &**name == "call-with-values";
            if must_expand && let Some(unpacked) = self.unpack_values(&mut operands, span) {
                return unpacked.with_span(span);
            }
            if (must_expand || self.can_inline(name))
                && let Some(copy) = self.copy_clause(name, operands.len(), span)
            {
                self.inline_stack.push(name.clone());
                let inlined = self.reduce_application(copy, operands, span);
                self.inline_stack.pop();
                return inlined;
            }
        }
        ExprKind::Call(operator.into(), operands).with_span(span)
    }

    /// Inlines the `call-with-values` of two simplified lambdas that `let-values` expands to, so neither
    /// needs a closure: the producer's body yields a record, and the consumer's parameters are bound to its
    /// fields.
    fn unpack_values(&mut self, operands: &mut [Expression], span: Span) -> Option<ExprKind> {
        let [
            Expression { kind: ExprKind::Lambda(producer), .. },
            Expression { kind: ExprKind::Lambda(consumer), .. },
        ] = operands
        else {
            return None;
        };
        let ([producer_clause], [consumer_clause]) = (&mut producer.clauses[..], &mut consumer.clauses[..])
        else {
            return None;
        };
        if producer_clause.iter_variables().next().is_some()
            || consumer_clause.rest.is_some()
            || consumer_clause.parameters.len() < 2
        {
            return None;
        }
        let make_fixnum = |number: usize| ExprKind::Constant(Datum::Fixnum(number as i64)).with_span(span);
        let name = consumer
            .name
            .as_ref()
            .map_or(ExprKind::Constant(Datum::Boolean(false)), ExprKind::from_symbol)
            .with_span(span);
        let check = ExprKind::Library("%exactly-values".into()).with_span(span);
        let values = self.simplify_call(
            check,
            vec![producer_clause.body.take(), make_fixnum(consumer_clause.parameters.len()), name],
            span,
        );

        let record = self.locals.push("values".into());
        let load_field = |index| {
            ExprKind::from_primitive(
                "%record-ref",
                [ExprKind::Local(record).with_span(span), make_fixnum(index)],
            )
            .with_span(span)
        };
        let fields = consumer_clause
            .parameters
            .iter()
            .enumerate()
            .map(|(index, &parameter)| (parameter, load_field(index)))
            .collect();
        Some(ExprKind::Let(
            vec![(record, values)],
            ExprKind::Let(fields, consumer_clause.body.take().into()).with_span(span).into(),
        ))
    }

    fn can_inline(&self, name: &Name) -> bool {
        self.inline_budget > 0
            && self.inline_stack.len() < MAX_INLINE_DEPTH
            && !self.inline_stack.contains(name)
    }

    /// A copy of the clause of the library procedure `name` that accepts `argument_count` arguments.
    fn copy_clause(&mut self, name: &Name, argument_count: usize, span: Span) -> Option<Clause> {
        let ExprKind::Lambda(mut lambda) = expand::instantiate_inlinable(name, span, self.locals)?.kind
        else {
            return None;
        };
        let index = find_clause(&lambda, argument_count)?;
        let mut clause = lambda.clauses.swap_remove(index);
        // A variadic clause is the general case, which inlining does not speed up.
        if clause.rest.is_some() {
            return None;
        }
        self.inline_budget = self.inline_budget.saturating_sub(1);
        self.assigned.scan_expression(&clause.body);
        fix_letrec::fix_letrec_in_expression(&mut clause.body, &self.assigned, self.locals);
        // Fixing `letrec` may have added assignments.
        self.assigned.scan_expression(&clause.body);
        Some(clause)
    }
}

/// The index of the first clause of `lambda` that accepts `argument_count` arguments.
fn find_clause(lambda: &Lambda, argument_count: usize) -> Option<usize> {
    lambda.clauses.iter().position(|clause| clause.get_arity().can_accept(argument_count))
}

/// Builds a fresh list of `items` as a tree of `list` and `append` calls of at most `MAX_OPERANDS` operands.
fn build_long_list(items: Vec<Expression>, span: Span) -> Expression {
    let group_items = |items: Vec<Expression>, join: &dyn Fn(Vec<Expression>) -> Expression| {
        let mut items = items.into_iter().peekable();
        std::iter::from_fn(|| {
            items.peek().is_some().then(|| join(items.by_ref().take(MAX_OPERANDS).collect()))
        })
        .collect::<Vec<_>>()
    };
    let mut lists = group_items(items, &|items| ExprKind::from_primitive("list", items).with_span(span));
    while lists.len() > 1 {
        lists = group_items(lists, &|lists| make_library_call("append", lists, span));
    }
    lists.pop().unwrap_or(ExprKind::Constant(Datum::Null).with_span(span))
}
