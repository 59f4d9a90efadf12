//! The target state that the stepper displays: registers, flags, and the visible effect of each instruction.

use super::calling_convention::{CONTEXT, HEAP_POINTER};
use super::instruction::{Mnemonic, Operand};
use super::listing::{AssemblyLine, Listing, Statement};
use super::register::OperandSize;
use super::register::Register::{self, *};
use enumset::EnumSet;

/// The encoding of `int3`. After it traps, the program counter is the address of the next byte.
pub const BREAKPOINT: u8 = 0xcc;

/// The general-purpose registers, in display order.
#[rustfmt::skip]
pub const DISPLAYED_REGISTERS: [Register; 16] =
    [Rax, Rbx, Rcx, Rdx, Rsi, Rdi, Rbp, Rsp, R8, R9, R10, R11, R12, R13, R14, R15];

/// The registers that `listing` uses, in display order. They always include the result register and the stack pointer.
pub fn list_used_registers(listing: &Listing) -> Vec<Register> {
    let used: EnumSet<Register> =
        listing.lines.iter().flat_map(AssemblyLine::list_registers).chain([Rax, Rsp]).collect();
    DISPLAYED_REGISTERS
        .iter()
        .chain(Register::FLOAT)
        .copied()
        .filter(|&register| used.contains(register))
        .collect()
}

/// The name and the value of each flag that a generated condition tests, given the value of the flags register.
pub fn decode_flags(flags: u32) -> [(&'static str, u8); 4] {
    [("ZF", 6), ("SF", 7), ("CF", 0), ("OF", 11)].map(|(name, bit)| (name, (flags >> bit & 1) as u8))
}

/// A label for `register`, if Scheme code reserves it for an address.
pub fn describe_scheme_register(register: Register) -> Option<&'static str> {
    match register {
        CONTEXT => Some("context"),
        HEAP_POINTER => Some("free"),
        _ => None,
    }
}

/// The part of the machine state that a trace shows after an instruction.
pub enum InstructionEffect {
    SetsFlags,
    BranchesConditionally,
    /// The registers that the instruction writes. Empty for an unconditional jump.
    WritesRegisters(Vec<Register>),
    /// The instruction writes the low byte of `register`. `name` is the name of that byte register.
    WritesLowByte {
        register: Register,
        name: &'static str,
    },
    /// The instruction computes an operand of a tag test, in which only the tag bits are meaningful.
    WritesTagBits(Register),
    /// The instruction copies the low `byte_count` bytes of `register` to memory.
    StoresRegister {
        register: Register,
        byte_count: usize,
    },
    StoresImmediate(i64),
    /// The instruction writes any other value to its memory operand.
    WritesMemory,
}

impl AssemblyLine {
    /// `None` if the line's instruction is unknown. `is_scheme` says whether the code operates on tagged values.
    pub fn get_effect(&self, is_scheme: bool) -> Option<InstructionEffect> {
        use InstructionEffect::*;
        use Mnemonic::*;
        let instruction = self.get_instruction()?;
        Some(match (instruction.mnemonic, &instruction.operands[..]) {
            (Cmp | Test | Ucomisd, _) => SetsFlags,
            (JumpIf(_), _) => BranchesConditionally,
            (Jmp, _) => WritesRegisters(Vec::new()),
            (Push | Call | Ret, _) => WritesRegisters(vec![Rsp]),
            (Leave, _) => WritesRegisters(vec![Rsp, Rbp]),
            (Cqto, _) => WritesRegisters(vec![Rdx]),
            (Idiv | Div | Mul | Imul, [_]) => WritesRegisters(vec![Rax, Rdx]),
            (Set(_), &[Operand::Register(register, size)]) => {
                WritesLowByte { register, name: register.get_name(size) }
            }
            (Lea, &[_, Operand::Register(register, OperandSize::Long)]) if is_scheme => {
                WritesTagBits(register)
            }
            (Mov, &[Operand::Register(register, size), Operand::Memory(_)]) => {
                StoresRegister { register, byte_count: size as usize }
            }
            (Mov, &[Operand::Immediate(value), Operand::Memory(_)]) => StoresImmediate(value),
            (_, &[.., Operand::Register(register, _)]) => WritesRegisters(vec![register]),
            _ => WritesMemory,
        })
    }

    /// Whether the line is a generated instruction that can lower the stack pointer without initializing the new
    /// words.
    pub fn can_allocate_stack(&self) -> bool {
        matches!(&self.statement, Statement::Instruction(instruction) if instruction.mnemonic == Mnemonic::Sub)
    }
}
