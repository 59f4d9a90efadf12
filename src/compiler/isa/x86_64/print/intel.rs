//! Intel syntax, in the dialects of the GNU assembler and of nasm: the destination comes first, and a memory operand
//! has a size keyword unless a register operand determines the size.

use super::common::{SymbolDisplay, write_columns};
use crate::compiler::codegen::Symbol;
use crate::compiler::isa::x86_64::instruction::{Address, Instruction, Operand};
use crate::compiler::isa::x86_64::mnemonics::SizeRule;
use crate::compiler::isa::x86_64::register::OperandSize;
use crate::compiler::isa::x86_64::syntax::Syntax;
use std::fmt::{self, Formatter, Write};

pub fn write_instruction(out: &mut Formatter, instruction: &Instruction, syntax: Syntax) -> fmt::Result {
    let metadata = instruction.mnemonic.get_metadata();
    let is_nasm = syntax == Syntax::Nasm;
    let explicit_size = match metadata.sizing {
        SizeRule::Widens(source_size) => Some(source_size),
        SizeRule::Implied => None,
        _ => instruction.infer_size().is_none().then_some(OperandSize::Quad),
    };
    let stem = if is_nasm { metadata.nasm } else { metadata.intel };
    let mnemonic = [stem, metadata.condition.map_or("", Into::into), ""];
    write_columns(out, mnemonic, instruction.operands.iter().rev(), |out, operand| match operand {
        Operand::Register(register, size) => out.write_str(register.get_name(*size)),
        Operand::Immediate(value) => write!(out, "{value}"),
        Operand::Target(symbol @ Symbol::External(_)) => {
            write!(out, "{}{}", SymbolDisplay(symbol, syntax), if is_nasm { " wrt ..plt" } else { "@PLT" })
        }
        Operand::Target(symbol) => write!(out, "{}", SymbolDisplay(symbol, syntax)),
        Operand::Memory(address) => {
            if let Some(size) = explicit_size {
                write!(out, "{} {}", get_size_keyword(size), if is_nasm { "" } else { "ptr " })?;
            }
            write_address(out, address, syntax)
        }
    })
}

fn get_size_keyword(size: OperandSize) -> &'static str {
    match size {
        OperandSize::Byte => "byte",
        OperandSize::Long => "dword",
        OperandSize::Quad => "qword",
    }
}

pub fn write_address(out: &mut Formatter, address: &Address, syntax: Syntax) -> fmt::Result {
    let display_symbol = |symbol| SymbolDisplay(symbol, syntax);
    match (address, syntax) {
        (Address::Relative(symbol), Syntax::Nasm) => write!(out, "[rel {}]", display_symbol(symbol)),
        (Address::Relative(symbol), _) => write!(out, "[rip+{}]", display_symbol(symbol)),
        (Address::Imported(symbol), Syntax::Nasm) => {
            write!(out, "[rel {} wrt ..got]", display_symbol(symbol))
        }
        (Address::Imported(symbol), _) => write!(out, "[rip+{}@GOTPCREL]", display_symbol(symbol)),
        (Address::Field { base, offset }, _) => write!(out, "[{base}+{}]", display_symbol(offset)),
        (Address::Computed { base, offset, index }, _) => {
            write!(out, "[{base}")?;
            if let Some((index, scale)) = index {
                write!(out, "+{index}*{scale}")?;
            }
            if *offset != 0 {
                write!(out, "{offset:+}")?;
            }
            out.write_char(']')
        }
    }
}
