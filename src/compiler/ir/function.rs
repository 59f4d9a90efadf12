//! Iterators and queries over a function, and constructors for its parts.

use super::*;

impl Function {
    pub fn get_entry_block(&self) -> BlockId {
        self.order[0]
    }

    /// Whether some `Return` has an operand.
    pub fn has_return_value(&self) -> bool {
        self.iter_blocks().any(|Block { terminator, .. }| {
            terminator.kind == TerminatorKind::Return && !terminator.operands.is_empty()
        })
    }

    pub fn get_checked_entry(&self) -> Option<&CheckedEntry> {
        self.checked_entry.as_ref()
    }

    pub fn get_successors(&self, block: BlockId) -> &[BlockId] {
        self.blocks[block].terminator.kind.get_successors()
    }

    pub fn iter_blocks(&self) -> impl Iterator<Item = &Block> {
        self.order.iter().map(|&id| &self.blocks[id])
    }

    pub fn iter_instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.iter_blocks().flat_map(|block| &block.instructions)
    }

    /// Each block in layout order, with its fall-through successor in that order.
    pub fn iter_layout(&self) -> impl Iterator<Item = (BlockId, Option<BlockId>)> {
        self.order.iter().enumerate().map(|(index, &block)| (block, self.order.get(index + 1).copied()))
    }

    /// Each block in layout order, with the [`IrLocation`] index of its label.
    pub fn iter_label_indices(&self) -> impl Iterator<Item = (BlockId, u32)> {
        let mut next_index = 1;
        self.order.iter().map(move |&id| {
            let label = next_index;
            next_index += self.blocks[id].count_locations();
            (id, label)
        })
    }

    /// Counts instructions and terminators, as an estimate of code size.
    pub fn count_instructions(&self) -> usize {
        self.iter_blocks().map(Block::count_instructions).sum()
    }

    /// Each definition, with its block. Parameters are defined in the entry block.
    pub fn iter_definitions(&self) -> impl Iterator<Item = (Var, BlockId)> {
        let in_blocks =
            self.order.iter().flat_map(|&id| self.blocks[id].iter_results().map(move |var| (var, id)));
        self.parameters.iter().map(|&parameter| (parameter, self.get_entry_block())).chain(in_blocks)
    }

    /// The block that defines each variable. Requires SSA.
    pub fn compute_defining_blocks(&self) -> IndexVec<Var, BlockId> {
        let mut defining_blocks = oxc_index::index_vec![self.get_entry_block(); self.variables.len()];
        self.iter_definitions().for_each(|(var, block)| defining_blocks[var] = block);
        defining_blocks
    }

    /// Each use of a variable, with its block. A phi's input is used in the corresponding predecessor.
    pub fn iter_uses(&self) -> impl Iterator<Item = (Var, BlockId)> {
        let operands = self.order.iter().flat_map(|&id| {
            let Block { phis, instructions, terminator, .. } = &self.blocks[id];
            let other_operands =
                instructions.iter().flat_map(|instruction| &instruction.operands).chain(&terminator.operands);
            phis.iter()
                .flat_map(|phi| phi.inputs.iter().copied())
                .chain(other_operands.map(move |&operand| (id, operand)))
        });
        operands.filter_map(|(block, operand)| Some((operand.as_var()?, block)))
    }

    pub fn count_uses(&self) -> IndexVec<Var, u32> {
        let mut counts = oxc_index::index_vec![0; self.variables.len()];
        self.iter_uses().for_each(|(var, _)| counts[var] += 1);
        counts
    }

    /// The functions of the same module that this function calls or takes the address of.
    pub fn iter_referenced_functions(&self) -> impl Iterator<Item = FunctionId> {
        let from_instructions = self.iter_instructions().filter_map(|instruction| match instruction.op {
            Op::Call(Callee::Function(id)) | Op::LoadFunction(Callee::Function(id)) => Some(id),
            _ => None,
        });
        from_instructions.chain(self.iter_blocks().filter_map(|block| match block.terminator.kind {
            TerminatorKind::TailCall(Callee::Function(id)) => Some(id),
            _ => None,
        }))
    }
}

impl Block {
    pub fn new(terminator: Terminator) -> Block {
        Block {
            phis: Vec::new(),
            instructions: Vec::new(),
            is_cold: false,
            origin: terminator.origin,
            terminator,
        }
    }

    pub fn new_cold(terminator: Terminator) -> Block {
        Block { is_cold: true, ..Block::new(terminator) }
    }

