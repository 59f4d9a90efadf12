//! The optimizer: passes that rewrite the IR of one function at a time, and the pass manager that runs them.
//!
//! Each pass has a file. `passes.rs` names them, `schedule.rs` orders them, and `ordering.rs` gives the reasons.

mod cfg;
mod interprocedural;
mod level;
mod loops;
pub mod ordering;
mod pass_names;
mod passes;
mod scalar;
mod schedule;
mod scheme;

pub use level::Level;
pub use pass_names::{
    find_pass, normalize_pass_name, parse_pass, parse_pass_list, parse_pass_name, suggest_pass_name,
};
pub use passes::{PASSES, Pass, PassInfo, PassSet};
pub use schedule::list_phases;

use super::ir::{
    self, AliasSet, Block, CalleeWrites, Function, FunctionId, GlobalId, Module, Operand, Variable,
};
use interprocedural::call_graph::{self, FunctionSummary};
use oxc_index::IndexVec;
use scheme::type_prediction::TypePredictions;

/// Receives each function at the start of a phase, and after each pass.
pub type PassObserver<'a> = &'a mut dyn FnMut(PassEvent, &Module, &Function);

pub enum PassEvent {
    Start,
    /// `schedule_index` is the pass's position in the schedule, which distinguishes several runs of one pass.
    After {
        pass: Pass,
        schedule_index: usize,
    },
}

/// The information about the rest of the module that a pass may use.
struct PassContext<'a> {
    /// The function being optimized. Its entry in `module` has no body until its passes finish.
    function_id: FunctionId,
    module: &'a Module,
    summaries: &'a IndexVec<FunctionId, FunctionSummary>,
    callee_writes: &'a CalleeWrites,
    shared_globals: &'a IndexVec<GlobalId, bool>,
    type_predictions: &'a TypePredictions,
    disabled_passes: PassSet,
}

impl PassContext<'_> {
    /// Whether `source` may replace the uses of `destination`, which is a copy of it. Several passes propagate copies
    /// and constants incidentally, and must not while the pass responsible for that is disabled. A constant in a
    /// temporary is only a literal operand, so replacing it does not count as constant propagation.
    fn can_propagate(&self, source: Operand, destination: &Variable) -> bool {
        match source {
            Operand::Var(_) => !self.disabled_passes.contains(Pass::CopyPropagation),
            _ => !self.disabled_passes.contains(Pass::ConstantPropagation) || destination.name.is_none(),
        }
    }

    fn compute_block_writes(&self, block: &Block) -> AliasSet {
        let effects = block
            .instructions
            .iter()
            .map(|instruction| instruction.get_effects_with_callees(self.callee_writes));
        effects.fold(AliasSet::NONE, |writes, effects| writes | effects.writes)
    }
}

/// Runs the schedule of `level` without `disabled_passes`. Every pass requires SSA, so none runs if that is disabled.
pub fn optimize_module(
    module: &mut Module,
    level: Level,
    disabled_passes: PassSet,
    mut observer: Option<PassObserver>,
) {
    if disabled_passes.contains(Pass::SsaConstruction) {
        return;
    }
    let mut notify_observer = |event: PassEvent, module: &Module, function: &Function| {
        if let Some(observer) = &mut observer {
            observer(event, module, function);
        }
    };
    let mut first_schedule_index = 0;
    for mut passes in list_phases(level, module.scheme.is_some()) {
        let is_inlining_phase = passes.contains(&Pass::Inlining);
        passes.retain(|&pass| !disabled_passes.contains(pass));
        let (bottom_up_order, mut summaries) = call_graph::sort_bottom_up(module);
        let callee_writes = &call_graph::compute_callee_writes(module, &bottom_up_order);
        let shared_globals = &call_graph::find_shared_globals(module);
        let type_predictions = &TypePredictions::new(module);

        for id in bottom_up_order {
            let mut function = module.functions[id].take_body();
            let context = PassContext {
                function_id: id,
                module,
                summaries: &summaries,
                callee_writes,
                shared_globals,
                type_predictions,
                disabled_passes,
            };
            notify_observer(PassEvent::Start, module, &function);
            for (&pass, schedule_index) in passes.iter().zip(first_schedule_index..) {
                pass.run(&mut function, &context);
                if cfg!(debug_assertions)
                    && let Err(error) = ir::verify_function(module, &function, ir::IrForm::Ssa)
                {
                    panic!("after {} in {}: {error}", pass.get_name(), function.name);
                }
                notify_observer(PassEvent::After { pass, schedule_index }, module, &function);
            }
            summaries[id].is_optimized = true;
            summaries[id].size = function.count_instructions();
            summaries[id].is_self_recursive = function.iter_referenced_functions().any(|callee| callee == id);
            module.functions[id] = function;
        }
        if is_inlining_phase {
            call_graph::remove_dead_functions(module, &summaries);
        }
        first_schedule_index += passes.len();
    }
}
