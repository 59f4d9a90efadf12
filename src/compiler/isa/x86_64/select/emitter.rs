//! Walks the blocks of one function in layout order, and attributes each emitted line to its IR instruction.

use crate::compiler::codegen::{
    Directive, FrameState, LineRole, ModuleOutput, ModuleSymbols, Safepoints, Symbol,
};
use crate::compiler::ir::analysis::{ControlFlowGraph, Loops};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{self, BlockId, FunctionId, IrLocation, Var};
use crate::compiler::isa::x86_64::calling_convention::{HEAP_POINTER, STACK_POINTER};
use crate::compiler::isa::x86_64::frame::FrameLayout;
use crate::compiler::isa::x86_64::instruction::{Address, ConditionCode, Instruction, Mnemonic, Operand};
use crate::compiler::isa::x86_64::listing::{AssemblyLine, Statement};
use crate::compiler::source::Origin;
use oxc_index::IndexVec;
use rustc_hash::FxHashSet;

/// Builds an instruction, converting each operand from a register, an integer, an address or a symbol.
macro_rules! create_instruction {
    ($mnemonic:expr $(, $operand:expr)*) => {
        $crate::compiler::isa::x86_64::instruction::Instruction {
            operands: [$($crate::compiler::isa::x86_64::instruction::Operand::from($operand)),*].into(),
            mnemonic: $mnemonic,
        }
    };
}
pub(super) use create_instruction;

/// Appends an instruction. Its operands are evaluated first, so they may emit instructions of their own.
macro_rules! emit {
    ($emitter:expr, $($arguments:expr),+) => {{
        let instruction = $crate::compiler::isa::x86_64::select::emitter::create_instruction!($($arguments),+);
        $emitter.push_statement($crate::compiler::codegen::Statement::Instruction(instruction))
    }};
}
pub(super) use emit;

/// The CPU fetches instructions in aligned blocks, so an aligned loop spans as few of them as possible.
const FUNCTION_ALIGNMENT: u32 = 16;
const LOOP_ALIGNMENT: u32 = 32;

pub struct Emitter<'a> {
    pub module: &'a ir::Module,
    pub function: &'a ir::Function,
    pub function_id: FunctionId,
    pub symbols: &'a ModuleSymbols,
    pub frame: &'a FrameLayout,
    pub cfg: ControlFlowGraph,
    pub safepoints: Safepoints,
    pub use_counts: IndexVec<Var, u32>,
    pub output: &'a mut ModuleOutput<Instruction>,
    /// The distance in bytes from the stack pointer up to the return address.
    pub stack_depth: i32,
    /// The result and the address of a load that the current IR instruction takes as a memory operand.
    pub folded_load: Option<(Var, Address)>,
    /// The condition code that holds the result of a comparison, for the branch that follows it.
    pub fused_condition: Option<ConditionCode>,
    /// The next IR instruction was emitted together with the previous one.
    pub is_next_emitted: bool,
    /// The location of the current IR instruction.
    pub position: IrLocation,
    origin: Origin,
    /// The operands of the current IR instruction, from which the comment for a tagged constant is generated.
    operands: &'a [ir::Operand],
    role: LineRole,
    next_label: u32,
    /// The paths that are emitted after the function's blocks, so that the fast path falls through.
    out_of_line_paths: Vec<OutOfLinePath<'a>>,
}

struct OutOfLinePath<'a> {
    label: Symbol,
    origin: Origin,
    stack_depth: i32,
    emit_body: Box<dyn FnOnce(&mut Emitter<'a>) + 'a>,
}

/// An out-of-line path that starts at `entry_label`, and jumps back to `resume_label`.
pub struct SlowPath {
    pub entry_label: Symbol,
    pub resume_label: Symbol,
}

