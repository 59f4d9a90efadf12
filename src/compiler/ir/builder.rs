//! Builds a function one instruction at a time, as a front end traverses its tree.

use super::*;

pub struct FunctionBuilder {
    function: Function,
    current_block: BlockId,
}

/// A position between two instructions, where another can be inserted later.
#[derive(Clone, Copy)]
pub struct InsertionPoint(BlockId, usize);

impl FunctionBuilder {
    pub fn new(name: Rc<str>, origin: impl Into<Origin>) -> FunctionBuilder {
        let function = Function {
            name,
            convention: CallingConvention::C,
            checked_entry: None,
            export_symbol: None,
            written_names: FxHashMap::default(),
            parameters: Vec::new(),
            variables: IndexVec::new(),
            blocks: IndexVec::new(),
            order: Vec::new(),
            result_printer: None,
            origin: origin.into(),
        };
        let mut builder = FunctionBuilder { function, current_block: BlockId::new(0) };
        let entry_block = builder.create_block(builder.function.origin);
        builder.function.order.push(entry_block);
        builder
    }

    pub fn add_variable(&mut self, name: Option<Rc<str>>) -> Var {
        self.add_typed_variable(ValueType::Int, name)
    }

    pub fn add_typed_variable(&mut self, kind: ValueType, name: Option<Rc<str>>) -> Var {
        self.function.variables.push(Variable { name, value_type: kind })
    }

    pub fn add_parameter(&mut self, name: Rc<str>) -> Var {
        self.add_typed_parameter(ValueType::Int, name)
    }

    pub fn add_typed_parameter(&mut self, kind: ValueType, name: Rc<str>) -> Var {
        let parameter = self.add_typed_variable(kind, Some(name));
        self.function.parameters.push(parameter);
        parameter
    }

    /// Creates a block, which is not in the layout until `switch_to_block`.
    pub fn create_block(&mut self, origin: impl Into<Origin>) -> BlockId {
        let origin = origin.into();
        let terminator = Terminator { kind: TerminatorKind::Return, operands: Operands::new(), origin };
        self.function.blocks.push(Block::new(terminator))
    }

    /// Appends `block` to the layout, and emits further instructions there.
    pub fn switch_to_block(&mut self, block: BlockId) {
        self.function.order.push(block);
        self.current_block = block;
    }

    /// Marks the current block as rarely executed, unless it is the entry block.
    pub fn mark_cold(&mut self) {
        self.function.blocks[self.current_block].is_cold =
            self.current_block != self.function.get_entry_block();
    }

    pub fn emit_instruction(
        &mut self,
        op: Op,
        operands: &[Operand],
        result: Option<Var>,
        origin: impl Into<Origin>,
    ) {
        self.insert_instruction(self.get_insertion_point(), op, operands, result, origin);
    }

    /// Emits an instruction whose result is a new temporary.
    pub fn emit_to_temporary(&mut self, op: Op, operands: &[Operand], origin: impl Into<Origin>) -> Var {
        let result = self.add_variable(None);
        self.emit_instruction(op, operands, Some(result), origin);
        result
    }

    pub fn emit_copy(&mut self, source: impl Into<Operand>, destination: Var, origin: impl Into<Origin>) {
        self.emit_instruction(Op::Copy, &[source.into()], Some(destination), origin);
    }

    pub fn get_insertion_point(&self) -> InsertionPoint {
        InsertionPoint(self.current_block, self.function.blocks[self.current_block].instructions.len())
    }

    /// Invalidates the insertion points that were taken after this one.
    pub fn insert_instruction(
        &mut self,
        InsertionPoint(block, index): InsertionPoint,
        op: Op,
        operands: &[Operand],
        result: Option<Var>,
        origin: impl Into<Origin>,
    ) {
        let instruction = Instruction { op, operands: operands.into(), result, origin: origin.into() };
        self.function.blocks[block].instructions.insert(index, instruction);
    }

    /// Ends the current block. Call `switch_to_block` before emitting more.
    pub fn emit_terminator(&mut self, exit: TerminatorKind, operands: &[Operand], origin: impl Into<Origin>) {
        let terminator = Terminator { kind: exit, operands: operands.into(), origin: origin.into() };
        self.function.blocks[self.current_block].terminator = terminator;
    }

    pub fn emit_jump(&mut self, target: BlockId, origin: impl Into<Origin>) {
        self.emit_terminator(TerminatorKind::Jump(target), &[], origin);
    }

    pub fn emit_branch(&mut self, condition: Var, targets: [BlockId; 2], origin: impl Into<Origin>) {
        let operands = [condition.into(), Operand::Bool(false)];
        self.emit_terminator(TerminatorKind::Branch(Condition::NotEqual, targets), &operands, origin);
    }

    pub fn into_function(mut self) -> Function {
        let cfg = analysis::ControlFlowGraph::new(&self.function);
        self.function.order.retain(|&block| cfg.is_reachable(block));
        self.function
    }
}
