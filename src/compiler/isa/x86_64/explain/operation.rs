//! One instruction of a listing in the decoder's representation, with an English phrase for each operand.

use super::addressing::{MemoryOperand, split_outside_brackets};
use super::registers::format_register;
use super::{conditions, mnemonics};
use crate::compiler::codegen::Symbol;
use crate::compiler::isa::x86_64::instruction::{Address, Instruction, Mnemonic, Operand};
use crate::compiler::isa::x86_64::listing::{AssemblyLine, Statement};
use crate::compiler::isa::x86_64::mnemonics::SizeRule;
use crate::compiler::isa::x86_64::print;
use crate::compiler::isa::x86_64::register::{OperandSize, Register};
use crate::compiler::isa::x86_64::syntax::Syntax;
use iced_x86::{self as iced, Code, OpKind};

pub struct Operation {
    pub decoded: iced::Instruction,
    /// The size of the memory operand, or of one element of a string instruction.
    pub memory_bytes: usize,
    /// The phrase for each operand, destination first, as in Intel syntax.
    pub operands: Vec<String>,
    /// The effective address of the memory operand.
    pub address: String,
    pub syntax: Syntax,
}

/// The symbolic names of an instruction's operands, which its machine code does not have.
#[derive(Default)]
struct OperandNames {
    /// The label of a branch target or of a RIP-relative operand, with any `@` suffix.
    label: Option<String>,
    /// A name for the whole memory operand.
    memory: Option<String>,
    /// The Scheme value that a tagged immediate represents.
    constant: Option<String>,
}

impl Operation {
    /// `None` unless `line` is an instruction that the decoder supports. `slot_owner` is the variable that its
    /// memory operand holds.
    pub fn from_line(line: &AssemblyLine, syntax: Syntax, slot_owner: Option<&str>) -> Option<Operation> {
        let (decoded, memory_bytes, names) = match &line.statement {
            Statement::Instruction(instruction) => {
                let decoded = convert_instruction(instruction)?;
                let mut names = collect_compiled_names(instruction, syntax);
                names.memory = names.memory.or(slot_owner.map(|owner| format!("{owner}'s slot")));
                names.constant = line.comment.as_deref().map(String::from);
                (decoded, get_memory_bytes(instruction, &decoded), names)
            }
            Statement::Handwritten(statement) => {
                let decoded = statement.decoded.machine_instruction?;
                let names =
                    OperandNames { label: find_label(&statement.text, &decoded), ..OperandNames::default() };
                (decoded, decoded.memory_size().size(), names)
            }
            _ => return None,
        };
        let mut operation =
            Operation { decoded, memory_bytes, operands: Vec::new(), address: String::new(), syntax };
        operation.address = operation.describe_address(&names);
        operation.operands =
            (0..decoded.op_count()).map(|index| operation.describe_operand(index, &names)).collect();
        Some(operation)
    }

    pub fn format_register(&self, register: iced::Register) -> String {
        format_register(register, self.syntax)
    }

    pub fn get_register(&self, index: u32) -> Option<iced::Register> {
        let is_register = index < self.decoded.op_count() && self.decoded.op_kind(index) == OpKind::Register;
        is_register.then(|| self.decoded.op_register(index))
    }

    pub fn get_operand_bytes(&self, index: u32) -> usize {
        self.get_register(index).map_or(self.memory_bytes, iced::Register::size)
    }

    /// Whether the first two operands are one register, as in `xor %eax, %eax`.
    pub fn has_repeated_register(&self) -> bool {
        self.get_register(0).is_some() && self.get_register(0) == self.get_register(1)
    }

    /// The left and right operands, if the instruction is a `cmp`, or a `test` that compares a register with zero.
    pub fn get_compared_operands(&self) -> Option<(&str, &str)> {
        match (self.decoded.mnemonic(), &self.operands[..]) {
            (iced::Mnemonic::Cmp, [left, right]) => Some((left, right)),
            (iced::Mnemonic::Test, [left, _]) if self.has_repeated_register() => Some((left, "0")),
            _ => None,
        }
    }

