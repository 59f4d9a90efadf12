//! The formatting that all syntaxes share: the columns of an instruction, and symbols.

use crate::compiler::codegen::Symbol;
use crate::compiler::isa::x86_64::instruction::Operand;
use crate::compiler::isa::x86_64::syntax::Syntax;
use std::fmt::{self, Display, Formatter};

/// Writes the concatenated parts of `mnemonic`, and then `operands`, starting in a fixed column.
pub fn write_columns<'a>(
    out: &mut Formatter,
    mnemonic: [&str; 3],
    operands: impl Iterator<Item = &'a Operand>,
    write_operand: impl Fn(&mut Formatter, &Operand) -> fmt::Result,
) -> fmt::Result {
    const SPACES: &str = "      ";
    out.write_str("  ")?;
    mnemonic.iter().try_for_each(|part| out.write_str(part))?;
    let length: usize = mnemonic.iter().map(|part| part.len()).sum();
    for (index, operand) in operands.enumerate() {
        out.write_str(if index == 0 { &SPACES[length.min(SPACES.len() - 1)..] } else { ", " })?;
        write_operand(out, operand)?;
    }
    Ok(())
}

/// Displays a symbol in a syntax.
pub struct SymbolDisplay<'a>(pub &'a Symbol, pub Syntax);

impl Display for SymbolDisplay<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            // nasm scopes a label with a leading dot to the preceding label, so the call-site table could not refer to it.
            SymbolDisplay(Symbol::Local(name), Syntax::Nasm) => write!(out, "L{name}"),
            SymbolDisplay(Symbol::Local(name), _) => write!(out, ".L{name}"),
            SymbolDisplay(Symbol::Named(name) | Symbol::External(name), _) => out.write_str(name),
        }
    }
}
