//! Defines a mnemonic as it is spelt: with a condition code, with the suffixes that give its sizes, or as a prefix.

use super::mnemonics::{MnemonicEntry, find_entry};
use super::{conditions, effects, format_byte_count};
use crate::compiler::source::Glossary;

const STRING_STEMS: [&str; 5] = ["movs", "stos", "lods", "scas", "cmps"];

/// The mnemonics that accept a size suffix in AT&T syntax.
#[rustfmt::skip]
const SIZED_STEMS: [&str; 38] = [
    "mov", "movabs", "lea", "xchg", "bswap", "push", "pop", "add", "sub", "adc", "sbb", "inc", "dec", "neg", "imul", "mul",
    "idiv", "div", "cmp", "and", "or", "xor", "not", "test", "shl", "sal", "sar", "shr", "rol", "ror", "bt", "popcnt",
    "jmp", "call", "ret", "leave", "cvtsi2sd", "cvttsd2si",
];

#[rustfmt::skip]
const PREFIXES: Glossary = Glossary(&[
    ("rep", "A prefix: repeats the string instruction after it %rcx times, counting %rcx down to 0."),
    ("repe repz", "A prefix: repeats `cmps` or `scas` up to %rcx times, and stops after the first difference."),
    ("repne repnz", "A prefix: repeats `cmps` or `scas` up to %rcx times, and stops after the first match."),
    ("lock", "A prefix: makes the next instruction's read and write of memory one atomic operation."),
]);

/// A spelling can have two meanings: `movq` and `movsd` each name an integer and an SSE instruction.
pub fn define_mnemonic(spelling: &str) -> Vec<String> {
    let definitions = [
        define_sized_mnemonic(spelling),
        define_extension(spelling),
        find_entry(spelling).map(|entry| format_definition(entry, "")),
        define_string_mnemonic(spelling),
        conditions::define_conditional_mnemonic(spelling).or_else(|| define_sized_conditional_move(spelling)),
        PREFIXES.find_definition(spelling).map(String::from),
    ];
    definitions.into_iter().flatten().collect()
}

fn format_definition(entry: &MnemonicEntry, size_remark: &str) -> String {
    format!("{}{size_remark} {}", entry.definition, effects::describe_flags_of_code(entry.code))
}

/// Splits `spelling` into its stem, its size suffix and the size in bytes that the suffix denotes.
fn split_size_suffix(spelling: &str) -> Option<(&str, char, usize)> {
    let mut suffixes = [('b', 1), ('w', 2), ('l', 4), ('q', 8)].into_iter();
    suffixes.find_map(|(suffix, byte_count)| Some((spelling.strip_suffix(suffix)?, suffix, byte_count)))
}

fn describe_suffix(suffix: char, subject: &str, byte_count: usize) -> String {
    format!(" The suffix `{suffix}` says that the {subject} is {}.", format_byte_count(byte_count))
}

fn define_sized_mnemonic(spelling: &str) -> Option<String> {
    let (stem, suffix, byte_count) =
        split_size_suffix(spelling).filter(|(stem, ..)| SIZED_STEMS.contains(stem))?;
    let subject = match stem {
        "cvtsi2sd" | "cvttsd2si" => "integer",
        "call" | "jmp" | "ret" | "leave" => "address",
        "lea" => "destination",
        _ => "operand size",
    };
    Some(format_definition(find_entry(stem)?, &describe_suffix(suffix, subject, byte_count)))
}

fn define_sized_conditional_move(spelling: &str) -> Option<String> {
    let (stem, suffix, byte_count) = split_size_suffix(spelling).filter(|_| spelling.starts_with("cmov"))?;
    Some(
        conditions::define_conditional_mnemonic(stem)? + &describe_suffix(suffix, "operand size", byte_count),
    )
}

/// `movzbq` and `movslq` have one suffix for the source and one for the destination.
fn define_extension(spelling: &str) -> Option<String> {
    let (rest, destination_suffix, destination_bytes) = split_size_suffix(spelling)?;
    if rest == "movz" && destination_bytes <= 2 {
        return Some(format_definition(
            find_entry("movzx")?,
            &describe_suffix(destination_suffix, "source", destination_bytes),
        ));
    }
    let (stem, source_suffix, source_bytes) = split_size_suffix(rest)?;
    let entry = match (stem, source_bytes) {
        _ if source_bytes >= destination_bytes => return None,
        ("movz", 1 | 2) => find_entry("movzx")?,
        ("movs", _) => find_entry("movsx")?,
        _ => return None,
    };
    let source_size = format_byte_count(source_bytes);
    let remark = format!(
        " The suffix `{source_suffix}{destination_suffix}` says that the source is {source_size} and the destination {destination_bytes}."
    );
    Some(format_definition(entry, &remark))
}

fn define_string_mnemonic(spelling: &str) -> Option<String> {
    // Intel syntax writes `d`, for doubleword, where AT&T syntax writes `l`.
    let (stem, suffix, byte_count) =
        split_size_suffix(spelling).or_else(|| Some((spelling.strip_suffix('d')?, 'd', 4)))?;
    let entry = find_entry(stem).filter(|_| STRING_STEMS.contains(&stem))?;
    Some(format_definition(entry, &describe_suffix(suffix, "element", byte_count)))
}
