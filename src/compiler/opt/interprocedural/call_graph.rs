//! Call-graph analyses: the bottom-up order of a module's functions, their summaries, and their effects on memory.

use crate::compiler::ir::*;
use oxc_index::{IndexVec, index_vec};

#[derive(Clone, Default)]
pub struct FunctionSummary {
    /// The function is on a cycle of the call graph.
    pub is_recursive: bool,
    /// The number of calls and address-taking references from other functions, plus one if it has a checked entry
    /// point.
    pub reference_count: usize,
    /// The length of the longest call chain that starts in the function, ignoring recursion.
    pub height: usize,
    /// The current phase has finished with the function, so `size` and `is_self_recursive` are valid.
    pub is_optimized: bool,
    pub size: usize,
    pub is_self_recursive: bool,
}

type CallGraph = IndexVec<FunctionId, Vec<FunctionId>>;

/// Returns the functions with callees before callers, except within a cycle, and a summary of each.
pub fn sort_bottom_up(module: &Module) -> (Vec<FunctionId>, IndexVec<FunctionId, FunctionSummary>) {
    let callees: CallGraph =
        module.functions.iter().map(|function| function.iter_referenced_functions().collect()).collect();
    let mut summaries = index_vec![FunctionSummary::default(); callees.len()];
    for (id, callees) in callees.iter_enumerated() {
        callees
            .iter()
            .filter(|&&callee| callee != id)
            .for_each(|&callee| summaries[callee].reference_count += 1);
        summaries[id].reference_count += usize::from(module.functions[id].get_checked_entry().is_some());
    }

    let components = find_strongly_connected_components(&callees);
    for component in &components {
        for &id in component {
            summaries[id].is_recursive = component.len() > 1 || callees[id].contains(&id);
            summaries[id].height =
                callees[id].iter().map(|&callee| summaries[callee].height + 1).max().unwrap_or(0);
        }
    }
    (components.concat(), summaries)
}

/// Returns the strongly connected components, each after those that it calls, by Tarjan's algorithm. The search uses
/// an explicit stack, because a call chain may be longer than the native stack allows.
fn find_strongly_connected_components(callees: &CallGraph) -> Vec<Vec<FunctionId>> {
    struct SearchFrame {
        id: FunctionId,
        next_callee_index: usize,
        stack_index: usize,
    }
    const COMPLETED: usize = usize::MAX;

    let mut components = Vec::new();
    // The visited functions that belong to no component yet.
    let mut stack = Vec::new();
    // For each visited function, the lowest index in `stack` that is known to be reachable from it.
    let mut low_links: IndexVec<FunctionId, Option<usize>> = index_vec![None; callees.len()];
    for root in callees.indices() {
        if low_links[root].is_some() {
            continue;
        }
        let mut path = vec![SearchFrame { id: root, next_callee_index: 0, stack_index: stack.len() }];
        while let Some(mut frame) = path.pop() {
            if low_links[frame.id].is_none() {
                low_links[frame.id] = Some(frame.stack_index);
                stack.push(frame.id);
            }
            match callees[frame.id].get(frame.next_callee_index) {
                Some(&callee) if low_links[callee].is_none() => {
                    path.extend([
                        frame,
                        SearchFrame { id: callee, next_callee_index: 0, stack_index: stack.len() },
                    ]);
                }
                Some(&callee) => {
                    low_links[frame.id] = low_links[frame.id].min(low_links[callee]);
                    frame.next_callee_index += 1;
                    path.push(frame);
                }
                // The function reaches an ancestor in the search, so it belongs to that ancestor's component.
                None if low_links[frame.id] < Some(frame.stack_index) => {}
                None => {
                    let component: Vec<FunctionId> = stack.drain(frame.stack_index..).rev().collect();
                    component.iter().for_each(|&member| low_links[member] = Some(COMPLETED));
                    components.push(component);
                }
            }
        }
    }
    components
}

/// Returns the alias classes that a call of each function may write, transitively. Iterates to a fixed point.
pub fn compute_callee_writes(
    module: &Module,
    bottom_up_order: &[FunctionId],
) -> IndexVec<FunctionId, AliasSet> {
    let mut writes = index_vec![AliasSet::NONE; module.functions.len()];
    loop {
        let mut has_changed = false;
        for &id in bottom_up_order {
            let effects = module.functions[id]
                .iter_instructions()
                .map(|instruction| instruction.get_effects_with_callees(&writes));
            let mut function_writes =
                effects.fold(AliasSet::NONE, |function_writes, effects| function_writes | effects.writes);
            for block in module.functions[id].iter_blocks() {
                function_writes |= match block.terminator.kind {
                    TerminatorKind::TailCall(Callee::Function(callee)) => writes[callee],
                    TerminatorKind::TailCall(_) => AliasSet::ALL,
                    _ => AliasSet::NONE,
                };
            }
            has_changed |= std::mem::replace(&mut writes[id], function_writes) != function_writes;
        }
        if !has_changed {
            return writes;
        }
    }
}

/// Returns, for each global, whether code other than this module's `entry` can access it. In Scheme every global is
/// shared, because a continuation can re-enter `entry`.
pub fn find_shared_globals(module: &Module) -> IndexVec<GlobalId, bool> {
    let mut shared: IndexVec<GlobalId, bool> = module
        .globals
        .iter()
        .map(|global| global.storage != GlobalStorage::Data || module.scheme.is_some())
        .collect();
    for instruction in module.functions.iter().skip(1).flat_map(Function::iter_instructions) {
        if let Op::LoadGlobal(global) | Op::StoreGlobal(global) = instruction.op {
            shared[global] = true;
        }
    }
    shared
}

/// Removes the functions whose references have all been inlined or deleted. A function that had none in
/// `original_summaries` stays, so that the user can still read its code.
pub fn remove_dead_functions(
    module: &mut Module,
    original_summaries: &IndexVec<FunctionId, FunctionSummary>,
) {
    let mut is_reachable = index_vec![false; module.functions.len()];
    let is_root = |id: FunctionId| {
        original_summaries[id].reference_count == 0 || module.functions[id].get_checked_entry().is_some()
    };
    let mut worklist: Vec<FunctionId> = original_summaries.indices().filter(|&id| is_root(id)).collect();
    while let Some(id) = worklist.pop() {
        if !std::mem::replace(&mut is_reachable[id], true) {
            worklist.extend(module.functions[id].iter_referenced_functions());
        }
    }

    let mut live_functions = IndexVec::new();
    let functions = std::mem::take(&mut module.functions).into_iter().zip(is_reachable);
    let new_ids: IndexVec<FunctionId, _> = functions
        .map(|(function, is_reachable)| is_reachable.then(|| live_functions.push(function)))
        .collect();
    module.functions = live_functions;
    module.renumber_functions(|id| new_ids[id].expect("a referenced function is reachable"));
}
