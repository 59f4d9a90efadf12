//! Register promotion (`globals`): keeps a global in a local variable throughout a loop in which no call can write it.
//!
//! ```text
//!                                       t = total
//!     loop: total = total + i    =>     loop: t = t + i;  total = t
//! ```
//!
//! The store stays, for other readers, but the next iteration no longer depends on a load. A global that only `entry`
//! accesses, as many are after inlining, loses its stores too.
//!
//! Requires SSA, and the callees' write sets. A global that may be uninitialized is not promoted.
//!
//! Algorithm: for each access, finds the outermost enclosing loop whose calls do not write the global. Loads the
//! global in that loop's preheader, replaces the accesses with copies, and reconstructs SSA.

use crate::compiler::ir::analysis::LoopId;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::source::Origin;
use rustc_hash::FxHashMap;

pub fn promote_globals(function: &mut Function, context: &PassContext) {
    if function.iter_instructions().all(|instruction| get_accessed_global(instruction).is_none()) {
        return;
    }
    let PreparedLoops { cfg, loops, preheaders, .. } = function.prepare_loops();
    let loop_call_writes = loops.summarize_blocks(|block| {
        let calls = function.blocks[block].instructions.iter().filter(|call| matches!(call.op, Op::Call(_)));
        calls.fold(AliasSet::NONE, |writes, call| {
            writes | call.get_effects_with_callees(context.callee_writes).writes
        })
    });
    let find_scope = |global: GlobalId, block: BlockId| {
        if context.module.globals[global].may_be_uninitialized {
            None
        } else if context.function_id == ENTRY && !context.shared_globals[global] {
            Some(PromotionScope::WholeFunction)
        } else {
            let is_unwritten_by_calls =
                |&loop_id: &LoopId| !loop_call_writes[loop_id].overlaps(AliasSet::from_global(global));
            let outermost_loop =
                loops.iter_enclosing_loops(block).take_while(is_unwritten_by_calls).last()?;
            Some(PromotionScope::Loop { preheader: preheaders[outermost_loop] })
        }
    };

    let mut promoted = PromotedGlobals::default();
    for &id in &cfg.reverse_postorder {
        let mut instructions = Vec::new();
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let promotion =
                get_accessed_global(&instruction).and_then(|global| Some((global, find_scope(global, id)?)));
            let Some((global, scope)) = promotion else {
                instructions.push(instruction);
                continue;
            };
            let var =
                promoted.get_or_create_variable(function, context.module, global, scope, instruction.origin);
            match instruction.result {
                Some(result) => instructions.push(Instruction::new_copy(var, result, instruction.origin)),
                None => {
                    instructions.push(Instruction::new_copy(
                        instruction.operands[0],
                        var,
                        instruction.origin,
                    ));
                    instructions.extend((scope != PromotionScope::WholeFunction).then_some(instruction));
                }
            }
        }
        function.blocks[id].instructions = instructions;
    }
    promoted.insert_initializers(function);
    ssa::construct_ssa(function);
}

fn get_accessed_global(instruction: &Instruction) -> Option<GlobalId> {
    if let Op::LoadGlobal(global) | Op::StoreGlobal(global) = instruction.op { Some(global) } else { None }
}

/// The region in which a local variable replaces a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PromotionScope {
    WholeFunction,
    Loop { preheader: BlockId },
}

#[derive(Default)]
struct PromotedGlobals {
    variables: FxHashMap<(GlobalId, PromotionScope), Var>,
    /// The initializers of the variables whose scope is the whole function.
    entry_copies: Vec<Instruction>,
    /// The initializers of the variables whose scope is a loop, each with that loop's preheader.
    preheader_loads: Vec<(BlockId, Instruction)>,
}

impl PromotedGlobals {
    fn get_or_create_variable(
        &mut self,
        function: &mut Function,
        module: &Module,
        id: GlobalId,
        scope: PromotionScope,
        origin: Origin,
    ) -> Var {
        *self.variables.entry((id, scope)).or_insert_with(|| {
            let global = &module.globals[id];
            let value_type =
                if function.convention.is_garbage_collected() { ValueType::Tagged } else { ValueType::Int };
            let var = function.variables.push(Variable { name: Some(global.name.clone()), value_type });
            match scope {
                PromotionScope::WholeFunction => self.entry_copies.push(Instruction::new_copy(
                    Operand::Int(global.initial_value),
                    var,
                    origin,
                )),
                PromotionScope::Loop { preheader } => self
                    .preheader_loads
                    .push((preheader, Instruction::new(Op::LoadGlobal(id), &[], var, origin))),
            }
            var
        })
    }

    fn insert_initializers(self, function: &mut Function) {
        for (preheader, load) in self.preheader_loads {
            function.blocks[preheader].instructions.push(load);
        }
        let start = function.get_entry_block();
        function.blocks[start].instructions.splice(..0, self.entry_copies);
    }
}
