//! Decodes machine code with iced-x86. A hand-written instruction becomes an [`Instruction`], like a generated one.

use super::instruction::{Address, ConditionCode, Instruction, Mnemonic, Operand};
use super::register::{OperandSize, Register};
use crate::compiler::codegen::Symbol;
use enumset::EnumSet;
use iced_x86::{self as iced, DecoderOptions, InstructionInfoFactory, OpKind};

#[derive(Clone, Debug, Default)]
pub struct DecodedInstruction {
    /// `None` if [`Instruction`] cannot represent the mnemonic or an operand.
    pub instruction: Option<Instruction>,
    /// `None` unless the bytes are exactly one instruction that the decoder supports.
    pub machine_instruction: Option<iced::Instruction>,
    /// The registers that the instruction reads or writes, including implicit ones such as the `%rcx` of `loop`.
    pub registers: EnumSet<Register>,
}

/// The properties of the next instruction that a tracer needs.
pub struct InstructionSummary {
    pub byte_count: usize,
    pub is_call: bool,
    /// The base and the displacement of a memory operand at a constant offset from the stack or frame pointer.
    pub stack_operand: Option<(Register, u64)>,
}

fn decode_first_instruction(bytes: &[u8]) -> iced::Instruction {
    iced::Decoder::new(64, bytes, DecoderOptions::NONE).decode()
}

/// The length of the first instruction of `bytes`, if it is valid.
pub(super) fn measure_instruction(bytes: &[u8]) -> Option<usize> {
    let decoded = decode_first_instruction(bytes);
    (!decoded.is_invalid()).then(|| decoded.len())
}

/// Summarizes the first instruction of `bytes`.
pub fn summarize_instruction(bytes: &[u8]) -> InstructionSummary {
    let decoded = decode_first_instruction(bytes);
    let base = match (decoded.memory_base(), decoded.memory_index()) {
        (iced::Register::RSP, iced::Register::None) => Some(Register::Rsp),
        (iced::Register::RBP, iced::Register::None) => Some(Register::Rbp),
        _ => None,
    };
    InstructionSummary {
        byte_count: decoded.len(),
        is_call: decoded.mnemonic() == iced::Mnemonic::Call,
        stack_operand: base.map(|base| (base, decoded.memory_displacement64())),
    }
}

/// `target` is the source text of the label that the instruction refers to, for which `bytes` has only an offset.
pub(super) fn decode_instruction(
    bytes: &[u8],
    target: &str,
    factory: &mut InstructionInfoFactory,
) -> DecodedInstruction {
    let decoded = decode_first_instruction(bytes);
    if decoded.is_invalid() || decoded.len() != bytes.len() {
        return DecodedInstruction::default();
    }
    let used_registers = factory.info(&decoded).used_registers().iter();
    let operands =
        (0..decoded.op_count()).rev().map(|index| convert_operand(&decoded, index, target)).collect();
    DecodedInstruction {
        instruction: convert_mnemonic(&decoded)
            .zip(operands)
            .map(|(mnemonic, operands)| Instruction { mnemonic, operands }),
        machine_instruction: Some(decoded),
        registers: used_registers.filter_map(|used| convert_full_register(used.register())).collect(),
    }
}

