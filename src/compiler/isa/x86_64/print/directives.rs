//! Directives. The GNU assembler spells them alike in AT&T and Intel syntax, and nasm has its own spellings.

use super::common::SymbolDisplay;
use crate::compiler::codegen::{Directive, Section};
use crate::compiler::isa::x86_64::syntax::Syntax;
use crate::compiler::source::Sources;
use std::fmt::{self, Formatter};

pub fn write_directive(
    out: &mut Formatter,
    directive: &Directive,
    syntax: Syntax,
    sources: &Sources,
) -> fmt::Result {
    let display_symbol = |symbol| SymbolDisplay(symbol, syntax);
    let is_nasm = syntax == Syntax::Nasm;
    let select_spelling = |gnu, nasm| if is_nasm { nasm } else { gnu };
    let (quad, long) = (select_spelling(".quad", "dq   "), select_spelling(".long", "dd   "));
    match directive {
        Directive::AlternateSyntax => out.write_str("  .intel_syntax noprefix"),
        Directive::Section(section) => {
            let (gnu, nasm) = get_section_names(*section);
            write!(out, "  {}", select_spelling(gnu, nasm))
        }
        Directive::Export(symbol) => {
            write!(out, "  {} {}", select_spelling(".globl", "global"), display_symbol(symbol))
        }
        Directive::Import(symbol) => {
            write!(out, "  {} {}", select_spelling(".extern", "extern"), display_symbol(symbol))
        }
        Directive::Align(bytes) => write!(out, "  {} {bytes}", select_spelling(".balign", "align")),
        Directive::Constant(symbol, value) if is_nasm => {
            write!(out, "  {} equ {value}", display_symbol(symbol))
        }
        Directive::Constant(symbol, value) => write!(out, "  .set  {}, {value}", display_symbol(symbol)),
        Directive::Quad(value) => write!(out, "  {quad} {value}"),
        Directive::QuadAddress(symbol) => write!(out, "  {quad} {}", display_symbol(symbol)),
        Directive::QuadTagged(symbol, tag) => write!(out, "  {quad} {}+{tag}", display_symbol(symbol)),
        Directive::Longs(numbers) => {
            let numbers: Vec<String> = numbers.iter().map(u32::to_string).collect();
            write!(out, "  {long} {}", numbers.join(", "))
        }
        Directive::Bytes(bytes) if is_nasm => write!(out, "  db    `{}`", escape_bytes(bytes)),
        Directive::Bytes(bytes) => write!(out, "  .ascii \"{}\"", escape_bytes(bytes)),
        Directive::CallSite { return_address, text, span } => {
            let line = sources[span.source].find_line_number(span.start);
            write!(out, "  {long} {}-{}, ", display_symbol(return_address), display_symbol(text))?;
            write!(out, "{}, {}, {}, {line}", span.source.0, span.start, span.end)
        }
        Directive::SourceFile(path) => write!(out, "  .file 1 \"{}\"", escape_bytes(path.as_bytes())),
        Directive::SourceLine(line) => write!(out, "  .loc  1 {line}"),
    }
}

/// The directives that switch to `section`, for the GNU assembler and for nasm.
fn get_section_names(section: Section) -> (&'static str, &'static str) {
    match section {
        Section::Text => (".text", "section .text"),
        Section::Data => (".data", "section .data"),
        Section::ReadOnly => (".section .rodata", "section .rodata"),
        Section::Initializers => (".section .init_array", "section .init_array"),
        Section::StackNote => (".section .note.GNU-stack", "section .note.GNU-stack noalloc noexec nowrite"),
    }
}

/// Escapes `bytes` for a string literal. The escapes are octal, since a hexadecimal one would consume following digits.
fn escape_bytes(bytes: &[u8]) -> String {
    let escape_byte = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().map(escape_byte).collect()
}
