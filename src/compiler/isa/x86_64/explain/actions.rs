//! Describes in one sentence the effect of an instruction on its operands.

use super::operation::{Operation, describe_memory_size};
use super::{conditions, effects, format_byte_count, mnemonics};
use crate::compiler::isa::x86_64::syntax::Syntax;
use iced_x86::{Code, Mnemonic, OpKind, Register};

/// `None` if no table has the mnemonic. `condition` is the English for the condition that the instruction tests.
pub fn describe_action(operation: &Operation, condition: &str) -> Option<String> {
    let template = select_template(operation)?;
    // The `%` prefix is removed only from the template's registers, because a variable's name may also contain `%`.
    let mut sentence = if operation.syntax == Syntax::Att { template } else { template.replace('%', "") };
    let [low, high] =
        get_accumulators(operation.get_operand_bytes(0)).map(|register| operation.format_register(register));
    let stack_bytes = operation.decoded.stack_pointer_increment().unsigned_abs() as usize;
    let named_values = [
        ("{low}", &*low),
        ("{high}", &high),
        ("{stack_bytes}", &format_byte_count(stack_bytes)),
        ("{address}", &operation.address),
        ("{condition}", condition),
    ];
    let operands = ["{0}", "{1}", "{2}"].into_iter().zip(operation.operands.iter().map(String::as_str));
    for (placeholder, value) in named_values.into_iter().chain(operands) {
        sentence = sentence.replace(placeholder, value);
    }
    if let Some(register) = effects::find_zero_extended_destination(operation) {
        sentence += &format!(" The upper half of {} becomes 0.", operation.format_register(register));
    }
    Some(sentence)
}

/// The registers that hold the low and high halves of a product or dividend, for an operand of `operand_bytes`.
pub fn get_accumulators(operand_bytes: usize) -> [Register; 2] {
    match operand_bytes {
        1 => [Register::AL, Register::AH],
        2 => [Register::AX, Register::DX],
        4 => [Register::EAX, Register::EDX],
        _ => [Register::RAX, Register::RDX],
    }
}

/// The table's template, except for the forms of a mnemonic that need their own.
fn select_template(operation: &Operation) -> Option<String> {
    use Mnemonic::*;
    let decoded = &operation.decoded;
    let name = format!("{:?}", decoded.mnemonic()).to_lowercase();
    if decoded.is_string_instruction() {
        return build_string_template(operation, &name[..name.len() - 1]);
    }
    if let Some((family, _)) = conditions::parse_mnemonic(&name) {
        return Some(family.template.into());
    }
    let operand_count = decoded.op_count();
    let has_immediate_source = operand_count > 1 && decoded.try_immediate(operand_count - 1).is_ok();
    let template = match decoded.mnemonic() {
        Mov if decoded.op0_register().is_segment_register()
            || decoded.op1_register().is_segment_register() =>
        {
            return None;
        }
        // These forms work on narrower registers than the templates name.
        Loop | Leave if !matches!(decoded.code(), Code::Loop_rel8_64_RCX | Code::Leaveq) => return None,
        Mov if has_immediate_source => "Put {1} in {0}.",
        Lea if operation.get_operand_bytes(0) < 8 => {
            "Put {address}, truncated to fit, in {0}, without reading memory."
        }
        Xor | Sub | Xorpd | Xorps | Pxor if operation.has_repeated_register() => {
            "Set {0} to zero, whatever it held."
        }
        Test if operation.has_repeated_register() => "Compare {0} with zero; only the flags change.",
        Imul if operand_count == 1 => {
            "Multiply {low} by {0}, as signed numbers: the product goes to {high}:{low}."
        }
        Imul if operand_count == 3 => "Put {1} times {2} in {0}.",
        Pop if operation
            .get_register(0)
            .is_some_and(|register| register.full_register() == Register::RSP) =>
        {
            "Pop the top {stack_bytes} of the stack into {0}."
        }
        Jmp | Call if decoded.is_jmp_far_indirect() || decoded.is_call_far_indirect() => return None,
        Jmp if decoded.op0_kind() != OpKind::NearBranch64 => "Jump to the address in {0}.",
        Call if decoded.op0_kind() != OpKind::NearBranch64 => {
            "Push the return address, and jump to the address in {0}."
        }
        Ret if operand_count == 1 => {
            "Pop the return address, add {0} more to %rsp, and jump to that address."
        }
        Bt if decoded.op0_kind() == OpKind::Memory && !has_immediate_source => {
            "Copy bit number {1} of the bit string that starts at {address} to CF."
        }
        Cmpsd => return build_comparison_template(decoded.immediate8()),
        Movd | Movq | Movss | Movsd => return Some(build_scalar_move_template(operation)),
        Shl | Sal | Shr | Sar | Rol | Ror | Bt => {
            return Some(mnemonics::find_entry(&name)?.template.replace("{1}", &describe_count(operation)));
        }
        _ => mnemonics::find_entry(&name)?.template,
    };
    Some(template.into())
}

