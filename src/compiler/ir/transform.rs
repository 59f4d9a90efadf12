//! Transformations of a function's variables and control-flow graph that several passes share.

use super::analysis::ControlFlowGraph;
use super::*;
use rustc_hash::{FxHashMap, FxHashSet};

impl Function {
    pub fn for_each_block(&mut self, mut edit_block: impl FnMut(&mut Block)) {
        self.order.iter().for_each(|&id| edit_block(&mut self.blocks[id]));
    }

    /// Replaces each use and definition of a variable `var` with `map_variable(var)`.
    pub fn rename_variables(&mut self, map_variable: impl Fn(Var) -> Var) {
        self.parameters.iter_mut().for_each(|parameter| *parameter = map_variable(*parameter));
        self.for_each_block(|block| block.rename_variables(&map_variable));
    }

    /// Moves the function out of its module for a pass to rewrite, and leaves a stub with its name and arity.
    pub fn take_body(&mut self) -> Function {
        let mut stub = FunctionBuilder::new(self.name.clone(), self.origin).into_function();
        stub.parameters = self.parameters.iter().map(|_| stub.add_temporary()).collect();
        std::mem::replace(self, stub)
    }

    pub fn add_temporary(&mut self) -> Var {
        self.add_typed_temporary(ValueType::Int)
    }

    pub fn add_typed_temporary(&mut self, kind: ValueType) -> Var {
        self.variables.push(Variable { name: None, value_type: kind })
    }

    /// Adds a variable with the name and type of `var`, as a new version of it.
    pub fn clone_variable(&mut self, var: Var) -> Var {
        self.variables.push(self.variables[var].clone())
    }

    /// Appends `block` to the layout. `remove_unreachable_blocks` later sorts it into reverse postorder.
    pub fn add_block(&mut self, block: Block) -> BlockId {
        let id = self.blocks.push(block);
        self.order.push(id);
        id
    }

    /// After edges have changed: removes unreachable blocks and stale phi inputs, and sorts the rest into reverse
    /// postorder.
    pub fn remove_unreachable_blocks(&mut self) {
        let cfg = ControlFlowGraph::new(self);
        for &block in &cfg.reverse_postorder {
            let mut phis = std::mem::take(&mut self.blocks[block].phis);
            let is_predecessor =
                |from: BlockId| cfg.is_reachable(from) && self.get_successors(from).contains(&block);
            phis.iter_mut().for_each(|phi| phi.inputs.retain(|&(from, _)| is_predecessor(from)));
            self.blocks[block].phis = phis;
        }
        self.order = cfg.reverse_postorder;
    }

    /// Each of `locations` is a block and an instruction index in it.
    pub fn remove_instructions(&mut self, locations: &FxHashSet<(BlockId, usize)>) {
        for &id in &self.order {
            let mut indices = 0..;
            self.blocks[id]
                .instructions
                .retain(|_| indices.next().is_some_and(|index| !locations.contains(&(id, index))));
        }
    }

    /// Replaces the branch of `block` with a jump to the target that `is_taken` selects. Call
    /// `remove_unreachable_blocks` afterwards.
    pub fn fold_branch(&mut self, block: BlockId, is_taken: bool) {
        let terminator = &mut self.blocks[block].terminator;
        *terminator =
            Terminator::new_jump(terminator.kind.get_successors()[usize::from(!is_taken)], terminator.origin);
    }

    pub fn redirect_edge(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        let targets = self.blocks[from].terminator.kind.get_successors_mut();
        targets.iter_mut().filter(|target| **target == old).for_each(|target| *target = new);
    }

    /// In the phis of the successors of `block`, replaces the predecessor `old` with `block`.
    pub fn replace_phi_predecessor(&mut self, block: BlockId, old: BlockId) {
        for successor in self.blocks[block].terminator.kind.get_successors().to_vec() {
            let inputs = self.blocks[successor].phis.iter_mut().flat_map(|phi| &mut phi.inputs);
            inputs.filter(|(from, _)| *from == old).for_each(|(from, _)| *from = block);
        }
    }

