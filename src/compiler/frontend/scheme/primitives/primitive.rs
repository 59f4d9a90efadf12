//! The definition of one primitive: its arity, its operand types and its lowering to IR.

use super::tagged_builder::{OperandType, TaggedBuilder, Test};
use crate::compiler::ir::{BlockId, LiteralId, Operand};
use std::fmt;
use std::ops::RangeInclusive;

pub struct Primitive {
    pub name: &'static str,
    pub arity: RangeInclusive<usize>,
    /// The type that each operand is checked against before `lowering` runs.
    pub operand_types: &'static [OperandType],
    pub lowering: Lowering,
}

#[derive(Clone, Copy)]
pub enum Lowering {
    Value(fn(&mut TaggedBuilder, &[Operand]) -> Operand),
    /// A predicate that is a single comparison.
    Test(fn(&mut TaggedBuilder, &[Operand]) -> Test),
    /// A predicate that may branch to the true or the false target before its final comparison.
    Branch(fn(&mut TaggedBuilder, &[Operand], [BlockId; 2]) -> Test),
}

pub const fn define_fixed(
    name: &'static str,
    operand_types: &'static [OperandType],
    lowering: Lowering,
) -> Primitive {
    Primitive { name, arity: operand_types.len()..=operand_types.len(), operand_types, lowering }
}

pub const fn define_variadic(name: &'static str, min_operands: usize, lowering: Lowering) -> Primitive {
    Primitive { name, arity: min_operands..=usize::MAX, operand_types: &[], lowering }
}

/// Returns the string literal that names a runtime function.
pub fn expect_symbol_name(operand: Operand) -> LiteralId {
    let Operand::Literal(name) = operand else {
        unreachable!("the library names each function with a string")
    };
    name
}

impl fmt::Debug for Primitive {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}
