//! The registers, memory and flags that an instruction reads and writes, from the decoder's tables.

use super::format_byte_count;
use super::operation::Operation;
use iced_x86::{
    self as iced, Code, InstructionInfoFactory, Mnemonic, OpAccess, OpKind, Register, RflagsBits,
};

const FLAG_NAMES: [(u32, &str); 7] = [
    (RflagsBits::ZF, "ZF"),
    (RflagsBits::SF, "SF"),
    (RflagsBits::CF, "CF"),
    (RflagsBits::OF, "OF"),
    (RflagsBits::PF, "PF"),
    (RflagsBits::AF, "AF"),
    (RflagsBits::DF, "DF"),
];

const READS: &[OpAccess] =
    &[OpAccess::Read, OpAccess::CondRead, OpAccess::ReadWrite, OpAccess::ReadCondWrite];
const WRITES: &[OpAccess] = &[OpAccess::Write, OpAccess::ReadWrite];
const CONDITIONAL_WRITES: &[OpAccess] = &[OpAccess::CondWrite, OpAccess::ReadCondWrite];

/// For example: "Reads %rax, %rcx. Writes %rax. Updates ZF, SF, CF, OF, PF, AF."
pub fn describe_effects(operation: &Operation) -> String {
    // The tables describe the entry to the kernel. A program sees the state after the kernel has returned.
    if operation.decoded.mnemonic() == Mnemonic::Syscall {
        let names =
            [Register::RAX, Register::RCX, Register::R11].map(|register| operation.format_register(register));
        return format!("Writes {}. Changes no flag.", names.join(", "));
    }
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(&operation.decoded);
    let list_locations = |accesses: &[OpAccess]| {
        let registers = info.used_registers().iter().filter(|used| accesses.contains(&used.access()));
        let memory = info.used_memory().iter().filter(|used| accesses.contains(&used.access())).map(|used| {
            let is_operand = used.memory_size() == operation.decoded.memory_size();
            match if is_operand { operation.memory_bytes } else { used.memory_size().size() } {
                0 => "memory".into(),
                byte_count => format!("{} of memory", format_byte_count(byte_count)),
            }
        });
        let mut locations: Vec<String> = Vec::new();
        for location in registers.map(|used| operation.format_register(used.register())).chain(memory) {
            if !locations.contains(&location) {
                locations.push(location);
            }
        }
        locations
    };
    let groups = [("Reads", READS), ("Writes", WRITES), ("May write", CONDITIONAL_WRITES)];
    let sentences =
        groups.into_iter().filter_map(|(verb, accesses)| format_list(verb, &list_locations(accesses), ""));
    sentences.chain([describe_flags(&operation.decoded)]).collect::<Vec<_>>().join(" ")
}

/// The flags of the instruction form `code`, whatever its operands are.
pub fn describe_flags_of_code(code: Code) -> String {
    let mut decoded = iced::Instruction::default();
    decoded.set_code(code);
    // With two equal registers, the tables would give the constant flags of `xor %eax, %eax`.
    decoded.set_op0_kind(OpKind::Memory);
    describe_flags(&decoded)
}

fn describe_flags(decoded: &iced::Instruction) -> String {
    if decoded.mnemonic() == Mnemonic::Syscall {
        return "Changes no flag.".into();
    }
    let groups = [
        ("Depends on", decoded.rflags_read(), ""),
        ("Updates", decoded.rflags_written(), ""),
        ("Clears", decoded.rflags_cleared(), ""),
        ("Sets", decoded.rflags_set(), ""),
        ("Leaves", decoded.rflags_undefined(), " undefined"),
    ];
    let sentences =
        groups.into_iter().filter_map(|(verb, bits, suffix)| format_list(verb, &list_flags(bits), suffix));
    let unchanged = list_flags(decoded.rflags_modified()).is_empty().then(|| "Changes no flag.".into());
    sentences.chain(unchanged).collect::<Vec<_>>().join(" ")
}

fn list_flags(bits: u32) -> Vec<String> {
    FLAG_NAMES.iter().filter(|(bit, _)| bits & bit != 0).map(|(_, name)| name.to_string()).collect()
}

fn format_list(verb: &str, items: &[String], suffix: &str) -> Option<String> {
    (!items.is_empty()).then(|| format!("{verb} {}{suffix}.", items.join(", ")))
}

/// The 64-bit register whose low half is the destination: writing a 32-bit register zeroes the upper half.
pub fn find_zero_extended_destination(operation: &Operation) -> Option<Register> {
    let destination = operation.get_register(0).filter(|register| register.is_gpr32())?.full_register();
    let mut factory = InstructionInfoFactory::new();
    let info = factory.info(&operation.decoded);
    // A 32-bit `cmov` zeroes the upper half even if its condition is false.
    let is_written = WRITES.contains(&info.op0_access())
        || operation.decoded.condition_code() != iced::ConditionCode::None;
    // These leave the destination undefined for a zero source.
    let is_bit_scan = matches!(operation.decoded.mnemonic(), Mnemonic::Bsf | Mnemonic::Bsr);
    (is_written && !is_bit_scan).then_some(destination)
}

/// Whether `writer` may change the value of an operand of `reader`, or the address of one.
pub fn may_overwrite_operands(writer: &Operation, reader: &Operation) -> bool {
    let [mut writer_factory, mut reader_factory] =
        [InstructionInfoFactory::new(), InstructionInfoFactory::new()];
    let (written, read) = (writer_factory.info(&writer.decoded), reader_factory.info(&reader.decoded));
    let is_write = |access| WRITES.contains(&access) || CONDITIONAL_WRITES.contains(&access);
    let is_read = |register: Register| {
        read.used_registers().iter().any(|used| used.register().full_register() == register.full_register())
    };
    written.used_registers().iter().any(|used| is_write(used.access()) && is_read(used.register()))
        || (!read.used_memory().is_empty()
            && written.used_memory().iter().any(|used| is_write(used.access())))
}