fn convert_mnemonic(decoded: &iced::Instruction) -> Option<Mnemonic> {
    use iced::Mnemonic as Iced;
    let operand_count = decoded.op_count();
    // An `Instruction` implies `%rdx:%rax`, so it cannot represent a narrower multiplication or division.
    let is_quad = decoded.op0_register().is_gpr64() || decoded.memory_size().size() == 8;
    Some(match decoded.mnemonic() {
        _ if decoded.is_jcc_short_or_near() => Mnemonic::JumpIf(convert_condition(decoded)?),
        Iced::Loope | Iced::Loopne => return None,
        _ if decoded.condition_code() != iced::ConditionCode::None => match operand_count {
            1 => Mnemonic::Set(convert_condition(decoded)?),
            _ => Mnemonic::Cmov(convert_condition(decoded)?),
        },
        Iced::Mov => Mnemonic::Mov,
        Iced::Movzx if decoded.op1_register().is_gpr8() => Mnemonic::Movzb,
        Iced::Lea => Mnemonic::Lea,
        Iced::Push => Mnemonic::Push,
        Iced::Pop => Mnemonic::Pop,
        Iced::Add => Mnemonic::Add,
        Iced::Sub => Mnemonic::Sub,
        Iced::Imul if is_quad || operand_count > 1 => Mnemonic::Imul,
        Iced::Mul if is_quad => Mnemonic::Mul,
        Iced::Idiv if is_quad => Mnemonic::Idiv,
        Iced::Div if is_quad => Mnemonic::Div,
        Iced::Neg => Mnemonic::Neg,
        Iced::And => Mnemonic::And,
        Iced::Or => Mnemonic::Or,
        Iced::Xor => Mnemonic::Xor,
        Iced::Shl | Iced::Sal => Mnemonic::Shl,
        Iced::Sar => Mnemonic::Sar,
        Iced::Shr => Mnemonic::Shr,
        Iced::Cqo => Mnemonic::Cqto,
        Iced::Cmp => Mnemonic::Cmp,
        Iced::Test => Mnemonic::Test,
        Iced::Jmp => Mnemonic::Jmp,
        Iced::Call => Mnemonic::Call,
        Iced::Leave => Mnemonic::Leave,
        Iced::Ret if operand_count == 0 => Mnemonic::Ret,
        Iced::Movsd => Mnemonic::Movsd,
        Iced::Movapd => Mnemonic::Movapd,
        Iced::Movq => Mnemonic::Movq,
        Iced::Addsd => Mnemonic::Addsd,
        Iced::Subsd => Mnemonic::Subsd,
        Iced::Mulsd => Mnemonic::Mulsd,
        Iced::Divsd => Mnemonic::Divsd,
        Iced::Sqrtsd => Mnemonic::Sqrtsd,
        Iced::Xorpd => Mnemonic::Xorpd,
        Iced::Ucomisd => Mnemonic::Ucomisd,
        Iced::Cvtsi2sd => Mnemonic::Cvtsi2sd,
        Iced::Cvttsd2si => Mnemonic::Cvttsd2si,
        _ => return None,
    })
}

fn convert_condition(decoded: &iced::Instruction) -> Option<ConditionCode> {
    use iced::ConditionCode as Iced;
    Some(match decoded.condition_code() {
        Iced::e => ConditionCode::Equal,
        Iced::ne => ConditionCode::NotEqual,
        Iced::l => ConditionCode::Less,
        Iced::le => ConditionCode::LessOrEqual,
        Iced::g => ConditionCode::Greater,
        Iced::ge => ConditionCode::GreaterOrEqual,
        Iced::b => ConditionCode::Below,
        Iced::be => ConditionCode::BelowOrEqual,
        Iced::a => ConditionCode::Above,
        Iced::ae => ConditionCode::AboveOrEqual,
        Iced::o => ConditionCode::Overflow,
        Iced::no => ConditionCode::NoOverflow,
        _ => return None,
    })
}

fn convert_operand(decoded: &iced::Instruction, index: u32, target: &str) -> Option<Operand> {
    let create_symbol = |name: &str| Symbol::Named(name.trim().into());
    Some(match decoded.op_kind(index) {
        OpKind::Register => convert_sized_register(decoded.op_register(index))?,
        OpKind::NearBranch64 => create_symbol(target.trim_end_matches("@PLT")).into(),
        OpKind::Memory if decoded.has_segment_prefix() => return None,
        OpKind::Memory if decoded.is_ip_rel_memory_operand() => match target.strip_suffix("@GOTPCREL") {
            Some(name) => Address::Imported(create_symbol(name)).into(),
            None if target.starts_with(|first: char| first.is_alphabetic() || "._".contains(first)) => {
                Address::Relative(create_symbol(target)).into()
            }
            None => return None,
        },
        OpKind::Memory => {
            let convert_register =
                |register: iced::Register| convert_full_register(register).filter(|_| register.is_gpr64());
            let index = match decoded.memory_index() {
                iced::Register::None => None,
                index => Some((convert_register(index)?, decoded.memory_index_scale() as u8)),
            };
            let offset = decoded.memory_displacement64() as i32;
            Address::Computed { base: convert_register(decoded.memory_base())?, offset, index }.into()
        }
        OpKind::Immediate32 => i64::from(decoded.immediate32() as i32).into(),
        _ => (decoded.try_immediate(index).ok()? as i64).into(),
    })
}

fn convert_sized_register(register: iced::Register) -> Option<Operand> {
    use iced::Register::{AH, BH, CH, DH};
    let size = match register.size() {
        1 if ![AH, BH, CH, DH].contains(&register) => OperandSize::Byte,
        4 => OperandSize::Long,
        8 | 16 => OperandSize::Quad,
        _ => return None,
    };
    Some(Operand::Register(convert_full_register(register)?, size))
}

/// The general-purpose or SSE register of which `register` is a part.
fn convert_full_register(register: iced::Register) -> Option<Register> {
    let class = match register {
        _ if register.is_gpr() => Register::GENERAL,
        _ if register.is_vector_register() => Register::FLOAT,
        _ => return None,
    };
    class.get(register.full_register().number()).copied()
}