impl<'a> Emitter<'a> {
    pub fn new(
        module: &'a ir::Module,
        function_id: FunctionId,
        frame: &'a FrameLayout,
        symbols: &'a ModuleSymbols,
        output: &'a mut ModuleOutput<Instruction>,
    ) -> Self {
        let function = &module.functions[function_id];
        let cfg = ControlFlowGraph::new(function);
        let safepoints = if function.convention.is_garbage_collected() {
            Safepoints::new(function, &cfg)
        } else {
            Safepoints::default()
        };
        Emitter {
            module,
            function,
            function_id,
            symbols,
            frame,
            cfg,
            safepoints,
            use_counts: function.count_uses(),
            output,
            stack_depth: 0,
            folded_load: None,
            fused_condition: None,
            is_next_emitted: false,
            position: IrLocation::from_function_header(function_id),
            origin: function.origin,
            operands: &[],
            role: LineRole::Body,
            next_label: function.blocks.len() as u32,
            out_of_line_paths: Vec::new(),
        }
    }

    pub fn emit_function(mut self) {
        self.emit_entry_points();
        self.emit_blocks();
        self.emit_out_of_line_paths();
    }

    /// Whether the function has Scheme's calling convention, and not System V's.
    pub fn has_scheme_convention(&self) -> bool {
        self.function.convention == ir::CallingConvention::Scheme
    }

    fn emit_entry_points(&mut self) {
        let function = self.function;
        let is_entry = self.function_id == ir::ENTRY;
        // An aligned code address has the tag of a fixnum, so the garbage collector ignores it.
        if !is_entry && (self.has_scheme_convention() || self.frame.is_aligned) {
            self.emit_with_role(LineRole::Directive, |this| this.emit_alignment(FUNCTION_ALIGNMENT));
        }
        if let Some(entry) = function.get_checked_entry() {
            self.emit_checked_entry(entry);
        }
        if let Some(name) = function.export_symbol {
            self.push_statement(Statement::Directive(Directive::Export(Symbol::Named(name.into()))));
            self.emit_label(Symbol::Named(name.into()));
        }
        let label = self.symbols.functions[self.function_id].clone();
        let role = if is_entry { LineRole::Prologue } else { LineRole::Body };
        self.emit_with_role(role, |this| this.emit_label(label));
        self.enter_block(function.get_entry_block());
        self.receive_parameters();
    }

    fn emit_blocks(&mut self) {
        let function = self.function;
        let loops = Loops::from_cfg(&self.cfg);
        let mut started_loops = FxHashSet::default();
        for (id, next_block) in function.iter_layout() {
            let block = &function.blocks[id];
            let starts_innermost_loop = loops.innermost[id]
                .is_some_and(|loop_id| loops.is_innermost(loop_id) && started_loops.insert(loop_id));
            if starts_innermost_loop && !block.is_cold && self.frame.is_aligned {
                // The CPU may execute this padding, so it keeps the role `Body`, which no view hides.
                self.origin = block.origin;
                self.emit_alignment(LOOP_ALIGNMENT);
            }
            self.advance_position(block.origin);
            if id != function.get_entry_block() {
                self.emit_label(self.get_block_label(id));
                self.enter_block(id);
            }
            self.emit_block(block, next_block);
        }
    }

    fn emit_out_of_line_paths(&mut self) {
        self.role = LineRole::OutOfLine;
        for OutOfLinePath { label, origin, stack_depth, emit_body } in
            std::mem::take(&mut self.out_of_line_paths)
        {
            self.advance_position(origin);
            self.stack_depth = stack_depth;
            self.emit_label(label);
            emit_body(self);
        }
    }

    /// Sets `stack_depth` for `block`, and emits the prologue if it belongs there.
    fn enter_block(&mut self, block: BlockId) {
        match self.frame.block_states[block] {
            FrameState::Absent => self.stack_depth = 0,
            FrameState::Prologue => self.emit_prologue(),
            FrameState::Present => self.stack_depth = self.frame.get_size(),
        }
    }

    /// `next_block` follows `block` in the layout, so a jump to it can fall through.
    fn emit_block(&mut self, block: &'a ir::Block, next_block: Option<BlockId>) {
        for (index, instruction) in block.instructions.iter().enumerate() {
            self.advance_position(instruction.origin);
            self.operands = &instruction.operands;
            let is_fused = std::mem::take(&mut self.is_next_emitted)
                || self.try_reuse_checked_result(block, index)
                || self.try_fold_load(block, index)
                || self.try_fuse_comparison(block, index);
            if !is_fused {
                self.emit_instruction(instruction);
                self.folded_load = None;
            }
        }
        self.advance_position(block.terminator.origin);
        self.operands = &block.terminator.operands;
        self.emit_terminator(&block.terminator, next_block);
        self.folded_load = None;
        self.operands = &[];
    }

