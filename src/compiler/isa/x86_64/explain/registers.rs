//! Registers and flags: their names and their roles.

use crate::compiler::isa::x86_64::syntax::Syntax;
use crate::compiler::source::Glossary;
use iced_x86::Register;

/// General-purpose registers are listed by their 64-bit names.
#[rustfmt::skip]
pub const REGISTERS: Glossary = Glossary(&[
    ("rax", "Holds a function's integer result, and the quotient of a division. It is caller-saved: a call may change it. A Scheme call through a closure passes the number of arguments in it."),
    ("rdi", "Carries the first integer argument of a call. It is caller-saved: a call may change it."),
    ("rsi", "Carries the second integer argument of a call. It is caller-saved: a call may change it."),
    ("rdx", "Carries the third integer argument of a call, and receives the remainder of a division. It is caller-saved: a call may change it."),
    ("rcx", "Carries the fourth integer argument of a call, and the count of a variable shift or a `rep`. It is caller-saved: a call may change it."),
    ("r8", "Carries the fifth integer argument of a call. It is caller-saved: a call may change it."),
    ("r9", "Carries the sixth integer argument of a call. It is caller-saved: a call may change it."),
    ("r10", "It is caller-saved: a call may change it. A Scheme call through a closure passes the closure in it."),
    ("r11", "cutaway's scratch register, which never holds a variable. It is caller-saved: a call may change it."),
    ("rbx r12 r13", "It is callee-saved: a function that changes it must restore it, so a value in it survives a call. In Scheme's convention no register is callee-saved."),
    ("r14", "It is callee-saved: a function that changes it must restore it. In Scheme code it points at the runtime's context, which holds the heap limit."),
    ("r15", "It is callee-saved: a function that changes it must restore it. In Scheme code it is the allocation pointer: the address of the next free byte of the heap."),
    ("rsp", "The stack pointer: the address of the top of the stack, which grows toward lower addresses. The System V ABI requires it to be a multiple of 16 just before a call."),
    ("rbp", "The frame pointer at -O0: it is constant while %rsp moves, so each variable has a fixed offset from it. It is callee-saved, so the prologue pushes it first. Optimised code and Scheme code have no frame pointer."),
    ("rip", "The instruction pointer: the address of the next instruction. It advances past each instruction, and jumps, calls and returns set it. An operand can be addressed relative to it."),
    ("xmm", "One of sixteen 16-byte registers for floating-point numbers. A double occupies the low 8 bytes. %xmm0 to %xmm7 carry arguments, and %xmm0 a result. All are caller-saved: a call may change them."),
    ("rflags eflags flags", "The flags register. Arithmetic records facts about its result in ZF, SF, CF, OF, PF and AF, and conditional jumps, sets and moves test them. `mov` and `lea` change none."),
    ("fs gs", "A segment register, whose base address is added to a memory operand. On Linux %fs points at the thread's local storage."),
]);

#[rustfmt::skip]
pub const FLAGS: Glossary = Glossary(&[
    ("ZF", "The zero flag: 1 if the result was zero. After `cmp`, that means that the operands were equal. `je` and `jne` test it."),
    ("SF", "The sign flag: the top bit of the result, so 1 if the result is negative as a signed number. `js` tests it, and `jl` compares it with OF."),
    ("CF", "The carry flag: 1 if an addition carried out of the top bit or a subtraction borrowed, which is unsigned overflow. A shift puts the last bit shifted out in it. `jb` and `jae` test it."),
    ("OF", "The overflow flag: 1 if the result does not fit its destination as a signed number. `jo` tests it, and `jl` compares it with SF."),
    ("PF", "The parity flag: 1 if the low byte of the result has an even number of set bits. After `ucomisd`, 1 means that an operand was a NaN. `jp` tests it."),
    ("AF", "The auxiliary carry flag: 1 if there was a carry out of bit 3, or a borrow into it. It exists for binary-coded decimal, and no conditional jump tests it."),
    ("DF", "The direction flag: string instructions advance to higher addresses if it is 0, and to lower ones if it is 1. `cld` clears it, and `std` sets it."),
]);

pub fn format_register(register: Register, syntax: Syntax) -> String {
    let mut name = format!("{register:?}").to_lowercase();
    // The decoder calls `r8b` `R8L`.
    if (Register::R8L..=Register::R15L).contains(&register) {
        name = name.replace('l', "b");
    }
    if syntax == Syntax::Att { format!("%{name}") } else { name }
}

/// A general-purpose register of any size, or an `%xmm` register, with or without its `%`.
pub fn parse_register(name: &str) -> Option<Register> {
    let name = name.trim_prefix('%');
    let mut registers = Register::values()
        .filter(|register| register.is_gpr() || (Register::XMM0..=Register::XMM15).contains(register));
    registers.find(|&register| format_register(register, Syntax::Intel).eq_ignore_ascii_case(name))
}

/// Defines the register or flag `term`. A flag may be given by its name alone or with its value, as in `ZF=1`.
pub fn define_register(term: &str) -> Option<String> {
    let flag = FLAGS.find_definition(term.split_once('=').map_or(term, |(name, _)| name));
    if let Some(definition) = flag.or(REGISTERS.find_definition(term.trim_prefix('%'))) {
        return Some(definition.into());
    }
    let register = parse_register(term)?;
    if register.is_xmm() {
        return REGISTERS.find_definition("xmm").map(String::from);
    }
    let full_name = format_register(register.full_register(), Syntax::Intel);
    let role = REGISTERS.find_definition(&full_name)?;
    let part = match register.size() {
        1 if (Register::AH..=Register::BH).contains(&register) => "Bits 8 to 15",
        1 => "The low byte",
        2 => "The low 2 bytes",
        4 => "The low 4 bytes",
        _ => return Some(role.into()),
    };
    let effect = if register.is_gpr32() { "zeroes the upper 4 bytes" } else { "preserves the other bytes" };
    Some(format!("{part} of %{full_name}; a write {effect}. About %{full_name}: {role}"))
}
