//! Explains a line of a listing in its context: its function's frame, its purpose, and the comparison before it.

use super::operation::Operation;
use super::{actions, conditions, directives, effects, suffixes, symbols};
use crate::compiler::codegen::{AssemblyLineKind, HandwrittenStatement, LineRole, Symbol};
use crate::compiler::ir::{self, FunctionId};
use crate::compiler::isa::x86_64::calling_convention::{CONTEXT, HEAP_POINTER};
use crate::compiler::isa::x86_64::decode::DecodedInstruction;
use crate::compiler::isa::x86_64::frame::FrameLayout;
use crate::compiler::isa::x86_64::instruction::{Address, Mnemonic, Operand};
use crate::compiler::isa::x86_64::listing::{AssemblyLine, Listing, Statement};
use crate::compiler::isa::x86_64::print;
use crate::compiler::isa::x86_64::register::OperandSize;
use crate::compiler::isa::x86_64::register::Register::{Rbp, Rsp};
use iced_x86::FlowControl;
use oxc_index::IndexSlice;
use rustc_hash::FxHashMap;

/// How many lines before a conditional instruction are searched for its comparison.
const MAX_COMPARISON_DISTANCE: usize = 8;

const LABEL: &str = "A label: a name for the address of what follows.";

pub struct Explainer<'a> {
    listing: &'a Listing,
    /// `None` for hand-written assembly.
    module: Option<&'a ir::Module>,
    frames: &'a IndexSlice<FunctionId, [FrameLayout]>,
    /// For each function, the variable in each stack slot. Computed once, since that is linear in the function's size.
    slot_owners: FxHashMap<FunctionId, FxHashMap<Operand, String>>,
}

impl<'a> Explainer<'a> {
    pub fn new(
        listing: &'a Listing,
        module: Option<&'a ir::Module>,
        frames: &'a IndexSlice<FunctionId, [FrameLayout]>,
    ) -> Self {
        Explainer { listing, module, frames, slot_owners: FxHashMap::default() }
    }

    /// Describes the effect of the line at `index`, in one or two sentences.
    pub fn describe_line(&mut self, index: usize) -> Option<String> {
        let line = self.listing.lines.get(index)?;
        if let Some(operation) = self.build_operation(line) {
            let flag_source = self.find_flag_source(index, &operation);
            let compared = flag_source.as_ref().and_then(Operation::get_compared_operands);
            let condition =
                conditions::describe_condition(operation.decoded.mnemonic(), compared).unwrap_or_default();
            let description = self
                .describe_purpose(line, &operation, &condition)
                .or_else(|| actions::describe_action(&operation, &condition));
            return Some(description.unwrap_or_else(|| describe_unlisted(&operation)));
        }
        match &line.statement {
            Statement::Handwritten(statement) => Some(describe_undecoded(statement, line.role)),
            Statement::Label(symbol) => Some(self.describe_label(symbol, line.role)),
            Statement::Directive(directive) => directives::describe_directive(directive),
            Statement::Instruction(_) | Statement::Empty => None,
        }
    }

    /// The result of [`Self::describe_line`], followed by every register, memory size and flag that an instruction reads or writes.
    pub fn describe_line_with_effects(&mut self, index: usize) -> Option<String> {
        let description = self.describe_line(index)?;
        let operation = self.build_operation(&self.listing.lines[index]);
        Some(match operation.map(|operation| effects::describe_effects(&operation)) {
            Some(effects) if !description.ends_with(&effects) => format!("{description} {effects}"),
            _ => description,
        })
    }

