//! AT&T syntax: the destination comes last, and a suffix of the mnemonic gives the operand size.

use super::common::{SymbolDisplay, write_columns};
use crate::compiler::codegen::Symbol;
use crate::compiler::isa::x86_64::instruction::{Address, Instruction, Operand};
use crate::compiler::isa::x86_64::mnemonics::SizeRule;
use crate::compiler::isa::x86_64::register::OperandSize;
use crate::compiler::isa::x86_64::syntax::Syntax;
use std::fmt::{self, Formatter, Write};

pub fn write_instruction(out: &mut Formatter, instruction: &Instruction) -> fmt::Result {
    let metadata = instruction.mnemonic.get_metadata();
    let size_suffix = match (metadata.sizing, instruction.infer_size().unwrap_or(OperandSize::Quad)) {
        (SizeRule::Implied | SizeRule::Branch, _) => "",
        (_, OperandSize::Byte) => "b",
        (_, OperandSize::Long) => "l",
        (_, OperandSize::Quad) => "q",
    };
    let mnemonic = [metadata.att, metadata.condition.map_or("", Into::into), size_suffix];
    write_columns(out, mnemonic, instruction.operands.iter(), |out, operand| {
        if metadata.sizing == SizeRule::Branch && !matches!(operand, Operand::Target(_)) {
            out.write_char('*')?;
        }
        match operand {
            Operand::Register(register, size) => write!(out, "%{}", register.get_name(*size)),
            Operand::Immediate(value) => write!(out, "${value}"),
            Operand::Target(symbol @ Symbol::External(_)) => write!(out, "{}@PLT", display_symbol(symbol)),
            Operand::Target(symbol) => write!(out, "{}", display_symbol(symbol)),
            Operand::Memory(address) => write_address(out, address),
        }
    })
}

pub fn write_address(out: &mut Formatter, address: &Address) -> fmt::Result {
    match address {
        Address::Relative(symbol) => write!(out, "{}(%rip)", display_symbol(symbol)),
        Address::Imported(symbol) => write!(out, "{}@GOTPCREL(%rip)", display_symbol(symbol)),
        Address::Field { base, offset } => write!(out, "{}(%{base})", display_symbol(offset)),
        Address::Computed { base, offset, index } => {
            if *offset != 0 {
                write!(out, "{offset}")?;
            }
            write!(out, "(%{base}")?;
            if let Some((index, scale)) = index {
                write!(out, ",%{index},{scale}")?;
            }
            out.write_char(')')
        }
    }
}

fn display_symbol(symbol: &Symbol) -> SymbolDisplay<'_> {
    SymbolDisplay(symbol, Syntax::Att)
}