    fn emit_alignment(&mut self, bytes: u32) {
        self.push_statement(Statement::Directive(Directive::Align(bytes)));
    }

    fn advance_position(&mut self, origin: Origin) {
        self.position.index += 1;
        self.origin = origin;
    }

    /// The source-level value of the tagged or floating-point constant that is the source operand of `statement`.
    fn describe_constant(&self, statement: &Statement) -> Option<String> {
        let Statement::Instruction(Instruction { mnemonic, operands }) = statement else { return None };
        // A shift count or a pointer increment is not a source-level value, even if it equals one of the IR operands.
        let is_shift = matches!(mnemonic, Mnemonic::Sar | Mnemonic::Shl | Mnemonic::Shr);
        let adjusts_pointer =
            matches!(operands.last().and_then(Operand::as_register), Some(STACK_POINTER | HEAP_POINTER));
        let source =
            operands.first().filter(|_| self.role == LineRole::Body && !is_shift && !adjusts_pointer)?;
        self.operands.iter().find_map(|&operand| match operand {
            ir::Operand::Immediate(word) if *source == word.into() => {
                Some(self.module.get_display_names().format_immediate(word))
            }
            ir::Operand::Literal(id)
                if *source == self.get_operand(operand)
                    && self.module.literals[id].get_tag() != tagged::SYMBOL =>
            {
                Some(ir::print::format_literal(self.module, id))
            }
            ir::Operand::Float(bits) if *source == self.get_operand(operand) => {
                Some(format!("{:?}", f64::from_bits(bits)))
            }
            _ => None,
        })
    }

    pub fn push_statement(&mut self, statement: Statement) {
        let comment = self.describe_constant(&statement).map(Into::into);
        let (origin, position, role) = (self.origin, self.position, self.role);
        self.output.lines.push(AssemblyLine { statement, origin, position, role, comment });
    }

    pub fn emit_label(&mut self, label: Symbol) {
        self.push_statement(Statement::Label(label));
    }

    /// Assigns `role` to the lines that `emit_body` emits.
    pub fn emit_with_role(&mut self, role: LineRole, emit_body: impl FnOnce(&mut Self)) {
        let outer_role = std::mem::replace(&mut self.role, role);
        emit_body(self);
        self.role = outer_role;
    }

    pub fn get_block_label(&self, block: BlockId) -> Symbol {
        self.symbols.get_label(self.function_id, block.raw())
    }

    pub fn create_label(&mut self) -> Symbol {
        self.next_label += 1;
        self.symbols.get_label(self.function_id, self.next_label - 1)
    }

    /// Defers `emit_body` until after the function's blocks, and returns the label of its code.
    pub fn add_out_of_line_path(&mut self, emit_body: impl FnOnce(&mut Self) + 'a) -> Symbol {
        let label = self.create_label();
        self.out_of_line_paths.push(OutOfLinePath {
            label: label.clone(),
            origin: self.origin,
            stack_depth: self.stack_depth,
            emit_body: Box::new(emit_body),
        });
        label
    }

    /// The caller must branch to the path's entry label, and emit its resume label.
    pub fn add_slow_path(&mut self, emit_body: impl FnOnce(&mut Self) + 'a) -> SlowPath {
        let resume_label = self.create_label();
        let target = resume_label.clone();
        let entry_label = self.add_out_of_line_path(move |this| {
            emit_body(this);
            emit!(this, Mnemonic::Jmp, target);
        });
        SlowPath { entry_label, resume_label }
    }

    pub fn emit_resume_label(&mut self, label: Symbol) {
        self.emit_with_role(LineRole::Check, |this| this.emit_label(label));
    }

    /// Labels the return address of the call just emitted, so that a run-time error can report the call's span.
    pub fn record_call_site(&mut self) {
        let label = self.create_label();
        self.output.call_sites.push((label.clone(), self.origin));
        self.emit_with_role(LineRole::Directive, |this| this.emit_label(label));
    }
}
