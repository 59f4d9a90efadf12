//! Listings of x86-64 instructions.

use super::decode::{DecodedInstruction, measure_instruction};
use super::instruction::{Address, Instruction, Mnemonic, Operand};
use super::register::Register;
use super::syntax::Syntax;
use crate::compiler::codegen::{self, Directive, MachineCode, MachineInstruction, Symbol};
use enumset::EnumSet;
use rustc_hash::FxHashSet;

pub type Listing = codegen::Listing<Instruction>;
pub type AssemblyLine = codegen::AssemblyLine<Instruction>;
pub type Statement = codegen::Statement<Instruction>;

impl MachineInstruction for Instruction {
    type Syntax = Syntax;
    type Decoded = DecodedInstruction;
}

impl Listing {
    /// Sets the listing's syntax, and prepends the directives that an assembler needs for `syntax`.
    pub fn set_syntax(&mut self, syntax: Syntax) {
        self.syntax = syntax;
        match syntax {
            Syntax::Att => {}
            Syntax::Intel => self.prepend_directives(vec![Directive::AlternateSyntax]),
            Syntax::Nasm => {
                self.prepend_directives(self.list_external_symbols().map(Directive::Import).collect())
            }
        }
    }

    /// `None` unless `image` is the object that was built from this generated listing.
    pub fn read_machine_code(&self, image: &[u8]) -> Option<MachineCode> {
        MachineCode::from_listing(self, image, measure_instruction)
    }

    /// The external symbols that the listing uses, without duplicates, in order of first use.
    fn list_external_symbols(&self) -> impl Iterator<Item = Symbol> {
        let symbols = self.lines.iter().flat_map(|line| match &line.statement {
            Statement::Instruction(instruction) => {
                instruction.operands.iter().filter_map(get_symbol).collect()
            }
            Statement::Directive(Directive::QuadAddress(symbol)) => vec![symbol],
            _ => Vec::new(),
        });
        let mut seen = FxHashSet::default();
        symbols.filter(move |&symbol| matches!(symbol, Symbol::External(_)) && seen.insert(symbol)).cloned()
    }
}

impl AssemblyLine {
    /// The line's instruction. `None` if it has none, or if [`Instruction`] cannot represent its hand-written one.
    pub(super) fn get_instruction(&self) -> Option<&Instruction> {
        match &self.statement {
            Statement::Instruction(instruction) => Some(instruction),
            Statement::Handwritten(statement) => statement.decoded.instruction.as_ref(),
            _ => None,
        }
    }

    /// The registers that the line's instruction reads or writes. A generated instruction's implicit `%rax` and `%rsp`
    /// are omitted.
    pub fn list_registers(&self) -> EnumSet<Register> {
        match &self.statement {
            Statement::Instruction(Instruction { mnemonic, operands }) => {
                let uses_rdx = matches!(mnemonic, Mnemonic::Cqto | Mnemonic::Div | Mnemonic::Mul);
                operands
                    .iter()
                    .flat_map(Operand::list_registers)
                    .chain(uses_rdx.then_some(Register::Rdx))
                    .collect()
            }
            Statement::Handwritten(statement) => statement.decoded.registers,
            _ => EnumSet::empty(),
        }
    }
}

fn get_symbol(operand: &Operand) -> Option<&Symbol> {
    match operand {
        Operand::Target(symbol) | Operand::Memory(Address::Imported(symbol) | Address::Relative(symbol)) => {
            Some(symbol)
        }
        _ => None,
    }
}
