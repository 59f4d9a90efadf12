//! Machine instructions as data, independent of any syntax.

use super::register::{OperandSize, Register};
use crate::compiler::codegen::Symbol;
use enumset::EnumSet;
use smallvec::SmallVec;
use strum::IntoStaticStr;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    /// The sources come first and the destination last, as in AT&T syntax.
    pub operands: SmallVec<Operand, 2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mnemonic {
    Mov,
    /// The only instruction with a 64-bit immediate.
    Movabs,
    /// Zero-extends a byte.
    Movzb,
    Lea,
    Push,
    Pop,
    Add,
    Sub,
    Imul,
    Mul,
    Neg,
    And,
    Or,
    Xor,
    Shl,
    Sar,
    Shr,
    Cqto,
    Idiv,
    Div,
    Cmp,
    Test,
    Set(ConditionCode),
    Cmov(ConditionCode),
    Jmp,
    JumpIf(ConditionCode),
    Call,
    Leave,
    Ret,
    // Scalar SSE2: these operate on a double in the low 8 bytes of an `%xmm` register.
    Movsd,
    Movapd,
    Movq,
    Addsd,
    Subsd,
    Mulsd,
    Divsd,
    Sqrtsd,
    Xorpd,
    Ucomisd,
    Cmpeqsd,
    Cvtsi2sd,
    Cvttsd2si,
}

/// A predicate on the flags register. It converts to its suffix in a mnemonic.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr)]
pub enum ConditionCode {
    #[strum(serialize = "e")] Equal,
    #[strum(serialize = "ne")] NotEqual,
    #[strum(serialize = "l")] Less,
    #[strum(serialize = "le")] LessOrEqual,
    #[strum(serialize = "g")] Greater,
    #[strum(serialize = "ge")] GreaterOrEqual,
    #[strum(serialize = "b")] Below,
    #[strum(serialize = "be")] BelowOrEqual,
    #[strum(serialize = "a")] Above,
    #[strum(serialize = "ae")] AboveOrEqual,
    #[strum(serialize = "o")] Overflow,
    #[strum(serialize = "no")] NoOverflow,
}

impl ConditionCode {
    pub fn negate(self) -> ConditionCode {
        use ConditionCode::*;
        match self {
            Equal => NotEqual,
            NotEqual => Equal,
            Less => GreaterOrEqual,
            GreaterOrEqual => Less,
            Greater => LessOrEqual,
            LessOrEqual => Greater,
            Below => AboveOrEqual,
            AboveOrEqual => Below,
            Above => BelowOrEqual,
            BelowOrEqual => Above,
            Overflow => NoOverflow,
            NoOverflow => Overflow,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register, OperandSize),
    Immediate(i64),
    Memory(Address),
    /// The target of a direct jump or call.
    Target(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// `base + offset + index * scale`
    Computed { base: Register, offset: i32, index: Option<(Register, u8)> },
    /// `base` plus a symbolic constant.
    Field { base: Register, offset: Symbol },
    /// RIP-relative addressing, which keeps the code position-independent.
    Relative(Symbol),
    /// The entry of the global offset table that holds the address of an external symbol.
    Imported(Symbol),
}

impl Register {
    pub(super) fn to_low_byte(self) -> Operand {
        Operand::Register(self, OperandSize::Byte)
    }

    pub(super) fn to_low_half(self) -> Operand {
        Operand::Register(self, OperandSize::Long)
    }

    /// The memory operand with this base register and the displacement `offset`.
    pub(super) fn to_memory(self, offset: i32) -> Operand {
        Operand::Memory(Address::Computed { base: self, offset, index: None })
    }
}

impl Operand {
    pub fn as_register(&self) -> Option<Register> {
        if let Operand::Register(register, _) = self { Some(*register) } else { None }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Operand::Memory(_))
    }

    pub fn is_float(&self) -> bool {
        self.as_register().is_some_and(Register::is_float)
    }

    /// Whether the operand is an immediate that only `movabs` can encode.
    pub fn is_wide(&self) -> bool {
        matches!(self, &Operand::Immediate(value) if !can_encode_immediate(value))
    }

    /// The register itself, or the base and index registers of an address.
    pub fn list_registers(&self) -> EnumSet<Register> {
        match *self {
            Operand::Memory(Address::Computed { base, index: Some((index, _)), .. }) => base | index,
            Operand::Register(base, _)
            | Operand::Memory(Address::Computed { base, .. } | Address::Field { base, .. }) => base.into(),
            _ => EnumSet::empty(),
        }
    }

    pub fn uses_register(&self, register: Register) -> bool {
        self.list_registers().contains(register)
    }
}

/// An immediate has at most 32 bits, which the instruction sign-extends.
pub fn can_encode_immediate(value: i64) -> bool {
    i32::try_from(value).is_ok()
}

impl From<Register> for Operand {
    fn from(register: Register) -> Operand {
        Operand::Register(register, OperandSize::Quad)
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Operand {
        Operand::Immediate(value)
    }
}

impl From<Address> for Operand {
    fn from(address: Address) -> Operand {
        Operand::Memory(address)
    }
}

impl From<Symbol> for Operand {
    fn from(symbol: Symbol) -> Operand {
        Operand::Target(symbol)
    }
}
