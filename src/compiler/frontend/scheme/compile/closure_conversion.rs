//! Closure conversion: turns each lambda into top-level code and a flat closure of its free variables.
//!
//! ```text
//!     (lambda (x)                      (code adder (y) (free x) (+ x y))
//!       (lambda (y) (+ x y)))    =>    (code outer (x) (closure adder x))
//! ```
//!
//! With optimization, a procedure that `letrec` binds is called directly. If it does not escape, it needs no
//! closure: its free variables become extra parameters (lambda lifting).
//!
//! Requires assignment conversion, since closures copy the values of variables.

use super::visitor::gather_rest_arguments;
use crate::compiler::frontend::scheme::core::*;
use oxc_index::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub fn convert_closures(program: &mut Program, is_optimizing: bool) {
    let mut analysis =
        FreeVariableAnalysis { locals: &mut program.locals, is_optimizing, procedures: FxHashMap::default() };
    program.forms.iter_mut().for_each(|form| analysis.analyze_expression(form, &mut BTreeSet::new()));
    let mut converter =
        ClosureConverter { procedures: analysis.procedures, is_optimizing, codes: &mut program.codes };
    program.forms.iter_mut().for_each(|form| converter.convert_expression(form));
}

/// The analysis results for a lambda, keyed by the variable that `letrec` binds to it.
struct KnownProcedure {
    /// The arity of each clause.
    arities: Vec<Arity>,
    /// Whether the procedure is used as a value, other than as the operator of a call.
    escapes: bool,
    /// The variables that the procedure's body references but does not bind.
    free_variables: BTreeSet<Local>,
    /// The variables that the procedure's closure or its callers must supply. A procedure without captures is a
    /// constant, so it is never captured itself.
    captures: BTreeSet<Local>,
    /// The code of the first clause. The other clauses have the following ids.
    code: CodeId,
}

impl KnownProcedure {
    fn find_clause(&self, count: usize) -> Option<usize> {
        self.arities.iter().position(|arity| arity.can_accept(count))
    }
}

/// Binds every lambda to a variable, and computes its free variables and whether it escapes.
struct FreeVariableAnalysis<'a> {
    locals: &'a mut IndexVec<Local, Name>,
    is_optimizing: bool,
    procedures: FxHashMap<Local, KnownProcedure>,
}

impl FreeVariableAnalysis<'_> {
    fn analyze_expression(&mut self, expression: &mut Expression, free: &mut BTreeSet<Local>) {
        let span = expression.span;
        match &mut expression.kind {
            ExprKind::Local(local) => {
                free.insert(*local);
                self.procedures.entry(*local).and_modify(|procedure| procedure.escapes = true);
            }
            ExprKind::Lambda(lambda) => {
                let local = self.locals.push(lambda.name.clone().unwrap_or("lambda".into()));
                expression.kind = ExprKind::Letrec(
                    vec![(local, expression.take())],
                    ExprKind::Local(local).with_span(span).into(),
                );
                self.analyze_expression(expression, free);
            }
            ExprKind::Call(operator, operands) => {
                match operator.kind {
                    ExprKind::Local(local) if self.is_known_call(local, operands.len()) => {
                        _ = free.insert(local)
                    }
                    _ => self.analyze_expression(operator, free),
                }
                operands.iter_mut().for_each(|operand| self.analyze_expression(operand, free));
            }
            ExprKind::Let(bindings, body) => {
                bindings.iter_mut().for_each(|(_, value)| self.analyze_expression(value, free));
                self.analyze_expression(body, free);
                bindings.iter().for_each(|(local, _)| _ = free.remove(local));
            }
            ExprKind::Letrec(bindings, body) => {
                self.analyze_lambdas(bindings, free);
                self.analyze_expression(body, free);
                bindings.iter().for_each(|(local, _)| _ = free.remove(local));
            }
            _ => expression.visit_children_mut(|child| self.analyze_expression(child, free)),
        }
    }

    fn is_known_call(&self, local: Local, count: usize) -> bool {
        self.is_optimizing
            && self.procedures.get(&local).is_some_and(|known| known.find_clause(count).is_some())
    }

    fn analyze_lambdas(&mut self, bindings: &mut [Binding], free: &mut BTreeSet<Local>) {
        for (local, value) in bindings.iter_mut() {
            let arities = expect_lambda(value).clauses.iter().map(Clause::get_arity).collect();
            self.procedures.insert(
                *local,
                KnownProcedure {
                    arities,
                    escapes: !self.is_optimizing,
                    free_variables: BTreeSet::new(),
                    captures: BTreeSet::new(),
                    code: CodeId::new(0),
                },
            );
        }
        for (local, value) in bindings {
            let mut free_variables = BTreeSet::new();
            for clause in &mut expect_lambda(value).clauses {
                self.analyze_expression(&mut clause.body, &mut free_variables);
                clause.iter_variables().for_each(|variable| _ = free_variables.remove(&variable));
            }
            free.extend(&free_variables);
            self.procedures.entry(*local).and_modify(|procedure| procedure.free_variables = free_variables);
        }
    }
}

fn expect_lambda(value: &mut Expression) -> &mut Lambda {
    let ExprKind::Lambda(lambda) = &mut value.kind else {
        unreachable!("`letrec` binds only lambdas after `fix_letrec`")
    };
    lambda
}