    fn get_frame(&self, line: &AssemblyLine) -> Option<&'a FrameLayout> {
        self.frames.get(FunctionId::from_raw(line.position.function))
    }

    fn build_operation(&mut self, line: &AssemblyLine) -> Option<Operation> {
        let syntax = self.listing.syntax;
        Operation::from_line(line, syntax, self.find_slot_owner(line))
    }

    /// Only at `-O0` does a slot belong to one variable. A slow path may have moved `%rsp`.
    fn find_slot_owner(&mut self, line: &AssemblyLine) -> Option<&str> {
        let frame =
            self.get_frame(line).filter(|frame| frame.is_unoptimized && line.role != LineRole::OutOfLine)?;
        let id = FunctionId::from_raw(line.position.function);
        let function = self.module?.functions.get(id)?;
        let owners = self.slot_owners.entry(id).or_insert_with(|| {
            let variables = frame.locations.iter().zip(ir::print::name_variables(function));
            variables
                .filter_map(|(location, name)| {
                    Some((frame.get_operand((*location)?, frame.get_size()), name))
                })
                .collect()
        });
        line.get_instruction()?.operands.iter().find_map(|operand| owners.get(operand)).map(String::as_str)
    }

    /// The instruction that set the flags for `reader`, the line at `index`, if it did so on every path and its
    /// operands still hold the values that it read.
    fn find_flag_source(&mut self, index: usize, reader: &Operation) -> Option<Operation> {
        if reader.decoded.rflags_read() == 0 {
            return None;
        }
        let mut between: Vec<Operation> = Vec::new();
        for line in self.listing.lines[..index].iter().rev().take(MAX_COMPARISON_DISTANCE) {
            // Any other line ends the search: another path may join at a label, and a directive may emit code.
            let operation = self.build_operation(line)?;
            if !matches!(operation.decoded.flow_control(), FlowControl::Next | FlowControl::ConditionalBranch)
            {
                return None;
            }
            if operation.decoded.rflags_modified() != 0 {
                let is_stale =
                    between.iter().any(|writer| effects::may_overwrite_operands(writer, &operation));
                return (!is_stale).then_some(operation);
            }
            between.push(operation);
        }
        None
    }

    /// `None` unless `line` is part of a recognized sequence, such as a prologue, a heap check or a write barrier.
    fn describe_purpose(
        &self,
        line: &AssemblyLine,
        operation: &Operation,
        condition: &str,
    ) -> Option<String> {
        use Mnemonic::*;
        use Operand::{Immediate, Memory, Register};
        let instruction = line.get_instruction()?;
        let frame = self.get_frame(line);
        let function =
            self.module.and_then(|module| module.functions.get(FunctionId::from_raw(line.position.function)));
        let is_scheme = function.is_some_and(|function| function.convention == ir::CallingConvention::Scheme);
        let destination = operation.operands.first()?;
        Some(match (instruction.mnemonic, &instruction.operands[..], line.role) {
            (Push, [Register(Rbp, _)], LineRole::Prologue)
                if frame.is_none_or(FrameLayout::has_frame_pointer) =>
            {
                format!("Prologue: push the caller's frame pointer, {destination}, which is callee-saved.")
            }
            (Push, _, LineRole::Prologue) => format!("Prologue: push {destination}, which is callee-saved."),
            (Pop, _, LineRole::Epilogue) => format!("Epilogue: pop the caller's value of {destination}."),
            (Mov, [Register(Rsp, _), Register(Rbp, _)], LineRole::Prologue) => {
                format!(
                    "Point {destination} at this frame, so that each variable has a fixed offset from it."
                )
            }
            (Sub, [Immediate(bytes @ 2..), Register(Rsp, OperandSize::Quad)], _) => {
                format!("Allocate {bytes} bytes of stack, by moving {destination} down.")
            }
            (Add, [Immediate(bytes @ 2..), Register(Rsp, OperandSize::Quad)], _) => {
                format!("Free {bytes} bytes of stack, by moving {destination} up.")
            }
            (JumpIf(_), _, LineRole::Check) => {
                format!("Leave the fast path for {destination} if {condition}.")
            }
            _ if !is_scheme => return None,
            (Cmp, [_, Register(HEAP_POINTER, _)], _) => {
                format!("Heap check: compare the allocation pointer, {destination}, with the heap limit.")
            }
            (Add, [Immediate(bytes), Register(HEAP_POINTER, _)], _) => {
                format!(
                    "Advance the allocation pointer, {destination}, past the {bytes} bytes of the new object."
                )
            }
            (Lea, [Memory(Address::Computed { base: HEAP_POINTER, offset, .. }), _], _) => {
                format!("Put the new object's address plus its tag, {offset}, in {destination}.")
            }
            (Test, [Immediate(ir::scheme::tagged::TAG_MASK), _], _) => {
                format!("Test whether the low three bits of {destination}, a value's tag bits, are all 0.")
            }
            (Sub, [Memory(Address::Computed { base: CONTEXT, .. }), _], LineRole::Check) => {
                format!(
                    "Write barrier: subtract the nursery's address from the stored value, in {destination}."
                )
            }
            (Cmp, [Memory(Address::Computed { base: CONTEXT, .. }), _], LineRole::Check) => {
                format!(
                    "Write barrier: compare {destination} with the nursery's size. A pointer to a young object is below it."
                )
            }
            _ => return None,
        })
    }

    fn describe_label(&self, symbol: &Symbol, role: LineRole) -> String {
        let name = print::SymbolDisplay(symbol, self.listing.syntax).to_string();
        match (symbol, role) {
            // The user's own label may have the name of one of the runtime's symbols.
            _ if self.module.is_none() && !matches!(&*name, "entry" | "main") => LABEL.into(),
            (Symbol::Local(_), LineRole::OutOfLine) => {
                "A slow path or error path, placed after the function's fast path.".into()
            }
            (Symbol::Local(_), LineRole::Check) => "Where a slow path rejoins the fast path.".into(),
            (Symbol::Local(_), LineRole::Body | LineRole::Prologue | LineRole::Epilogue) => {
                "A jump target. A label emits no bytes.".into()
            }
            _ => symbols::define_symbol(&name).unwrap_or(LABEL.into()),
        }
    }
}

/// Describes an instruction that the decoder supports, but that has no entry in the table of mnemonics.
fn describe_unlisted(operation: &Operation) -> String {
    match operation.decoded.flow_control() {
        FlowControl::Next => format!("Not in the glossary. {}", effects::describe_effects(operation)),
        _ => {
            format!("Not in the glossary; it can transfer control. {}", effects::describe_effects(operation))
        }
    }
}

/// A hand-written label, directive or prefix, or an instruction that the decoder does not support.
fn describe_undecoded(statement: &HandwrittenStatement<DecodedInstruction>, role: LineRole) -> String {
    let name = statement.text.split_whitespace().next().unwrap_or_default().to_lowercase();
    match statement.kind {
        _ if role == LineRole::Epilogue => "Your lines end here: return to the prompt.".into(),
        AssemblyLineKind::Function | AssemblyLineKind::Label => LABEL.into(),
        AssemblyLineKind::Directive | AssemblyLineKind::Padding => directives::define_directive(&name)
            .unwrap_or("An assembler directive or a macro, which the assembler processes.".into()),
        AssemblyLineKind::Instruction => suffixes::define_mnemonic(&name)
            .into_iter()
            .next()
            .unwrap_or("An instruction that cutaway does not decode, such as one of AVX.".into()),
    }
}