    fn describe_operand(&self, index: u32, names: &OperandNames) -> String {
        match self.decoded.op_kind(index) {
            OpKind::Register => self.format_register(self.decoded.op_register(index)),
            OpKind::NearBranch64 => match names.label.as_deref().unwrap_or("its target") {
                label if let Some(name) = label.strip_suffix("@PLT") => {
                    format!("{name}, through the procedure linkage table")
                }
                label => label.into(),
            },
            OpKind::Memory if let Some(name) = &names.memory => name.clone(),
            OpKind::Memory
                if let Some(name) = get_imported_name(names)
                    && self.memory_bytes == 8 =>
            {
                format!("the GOT entry of {name} (which holds its address)")
            }
            OpKind::Memory => {
                let address = self.address.trim_prefix("the address of ");
                format!("{} at {address}", describe_memory_size(self.memory_bytes))
            }
            kind => match (self.decoded.try_immediate(index), &names.constant) {
                (Ok(value), Some(constant)) => {
                    format!("{} (which is {constant}, tagged)", value.cast_signed())
                }
                (Ok(value), None) => describe_immediate(value, kind),
                // The operands of a string instruction are implicit, so its sentence names them.
                (Err(_), _) => String::new(),
            },
        }
    }

    fn describe_address(&self, names: &OperandNames) -> String {
        let decoded = &self.decoded;
        if decoded.is_ip_rel_memory_operand() {
            return match (get_imported_name(names), &names.label) {
                (Some(name), _) => format!("the address of the GOT entry of {name}"),
                (None, Some(label)) => format!("the address of {label} (RIP-relative)"),
                (None, None) => "a RIP-relative address".into(),
            };
        }
        let segment = Some(decoded.segment_prefix())
            .filter(|&register| matches!(register, iced::Register::FS | iced::Register::GS));
        let format_present =
            |register| (register != iced::Register::None).then(|| self.format_register(register));
        let index = format_present(decoded.memory_index()).map(|index| match decoded.memory_index_scale() {
            1 => index,
            scale => format!("{scale} × {index}"),
        });
        let segment_base = segment.map(|segment| format!("the base of {}", self.format_register(segment)));
        let terms: Vec<String> =
            [segment_base, format_present(decoded.memory_base()), index].into_iter().flatten().collect();
        let has_32_bit_address = decoded.memory_base().is_gpr32() || decoded.memory_index().is_gpr32();
        let displacement = match has_32_bit_address {
            true => i64::from(decoded.memory_displacement32().cast_signed()),
            false => decoded.memory_displacement64().cast_signed(),
        };
        match (terms.join(" + "), displacement) {
            (sum, _) if sum.is_empty() => format!("address {displacement}"),
            (sum, 0) => sum,
            (sum, 1..) => format!("{sum} + {displacement}"),
            (sum, _) => format!("{sum} - {}", displacement.unsigned_abs()),
        }
    }
}

pub fn describe_memory_size(byte_count: usize) -> String {
    match byte_count {
        0 => "the memory".into(),
        1 => "the byte".into(),
        _ => format!("the {byte_count} bytes"),
    }
}

/// An immediate that is not sign-extended is ambiguous if its top bit is set, so both values are given.
fn describe_immediate(value: u64, kind: OpKind) -> String {
    let signed = match kind {
        OpKind::Immediate8 => i64::from(value as i8),
        OpKind::Immediate16 => i64::from(value as i16),
        OpKind::Immediate32 => i64::from(value as i32),
        _ => return value.cast_signed().to_string(),
    };
    if signed < 0 { format!("{value} ({signed} if signed)") } else { value.to_string() }
}

fn get_imported_name(names: &OperandNames) -> Option<&str> {
    names.label.as_deref()?.strip_suffix("@GOTPCREL")
}

/// The label that the hand-written `statement` branches to, or addresses relative to `%rip`.
fn find_label(statement: &str, decoded: &iced::Instruction) -> Option<String> {
    let operands = split_outside_brackets(statement, |character| character == ',');
    if decoded.op0_kind() == OpKind::NearBranch64 {
        // A prefix may precede the mnemonic, and Intel syntax allows `short` after it.
        let is_branch =
            |word: &str| ["j", "call", "loop"].iter().any(|stem| word.to_lowercase().starts_with(stem));
        let words = statement.split_whitespace().skip_while(|word| !is_branch(word)).skip(1);
        return Some(words.filter(|word| *word != "short").collect::<String>())
            .filter(|label| !label.is_empty());
    }
    // The first operand follows the mnemonic, and an Intel operand may follow a size keyword.
    let candidates =
        operands.into_iter().filter_map(|operand| split_outside_brackets(operand, char::is_whitespace).pop());
    let operand = candidates.filter_map(MemoryOperand::parse).find(MemoryOperand::is_rip_relative)?;
    Some(operand.displacement)
        .filter(|label| label.starts_with(|first: char| first.is_alphabetic() || "._".contains(first)))
}

