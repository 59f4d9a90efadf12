//! Traversals and simple analyses of the core tree, which let each step match only the nodes that it changes.

use crate::compiler::frontend::scheme::core::*;
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::primitives;
use crate::compiler::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// The shared body of `visit_children` and `visit_children_mut`, which differ only in mutability.
macro_rules! each_child {
    ($kind:expr, $visit:ident, $iter:ident) => {
        match $kind {
            ExprKind::Constant(_)
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Library(_)
            | ExprKind::Closure(..) => {}
            ExprKind::SetLocal(_, operand)
            | ExprKind::SetGlobal(_, operand)
            | ExprKind::Define(_, operand)
            | ExprKind::Tail(operand) => $visit(operand),
            ExprKind::If(parts) => parts.$iter().for_each($visit),
            ExprKind::Sequence(operands)
            | ExprKind::Primitive(_, operands)
            | ExprKind::CallCode(_, operands) => operands.$iter().for_each($visit),
            ExprKind::Lambda(Lambda { clauses, .. }) => {
                clauses.$iter().for_each(|Clause { body, .. }| $visit(body))
            }
            ExprKind::Let(bindings, body) | ExprKind::Letrec(bindings, body) => {
                bindings.$iter().for_each(|(_, value)| $visit(value));
                $visit(body);
            }
            ExprKind::Call(operator, operands) => {
                $visit(operator);
                operands.$iter().for_each($visit);
            }
        }
    };
}

impl Expression {
    /// Calls `visit` on each direct subexpression, in evaluation order.
    pub(super) fn visit_children<'a>(&'a self, mut visit: impl FnMut(&'a Expression)) {
        each_child!(&self.kind, visit, iter);
    }

    pub(super) fn visit_children_mut(&mut self, mut visit: impl FnMut(&mut Expression)) {
        each_child!(&mut self.kind, visit, iter_mut);
    }

    /// Calls `visit` on this expression and all its descendants, in preorder.
    pub(super) fn visit_preorder<'a>(&'a self, visit: &mut impl FnMut(&'a Expression)) {
        visit(self);
        self.visit_children(|child| child.visit_preorder(visit));
    }

    /// Replaces each node with the result of `rewrite`, in postorder.
    pub(super) fn rewrite_postorder(&mut self, rewrite: &mut impl FnMut(ExprKind, Span) -> ExprKind) {
        self.visit_children_mut(|child| child.rewrite_postorder(rewrite));
        self.kind = rewrite(self.take().kind, self.span);
    }

    pub(super) fn take(&mut self) -> Expression {
        std::mem::replace(self, make_unspecified(self.span))
    }

    pub(super) fn is_lambda(&self) -> bool {
        matches!(self.kind, ExprKind::Lambda(_))
    }
}

impl ExprKind {
    pub(super) fn from_primitive(name: &str, operands: impl Into<Vec<Expression>>) -> ExprKind {
        ExprKind::Primitive(
            primitives::find_primitive(name).expect("the compiler uses only its own primitives"),
            operands.into(),
        )
    }

    pub(super) fn from_symbol(name: &Name) -> ExprKind {
        ExprKind::Constant(Datum::Symbol(name.clone()))
    }
}

impl Clause {
    pub(super) fn get_arity(&self) -> Arity {
        Arity { required: self.parameters.len(), has_rest: self.rest.is_some() }
    }

    pub(super) fn iter_variables(&self) -> impl Iterator<Item = Local> {
        self.parameters.iter().copied().chain(self.rest)
    }
}

/// Collects the `arguments` beyond `arity.required` into a list, if `arity` has a rest parameter.
pub fn gather_rest_arguments(mut arguments: Vec<Expression>, arity: Arity, span: Span) -> Vec<Expression> {
    if arity.has_rest {
        let rest = arguments.split_off(arity.required);
        arguments.push(ExprKind::from_primitive("list", rest).with_span(span));
    }
    arguments
}

/// The set of locals that are the target of a `set!`.
#[derive(Default)]
pub struct AssignedLocals(FxHashSet<Local>);

impl AssignedLocals {
    pub fn from_program(program: &Program) -> AssignedLocals {
        let mut assigned = AssignedLocals::default();
        program.forms.iter().for_each(|form| assigned.scan_expression(form));
        assigned
    }

    pub fn scan_expression(&mut self, expression: &Expression) {
        expression.visit_preorder(&mut |inner| {
            if let ExprKind::SetLocal(local, _) = inner.kind {
                self.0.insert(local);
            }
        });
    }

    pub fn contains(&self, local: Local) -> bool {
        self.0.contains(&local)
    }
}

/// The definitions, assignments and references of each top-level name in a program.
#[derive(Default)]
pub struct GlobalUsage {
    /// The number of definitions of each name.
    pub definition_counts: FxHashMap<Name, usize>,
    pub assigned: FxHashSet<Name>,
    pub referenced: FxHashSet<Name>,
}

impl GlobalUsage {
    pub fn from_program(program: &Program) -> GlobalUsage {
        let mut usage = GlobalUsage::default();
        for form in &program.forms {
            form.visit_preorder(&mut |expression| match &expression.kind {
                ExprKind::Define(name, _) => *usage.definition_counts.entry(name.clone()).or_default() += 1,
                ExprKind::SetGlobal(name, _) => _ = usage.assigned.insert(name.clone()),
                ExprKind::Global(name) | ExprKind::Library(name) => _ = usage.referenced.insert(name.clone()),
                _ => {}
            });
        }
        usage
    }

    /// Whether `name` has exactly one definition and no assignment.
    pub fn is_constant(&self, name: &str) -> bool {
        self.definition_counts.get(name) == Some(&1) && !self.assigned.contains(name)
    }
}
