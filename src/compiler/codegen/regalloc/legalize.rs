//! Legalization: critical-edge splitting and constant materialization, on SSA form.
//!
//! ```text
//!     loop: x = y & 0xffffffffff      =>      c = 0xffffffffff
//!                                             loop: x = y & c
//! ```
//!
//! Afterwards, a move that belongs to one edge can go at the end of that edge's source block, and a constant that is not
//! a valid immediate competes for a register like any other variable.

use crate::compiler::codegen::machine_description::MachineDescription;
use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::{BlockId, Function, Instruction, Operand, PreparedLoops, TerminatorKind, Var, ssa};
use crate::compiler::source::Origin;
use rustc_hash::FxHashMap;

pub fn legalize_function<R>(function: &mut Function, machine: &MachineDescription<R>) {
    ssa::construct_ssa(function);
    function.prepare_loops();
    split_critical_edges(function);
    materialize_constants(function, machine);
    function.remove_unreachable_blocks();
}

/// Inserts a block on each edge from a conditional branch to a block that has phis or another predecessor.
fn split_critical_edges(function: &mut Function) {
    let cfg = ControlFlowGraph::new(function);
    for &source in &cfg.reverse_postorder {
        if let TerminatorKind::Branch(_, targets) = function.blocks[source].terminator.kind {
            for target in targets {
                if cfg.predecessors[target].len() > 1 || !function.blocks[target].phis.is_empty() {
                    function.split_edge(source, target);
                }
            }
        }
    }
}

/// Replaces each constant that `machine` cannot encode with a variable. In a loop, the preheader defines it.
fn materialize_constants<R>(function: &mut Function, machine: &MachineDescription<R>) {
    let PreparedLoops { cfg, loops, preheaders, .. } = function.prepare_loops();
    for &id in cfg.reverse_postorder.iter().rev() {
        let preheader = loops.innermost[id].map(|loop_id| preheaders[loop_id]);
        let mut materializer =
            ConstantMaterializer { preheader, hoisted: FxHashMap::default(), instructions: Vec::new() };
        for mut instruction in std::mem::take(&mut function.blocks[id].instructions) {
            for (index, operand) in instruction.operands.iter_mut().enumerate() {
                if operand
                    .as_constant()
                    .is_some_and(|value| !(machine.accepts_immediate)(instruction.op, index, value))
                {
                    *operand =
                        materializer.materialize_constant(function, *operand, instruction.origin).into();
                }
            }
            materializer.instructions.push(instruction);
        }
        let mut terminator = function.blocks[id].terminator.clone();
        if let TerminatorKind::Branch(..) = terminator.kind {
            for operand in &mut terminator.operands {
                if operand.as_constant().is_some_and(|value| !(machine.accepts_branch_immediate)(value)) {
                    *operand =
                        materializer.materialize_constant(function, *operand, terminator.origin).into();
                }
            }
        }
        function.blocks[id].instructions = materializer.instructions;
        function.blocks[id].terminator = terminator;
    }
}

/// Materializes the constants of one block.
struct ConstantMaterializer {
    /// The preheader of the innermost loop that contains the block.
    preheader: Option<BlockId>,
    /// The constants that `preheader` already defines for this block.
    hoisted: FxHashMap<Operand, Var>,
    /// The block's rewritten instructions.
    instructions: Vec<Instruction>,
}

impl ConstantMaterializer {
    fn materialize_constant(&mut self, function: &mut Function, constant: Operand, origin: Origin) -> Var {
        if let Some(&var) = self.hoisted.get(&constant) {
            return var;
        }
        let var = function.add_temporary();
        let definition = Instruction::new_copy(constant, var, origin);
        match self.preheader {
            Some(preheader) => {
                function.blocks[preheader].instructions.push(definition);
                self.hoisted.insert(constant, var);
            }
            None => self.instructions.push(definition),
        }
        var
    }
}