struct ClosureConverter<'a> {
    procedures: FxHashMap<Local, KnownProcedure>,
    is_optimizing: bool,
    codes: &'a mut IndexVec<CodeId, Code>,
}

impl ClosureConverter<'_> {
    fn convert_expression(&mut self, expression: &mut Expression) {
        let span = expression.span;
        match &mut expression.kind {
            ExprKind::Local(local) => {
                if let Some(constant) =
                    self.procedures.get(local).filter(|procedure| procedure.captures.is_empty())
                {
                    expression.kind = ExprKind::Closure(constant.code, Vec::new());
                }
            }
            ExprKind::Letrec(bindings, body) => {
                let mut closures = self.convert_lambdas(std::mem::take(bindings));
                self.convert_expression(body);
                *expression = match (&mut closures[..], &body.kind) {
                    ([], _) => body.take(),
                    ([(bound, closure)], ExprKind::Local(result)) if bound == result => closure.take(),
                    _ => ExprKind::Letrec(closures, body.take().into()).with_span(span),
                };
            }
            ExprKind::Call(operator, operands) => {
                operands.iter_mut().for_each(|operand| self.convert_expression(operand));
                let Some((local, known, clause)) = self.resolve_known_call(operator, operands.len()) else {
                    return self.convert_expression(operator);
                };
                let mut arguments =
                    gather_rest_arguments(std::mem::take(operands), known.arities[clause], span);
                arguments.extend(
                    self.list_required_variables(local)
                        .into_iter()
                        .map(|local| ExprKind::Local(local).with_span(operator.span)),
                );
                expression.kind = ExprKind::CallCode(known.code + clause, arguments);
            }
            _ => expression.visit_children_mut(|child| self.convert_expression(child)),
        }
    }

    fn resolve_known_call(
        &self,
        operator: &Expression,
        count: usize,
    ) -> Option<(Local, &KnownProcedure, usize)> {
        let ExprKind::Local(local) = operator.kind else { return None };
        let procedure = self.procedures.get(&local).filter(|_| self.is_optimizing)?;
        Some((local, procedure, procedure.find_clause(count)?))
    }

    /// Returns the variables that must be in scope at each reference to `local`.
    fn list_required_variables(&self, local: Local) -> Vec<Local> {
        match self.procedures.get(&local) {
            Some(procedure) if !procedure.escapes || procedure.captures.is_empty() => {
                procedure.captures.iter().copied().collect()
            }
            _ => vec![local],
        }
    }

    /// Moves the lambdas of `bindings` to the top level, and returns the closure allocations that replace
    /// them.
    fn convert_lambdas(&mut self, mut bindings: Vec<Binding>) -> Vec<Binding> {
        self.compute_captures(&bindings);
        let mut closures = Vec::new();
        for (local, value) in &mut bindings {
            let required_variables = self.list_required_variables(*local);
            let code = self.codes.next_idx();
            let span = value.span;
            let procedure = self.procedures.get_mut(local).expect("the analysis recorded every lambda");
            procedure.code = code;
            let free: Vec<Local> =
                if procedure.escapes { procedure.captures.iter().copied().collect() } else { Vec::new() };
            let Lambda { name, clauses } = expect_lambda(value);
            for (index, clause) in clauses.iter_mut().enumerate() {
                self.codes.push(Code {
                    name: name.clone(),
                    variable: *local,
                    parameters: clause.iter_variables().chain(required_variables.iter().copied()).collect(),
                    free_variables: free.clone(),
                    arities: if procedure.escapes { procedure.arities.clone() } else { Vec::new() },
                    clause_index: index,
                    body: clause.body.take(),
                    span,
                });
            }
            if !free.is_empty() {
                closures.push((*local, ExprKind::Closure(code, free).with_span(span)));
            }
        }
        // The bodies are converted last, because each may call the code of any lambda in `bindings`.
        for (local, _) in &bindings {
            for clause in 0..self.procedures[local].arities.len() {
                let code = self.procedures[local].code + clause;
                let mut body = self.codes[code].body.take();
                self.convert_expression(&mut body);
                self.codes[code].body = body;
            }
        }
        closures
    }

    /// Computes `captures` by fixed-point iteration, since a procedure inherits those of the procedures it
    /// references.
    fn compute_captures(&mut self, bindings: &[Binding]) {
        let mut users = FxHashMap::<Local, Vec<Local>>::default();
        for (local, _) in bindings {
            for &free_variable in &self.procedures[local].free_variables {
                users.entry(free_variable).or_default().push(*local);
            }
        }
        let mut worklist: Vec<Local> = bindings.iter().map(|(local, _)| *local).collect();
        let mut queued: FxHashSet<Local> = worklist.iter().copied().collect();
        while let Some(local) = worklist.pop() {
            queued.remove(&local);
            let free_variables = self.procedures[&local].free_variables.iter();
            let captures: BTreeSet<Local> = free_variables
                .flat_map(|&free_variable| self.list_required_variables(free_variable))
                .filter(|&free_variable| free_variable != local)
                .collect();
            let known = &mut self.procedures.get_mut(&local).expect("it was surveyed").captures;
            if captures.len() > known.len() {
                *known = captures;
                worklist.extend(users.get(&local).into_iter().flatten().filter(|&&user| queued.insert(user)));
            }
        }
    }
}