/// The CPU masks the count of a shift or rotation to 6 bits for a 64-bit operand, and otherwise to 5.
fn describe_count(operation: &Operation) -> String {
    let operand_bits = 8 * operation.get_operand_bytes(0) as u64;
    let modulus =
        if operation.decoded.mnemonic() == Mnemonic::Bt { operand_bits } else { operand_bits.max(32) };
    match operation.decoded.try_immediate(1) {
        Ok(count) if count < modulus => count.to_string(),
        Ok(count) => format!("{} ({count} modulo {modulus})", count % modulus),
        Err(_) => format!("{{1}} (modulo {modulus})"),
    }
}

fn build_scalar_move_template(operation: &Operation) -> String {
    let is_vector = |index| operation.get_register(index).is_some_and(|register| register.is_xmm());
    let byte_count = operation.memory_bytes;
    let source = if is_vector(1) { format!("the low {byte_count} bytes of {{1}}") } else { "{1}".into() };
    let merges = is_vector(1) && matches!(operation.decoded.mnemonic(), Mnemonic::Movss | Mnemonic::Movsd);
    match is_vector(0) {
        true if merges => format!("Copy {source} to {{0}}, whose other bytes are preserved."),
        true => format!("Copy {source} to {{0}}, whose other bytes become 0."),
        false => format!("Copy {source} to {{0}}."),
    }
}

fn build_comparison_template(predicate: u8) -> Option<String> {
    let relation = ["equal to", "less than", "less than or equal to"].get(usize::from(predicate))?;
    Some(format!(
        "Fill the low 8 bytes of {{0}} with ones if its double is {relation} {{1}}, and otherwise with zeros."
    ))
}

/// `stem` is the mnemonic without the letter for its element size.
fn build_string_template(operation: &Operation, stem: &str) -> Option<String> {
    let decoded = &operation.decoded;
    let has_32_bit_address =
        decoded.op_kinds().any(|kind| matches!(kind, OpKind::MemorySegESI | OpKind::MemoryESEDI));
    if has_32_bit_address || decoded.has_segment_prefix() {
        return None;
    }
    let element_bytes = operation.memory_bytes;
    let step = mnemonics::find_entry(stem)?
        .template
        .replace("{element}", &describe_memory_size(element_bytes))
        .replace("{advance}", &format!("by {element_bytes} (backward if DF = 1)"));
    let repetition =
        match (matches!(stem, "cmps" | "scas"), decoded.has_repe_prefix(), decoded.has_repne_prefix()) {
            (_, false, false) => "",
            (false, ..) => " Do that %rcx times, counting %rcx down to 0.",
            (true, true, _) => {
                " Do that up to %rcx times, counting %rcx down, and stop after the first difference."
            }
            (true, false, true) => {
                " Do that up to %rcx times, counting %rcx down, and stop after the first match."
            }
        };
    Some(step + repetition)
}
