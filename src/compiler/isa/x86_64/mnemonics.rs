//! The metadata of each mnemonic: its spelling in each syntax, and how its operand size is determined.

use super::instruction::{ConditionCode, Instruction, Mnemonic, Operand};
use super::register::OperandSize;

pub struct MnemonicMetadata {
    /// The spellings have no condition code and no size suffix.
    pub att: &'static str,
    pub intel: &'static str,
    pub nasm: &'static str,
    /// The condition code, whose suffix is appended to the mnemonic's spelling in every syntax.
    pub condition: Option<ConditionCode>,
    pub sizing: SizeRule,
}

/// How an instruction's operand size is determined. AT&T syntax writes it as a suffix, and Intel syntax as a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeRule {
    /// All operands have the same size, so any register operand determines the operand size.
    Shared,
    /// Only the destination determines the operand size, because the source has a fixed size, as a shift's `%cl` has.
    Destination,
    /// A source of this size is extended to the destination's size.
    Widens(OperandSize),
    /// The mnemonic implies the size.
    Implied,
    /// The operand is a branch target.
    Branch,
}

impl Mnemonic {
    pub fn get_metadata(self) -> MnemonicMetadata {
        use SizeRule::*;
        let create =
            |name, sizing| MnemonicMetadata { att: name, intel: name, nasm: name, condition: None, sizing };
        let create_conditional =
            |name, code, sizing| MnemonicMetadata { condition: Some(code), ..create(name, sizing) };
        match self {
            Mnemonic::Mov => create("mov", Shared),
            Mnemonic::Movabs => MnemonicMetadata { nasm: "mov", ..create("movabs", Shared) },
            Mnemonic::Movzb => {
                MnemonicMetadata { att: "movzb", ..create("movzx", Widens(OperandSize::Byte)) }
            }
            Mnemonic::Lea => create("lea", Shared),
            Mnemonic::Push => create("push", Shared),
            Mnemonic::Pop => create("pop", Shared),
            Mnemonic::Add => create("add", Shared),
            Mnemonic::Sub => create("sub", Shared),
            Mnemonic::Imul => create("imul", Shared),
            Mnemonic::Mul => create("mul", Shared),
            Mnemonic::Neg => create("neg", Shared),
            Mnemonic::And => create("and", Shared),
            Mnemonic::Or => create("or", Shared),
            Mnemonic::Xor => create("xor", Shared),
            Mnemonic::Shl => create("shl", Destination),
            Mnemonic::Sar => create("sar", Destination),
            Mnemonic::Shr => create("shr", Destination),
            Mnemonic::Cqto => MnemonicMetadata { att: "cqto", ..create("cqo", Implied) },
            Mnemonic::Idiv => create("idiv", Shared),
            Mnemonic::Div => create("div", Shared),
            Mnemonic::Cmp => create("cmp", Shared),
            Mnemonic::Test => create("test", Shared),
            Mnemonic::Set(code) => create_conditional("set", code, Implied),
            Mnemonic::Cmov(code) => create_conditional("cmov", code, Implied),
            Mnemonic::Jmp => create("jmp", Branch),
            Mnemonic::JumpIf(code) => create_conditional("j", code, Branch),
            Mnemonic::Call => create("call", Branch),
            Mnemonic::Leave => create("leave", Implied),
            Mnemonic::Ret => create("ret", Implied),
            Mnemonic::Movsd => create("movsd", Implied),
            Mnemonic::Movapd => create("movapd", Implied),
            Mnemonic::Movq => create("movq", Implied),
            Mnemonic::Addsd => create("addsd", Implied),
            Mnemonic::Subsd => create("subsd", Implied),
            Mnemonic::Mulsd => create("mulsd", Implied),
            Mnemonic::Divsd => create("divsd", Implied),
            Mnemonic::Sqrtsd => create("sqrtsd", Implied),
            Mnemonic::Xorpd => create("xorpd", Implied),
            Mnemonic::Ucomisd => create("ucomisd", Implied),
            Mnemonic::Cmpeqsd => create("cmpeqsd", Implied),
            Mnemonic::Cvtsi2sd => create("cvtsi2sd", Implied),
            Mnemonic::Cvttsd2si => create("cvttsd2si", Implied),
        }
    }
}

impl Instruction {
    /// The operand size, if a register operand determines it. Otherwise the size is `Quad`.
    pub fn infer_size(&self) -> Option<OperandSize> {
        let mut sizes = self.operands.iter().rev().map(|operand| match operand {
            Operand::Register(_, size) => Some(*size),
            _ => None,
        });
        match self.mnemonic.get_metadata().sizing {
            SizeRule::Shared => sizes.flatten().next(),
            _ => sizes.next().flatten(),
        }
    }
}