    /// Counts the block's instructions and its terminator.
    pub fn count_instructions(&self) -> usize {
        self.instructions.len() + 1
    }

    /// The number of [`IrLocation`] indices that the block occupies.
    pub fn count_locations(&self) -> u32 {
        (self.phis.len() + self.instructions.len() + 2) as u32
    }

    /// The target of the block's jump, if the block has no phi and no instruction.
    pub fn get_forwarding_target(&self) -> Option<BlockId> {
        match self.terminator.kind {
            TerminatorKind::Jump(target) if self.phis.is_empty() && self.instructions.is_empty() => {
                Some(target)
            }
            _ => None,
        }
    }

    pub fn iter_results(&self) -> impl Iterator<Item = Var> {
        let from_instructions = self.instructions.iter().filter_map(|instruction| instruction.result);
        self.phis.iter().map(|phi| phi.result).chain(from_instructions)
    }

    pub fn iter_results_mut(&mut self) -> impl Iterator<Item = &mut Var> {
        let from_instructions = self.instructions.iter_mut().flat_map(|instruction| &mut instruction.result);
        self.phis.iter_mut().map(|phi| &mut phi.result).chain(from_instructions)
    }

    pub fn iter_operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let from_phis = self.phis.iter_mut().flat_map(|phi| &mut phi.inputs).map(|(_, input)| input);
        let from_instructions =
            self.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands);
        from_phis.chain(from_instructions).chain(&mut self.terminator.operands)
    }
}

impl Phi {
    pub fn find_input_index(&self, predecessor: BlockId) -> usize {
        self.inputs
            .iter()
            .position(|&(block, _)| block == predecessor)
            .expect("a phi has an input for each predecessor")
    }

    pub fn get_input(&self, predecessor: BlockId) -> Operand {
        self.inputs[self.find_input_index(predecessor)].1
    }
}

impl Instruction {
    pub fn new(op: Op, operands: &[Operand], result: impl Into<Option<Var>>, origin: Origin) -> Instruction {
        Instruction { op, operands: operands.into(), result: result.into(), origin }
    }

    pub fn new_copy(source: impl Into<Operand>, destination: Var, origin: Origin) -> Instruction {
        Instruction::new(Op::Copy, &[source.into()], destination, origin)
    }

    /// Replaces `op` and `operands`, and keeps the result and the origin.
    pub fn replace_operation(&mut self, op: Op, operands: &[Operand]) {
        self.op = op;
        self.operands = operands.into();
    }
}

impl Terminator {
    /// For a branch: the condition that holds of its operands on the edge to `target`.
    pub fn get_edge_condition(&self, target: BlockId) -> Option<Condition> {
        let TerminatorKind::Branch(condition, [true_target, _]) = self.kind else { return None };
        Some(if true_target == target { condition } else { condition.negate() })
    }

    pub fn new_jump(target: BlockId, origin: Origin) -> Terminator {
        Terminator { kind: TerminatorKind::Jump(target), operands: Operands::new(), origin }
    }
}

impl TerminatorKind {
    pub fn get_successors(&self) -> &[BlockId] {
        match self {
            TerminatorKind::Jump(target) => std::slice::from_ref(target),
            TerminatorKind::Branch(_, targets) => targets,
            TerminatorKind::Return | TerminatorKind::Trap(_) | TerminatorKind::TailCall(_) => &[],
        }
    }

    pub fn get_successors_mut(&mut self) -> &mut [BlockId] {
        match self {
            TerminatorKind::Jump(target) => std::slice::from_mut(target),
            TerminatorKind::Branch(_, targets) => targets,
            TerminatorKind::Return | TerminatorKind::Trap(_) | TerminatorKind::TailCall(_) => &mut [],
        }
    }
}

impl Operand {
    pub fn as_var(self) -> Option<Var> {
        if let Operand::Var(var) = self { Some(var) } else { None }
    }

    pub fn is_fixnum_constant(self) -> bool {
        self.as_constant().is_some_and(tagged::is_fixnum)
    }

    /// The 64-bit value of a constant, if that is known before the module is loaded.
    pub fn as_constant(self) -> Option<i64> {
        match self {
            Operand::Var(_) | Operand::Literal(_) | Operand::Float(_) => None,
            Operand::Int(value) | Operand::Immediate(value) => Some(value),
            Operand::Bool(truth) => Some(truth.into()),
        }
    }
}
