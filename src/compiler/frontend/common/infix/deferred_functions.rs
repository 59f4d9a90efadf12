//! Defers a function with an unresolved forward reference, so that mutually recursive functions can be
//! entered as separate inputs.

use super::ast::*;
use super::globals::{DeferredFunction, Globals};
use crate::compiler::frontend::common::typed::find_built_in;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::rc::Rc;

/// Partitions the functions of `input` and the previously deferred ones into compilable and deferred.
pub fn partition_functions(
    input: &Sequence,
    earlier: &Globals,
) -> (Vec<Rc<Function>>, Vec<DeferredFunction>) {
    let mut defined_names = FxHashSet::default();
    let mut candidates = Vec::new();
    for item in &input.items {
        match item {
            Item::Function(function) => {
                defined_names.insert(&*function.name.text);
                candidates.push(function);
            }
            Item::Variable(declaration) => _ = defined_names.insert(&*declaration.name.text),
            Item::Expression(_) => {}
        }
    }
    for DeferredFunction { function, .. } in &earlier.deferred {
        if defined_names.insert(&function.name.text) {
            candidates.push(function);
        }
    }

    let unresolved_callee = find_unresolved_callees(&candidates, &defined_names, earlier);
    let (mut compilable, mut deferred) = (Vec::new(), Vec::new());
    for (function, unresolved_callee) in candidates.into_iter().cloned().zip(unresolved_callee) {
        match unresolved_callee {
            Some(call) => deferred.push(DeferredFunction { function, unresolved_callee: call.clone() }),
            None => compilable.push(function),
        }
    }
    (compilable, deferred)
}

/// Returns the first unresolved callee of each of `candidates`, if any.
fn find_unresolved_callees<'a>(
    candidates: &[&'a Rc<Function>],
    defined_names: &FxHashSet<&str>,
    earlier: &Globals,
) -> Vec<Option<&'a Name>> {
    let mut callers = FxHashMap::<&str, Vec<(usize, &Name)>>::default();
    let mut unresolved = VecDeque::new();
    for (index, function) in candidates.iter().enumerate() {
        for call in collect_free_callees(function) {
            let name = &*call.text;
            if earlier.defined.contains_key(name) || find_built_in(name).is_some() {
                continue;
            }
            callers.entry(name).or_default().push((index, call));
            if !defined_names.contains(name) {
                unresolved.push_back(name);
            }
        }
    }

    // Propagate to callers: a call of a deferred function is also unresolved.
    let mut unresolved_callee = vec![None; candidates.len()];
    while let Some(name) = unresolved.pop_front() {
        for (index, call) in callers.remove(name).unwrap_or_default() {
            unresolved_callee[index].get_or_insert(call);
            unresolved.push_back(&candidates[index].name.text);
        }
    }
    unresolved_callee
}

/// Returns the callee names in `function` that are neither its parameters nor its locals.
fn collect_free_callees(function: &Function) -> Vec<&Name> {
    let mut bound_names: FxHashSet<&str> = function.parameters.iter().map(|name| &*name.text).collect();
    let mut calls = Vec::new();
    let mut worklist = vec![&function.body];
    while let Some(expression) = worklist.pop() {
        match &expression.kind {
            ExprKind::Call(name, _) => calls.push(name),
            ExprKind::Block(block) => bound_names.extend(block.items.iter().filter_map(|item| match item {
                Item::Variable(declaration) => Some(&*declaration.name.text),
                _ => None,
            })),
            _ => {}
        }
        worklist.extend(expression.list_children().into_iter().rev());
    }
    calls.retain(|call| !bound_names.contains(&*call.text));
    calls
}