fn collect_compiled_names(instruction: &Instruction, syntax: Syntax) -> OperandNames {
    let mut names = OperandNames::default();
    let format_symbol = |symbol, suffix| Some(format!("{}{suffix}", print::SymbolDisplay(symbol, syntax)));
    for operand in &instruction.operands {
        match operand {
            Operand::Target(symbol @ Symbol::External(_)) => names.label = format_symbol(symbol, "@PLT"),
            Operand::Target(symbol) | Operand::Memory(Address::Relative(symbol)) => {
                names.label = format_symbol(symbol, "")
            }
            Operand::Memory(Address::Imported(symbol)) => names.label = format_symbol(symbol, "@GOTPCREL"),
            Operand::Memory(Address::Field { offset, .. }) => {
                names.memory = Some(format!("the session's {}", print::SymbolDisplay(offset, syntax)));
            }
            _ => {}
        }
    }
    names
}

/// Uses the 64-bit form of the mnemonic with the instruction's own operands. The forms that the back end emits differ
/// from it only in the size of the memory operand, which `get_memory_bytes` gives.
fn convert_instruction(instruction: &Instruction) -> Option<iced::Instruction> {
    let metadata = instruction.mnemonic.get_metadata();
    let mut decoded = iced::Instruction::default();
    decoded.set_code_size(iced::CodeSize::Code64);
    decoded.set_code(match (instruction.mnemonic, instruction.operands.len(), metadata.condition) {
        (Mnemonic::Imul, 1, _) => Code::Imul_rm64,
        (Mnemonic::Imul, 3, _) => Code::Imul_r64_rm64_imm32,
        (_, _, None) => mnemonics::find_entry(metadata.intel)?.code,
        (_, _, Some(condition)) => conditions::find_code(metadata.intel, condition.into())?,
    });
    // `cmpeqsd` is `cmpsd` with a third operand of 0.
    let operands = instruction.operands.iter().rev().chain([&Operand::Immediate(0)]);
    for (index, operand) in (0..decoded.op_count()).zip(operands) {
        let kind = match *operand {
            Operand::Register(register, size) => {
                decoded.set_op_register(index, convert_register(register, size));
                OpKind::Register
            }
            Operand::Immediate(value) if let Ok(value) = i32::try_from(value) => {
                decoded.set_immediate32to64(value.into());
                OpKind::Immediate32to64
            }
            Operand::Immediate(value) => {
                decoded.set_immediate64(value.cast_unsigned());
                OpKind::Immediate64
            }
            Operand::Memory(ref address) => {
                set_address(&mut decoded, address);
                OpKind::Memory
            }
            Operand::Target(_) => OpKind::NearBranch64,
        };
        decoded.set_op_kind(index, kind);
    }
    Some(decoded)
}

fn set_address(decoded: &mut iced::Instruction, address: &Address) {
    match *address {
        Address::Computed { base, offset, index } => {
            decoded.set_memory_base(convert_register(base, OperandSize::Quad));
            decoded.set_memory_displacement64(i64::from(offset).cast_unsigned());
            if let Some((index, scale)) = index {
                decoded.set_memory_index(convert_register(index, OperandSize::Quad));
                decoded.set_memory_index_scale(scale.into());
            }
        }
        Address::Field { base, .. } => decoded.set_memory_base(convert_register(base, OperandSize::Quad)),
        Address::Relative(_) | Address::Imported(_) => decoded.set_memory_base(iced::Register::RIP),
    }
}

fn convert_register(register: Register, size: OperandSize) -> iced::Register {
    let number = register as u32;
    match size {
        _ if register.is_float() => iced::Register::XMM0 + (number - Register::Xmm0 as u32),
        // The decoder numbers `%ah` to `%bh` between `%bl` and `%spl`.
        OperandSize::Byte if register >= Register::Rsp => {
            iced::Register::SPL + (number - Register::Rsp as u32)
        }
        OperandSize::Byte => iced::Register::AL + number,
        OperandSize::Long => iced::Register::EAX + number,
        OperandSize::Quad => iced::Register::RAX + number,
    }
}

fn get_memory_bytes(instruction: &Instruction, decoded: &iced::Instruction) -> usize {
    match instruction.mnemonic.get_metadata().sizing {
        SizeRule::Widens(size) => size as usize,
        SizeRule::Shared | SizeRule::Destination => {
            instruction.infer_size().unwrap_or(OperandSize::Quad) as usize
        }
        SizeRule::Implied | SizeRule::Branch => decoded.memory_size().size(),
    }
}
