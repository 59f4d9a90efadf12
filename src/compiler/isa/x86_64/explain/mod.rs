//! Explains x86-64 assembly in English: a line of a listing with its own operands, or a term by its name.
//!
//! Compiled and hand-written instructions share one code path. `operation` turns either into an instruction of the
//! iced-x86 decoder, whose tables give the operand sizes, the implicit registers and the flags.
//! `tests/views/explain_cpu.rs` compares the resulting text with what the CPU does.

mod actions;
mod addressing;
mod conditions;
mod directives;
mod effects;
mod lines;
mod mnemonics;
mod operation;
mod registers;
mod suffixes;
mod symbols;
mod textbook_terms;

pub use addressing::split_outside_brackets;
pub use lines::Explainer;
pub use textbook_terms::TEXTBOOK_TERMS;

/// Every meaning of `term` as a mnemonic, register, flag, directive, symbol or operand.
pub fn define_term(term: &str) -> Vec<String> {
    let definitions = [
        registers::define_register(term),
        directives::define_directive(term),
        symbols::define_symbol(term),
        addressing::define_operand(term),
    ];
    suffixes::define_mnemonic(term).into_iter().chain(definitions.into_iter().flatten()).collect()
}

/// The terms that have an entry in a table, for completion and suggestions.
pub fn list_terms() -> impl Iterator<Item = &'static str> {
    let glossaries = [
        registers::REGISTERS,
        registers::FLAGS,
        directives::DIRECTIVES,
        addressing::KEYWORDS,
        symbols::SYMBOLS,
    ];
    let mnemonics = mnemonics::MNEMONICS.iter().flat_map(|entry| entry.names.split(' '));
    mnemonics.chain(glossaries.into_iter().flat_map(|glossary| glossary.list_terms()))
}

fn format_byte_count(byte_count: usize) -> String {
    if byte_count == 1 { "1 byte".into() } else { format!("{byte_count} bytes") }
}