    /// Inserts an empty block on the edge, for code that must execute only on that edge.
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let cold = self.blocks[from].is_cold || self.blocks[to].is_cold;
        let middle = self.add_block(Block {
            is_cold: cold,
            ..Block::new(Terminator::new_jump(to, self.blocks[to].origin))
        });
        self.redirect_edge(from, to, middle);
        self.replace_phi_predecessor(middle, from);
        middle
    }

    /// Redirects the edge from `from` to a private copy of `block`. The copy defines the same variables, so call
    /// `ssa::construct_ssa` afterwards.
    pub fn duplicate_block_for_edge(&mut self, from: BlockId, block: BlockId) -> BlockId {
        let original = &mut self.blocks[block];
        let phis = original.phis.iter_mut().map(|phi| {
            let input = phi.inputs.swap_remove(phi.find_input_index(from));
            Phi { inputs: vec![input], ..*phi }
        });
        let phis = phis.collect();
        let instructions = original.instructions.clone();
        let terminator = original.terminator.clone();
        let copy = Block { phis, instructions, terminator, ..*original };
        let copy = self.add_block(copy);
        self.redirect_edge(from, block, copy);
        for successor in self.get_successors(copy).to_vec() {
            for phi in &mut self.blocks[successor].phis {
                phi.inputs.push((copy, phi.get_input(block)));
            }
        }
        copy
    }

    /// Moves a block's instructions from `index` on, and its terminator, to a new block that it jumps to.
    pub fn split_block(&mut self, id: BlockId, index: usize) -> BlockId {
        let block = &mut self.blocks[id];
        let instructions = block.instructions.split_off(index);
        let terminator = block.terminator.clone();
        let origin = instructions.first().map_or(terminator.origin, |first| first.origin);
        let rest = Block { instructions, is_cold: block.is_cold, origin, ..Block::new(terminator) };
        let rest = self.add_block(rest);
        self.blocks[id].terminator = Terminator::new_jump(rest, origin);
        self.replace_phi_predecessor(rest, id);
        rest
    }

    /// Copies `blocks`, with the edges among them and their exit edges. The copies have no incoming edge yet. They
    /// define the same variables, so call `ssa::construct_ssa` afterwards.
    pub fn duplicate_blocks(&mut self, blocks: &[BlockId]) -> FxHashMap<BlockId, BlockId> {
        let copies: FxHashMap<BlockId, BlockId> =
            blocks.iter().map(|&id| (id, self.add_block(self.blocks[id].clone()))).collect();
        let map_to_copy = |id: &mut BlockId| *id = copies.get(id).copied().unwrap_or(*id);
        for &id in blocks {
            let copy = &mut self.blocks[copies[&id]];
            copy.phis.iter_mut().flat_map(|phi| &mut phi.inputs).for_each(|(from, _)| map_to_copy(from));
            copy.terminator.kind.get_successors_mut().iter_mut().for_each(map_to_copy);
            let terminator_kind = self.blocks[id].terminator.kind;
            for &exit_target in
                terminator_kind.get_successors().iter().filter(|successor| !copies.contains_key(successor))
            {
                for phi in &mut self.blocks[exit_target].phis {
                    phi.inputs.push((copies[&id], phi.get_input(id)));
                }
            }
        }
        copies
    }
}

impl Module {
    /// Replaces each reference to a function `id` with `map_function(id)`.
    pub fn renumber_functions(&mut self, map_function: impl Fn(FunctionId) -> FunctionId) {
        for literal in &mut self.literals {
            if let tagged::Literal::Procedure(id) = literal {
                *id = map_function(*id);
            }
        }
        for function in &mut self.functions {
            if let Some(CheckedEntry { on_mismatch: ArityMismatch::TryNext(id), .. }) =
                &mut function.checked_entry
            {
                *id = map_function(*id);
            }
            function.for_each_block(|block| {
                for instruction in &mut block.instructions {
                    if let Op::Call(Callee::Function(id)) | Op::LoadFunction(Callee::Function(id)) =
                        &mut instruction.op
                    {
                        *id = map_function(*id);
                    }
                }
                if let TerminatorKind::TailCall(Callee::Function(id)) = &mut block.terminator.kind {
                    *id = map_function(*id);
                }
            });
        }
    }
}

impl Block {
    pub fn rename_variables(&mut self, map_variable: impl Fn(Var) -> Var) {
        self.iter_results_mut().for_each(|result| *result = map_variable(*result));
        for operand in self.iter_operands_mut() {
            *operand = operand.as_var().map_or(*operand, |var| map_variable(var).into());
        }
    }

    pub fn iter_origins_mut(&mut self) -> impl Iterator<Item = &mut Origin> {
        let from_instructions = self.instructions.iter_mut().map(|instruction| &mut instruction.origin);
        let block_origins = [&mut self.origin, &mut self.terminator.origin];
        self.phis.iter_mut().map(|phi| &mut phi.origin).chain(from_instructions).chain(block_origins)
    }
}
