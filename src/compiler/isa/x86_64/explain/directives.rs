//! Assembler directives, in the spellings of the GNU assembler and of nasm.

use crate::compiler::codegen::{Directive, Section};
use crate::compiler::source::Glossary;

#[rustfmt::skip]
pub const DIRECTIVES: Glossary = Glossary(&[
    (".text", "What follows goes in the section for code, which is executable but not writable."),
    (".data", "What follows goes in the section for initialised variables, which is writable but not executable."),
    (".bss", "What follows goes in the section for zero-initialised variables, whose contents take no space in the file."),
    (".section section", "What follows goes in the named section of the object file."),
    (".rodata", "The section for constants, which is read-only."),
    (".init_array", "The section that lists functions to call when the object is loaded. cutaway's function registers the object's tables with the runtime."),
    (".note.GNU-stack", "An empty section that tells the linker that the stack need not be executable."),
    ("noalloc noexec nowrite", "In nasm, attributes of a section: it is not loaded into memory, not executable, or not writable."),
    (".globl .global global", "Gives the symbol external linkage, so that other objects can refer to it."),
    (".extern extern", "Declares that another object defines the symbol."),
    (".intel_syntax", "Switches the assembler to Intel syntax, in which the destination comes first."),
    (".att_syntax", "Switches the assembler to AT&T syntax, in which the destination comes last."),
    ("noprefix", "After `.intel_syntax`, says that register names have no `%`."),
    (".file", "Debug information: the name of the source file."),
    (".loc", "Debug information: the source line that the next instructions came from."),
    (".type", "Records in the symbol table whether a symbol is a function or data."),
    (".size", "Records a symbol's size in the symbol table."),
    (".balign .align align", "Pads until the address is a multiple of the operand."),
    (".p2align", "Pads until the address is a multiple of 2 to the power of the operand."),
    (".zero .space .skip", "Emits the given number of bytes, which are zero unless a second operand gives a fill value."),
    (".set .equ equ", "Defines a symbol as a constant. It emits no bytes."),
    (".quad dq", "Emits 8 bytes for each operand."),
    (".long .int dd", "Emits 4 bytes for each operand."),
    (".word .short dw", "Emits 2 bytes for each operand."),
    (".byte", "Emits 1 byte for each operand."),
    ("db", "Emits 1 byte for each number, and the bytes of each string."),
    (".double", "Emits an 8-byte floating-point number for each operand."),
    (".float", "Emits a 4-byte floating-point number for each operand."),
    (".ascii", "Emits the bytes of a string, with no terminator."),
    (".asciz .string", "Emits the bytes of a string and then a zero byte, as C expects."),
]);

pub fn define_directive(term: &str) -> Option<String> {
    let unwinding = "Call frame information, from which debuggers and exception handlers unwind the stack.";
    DIRECTIVES.find_definition(term).or(term.starts_with(".cfi_").then_some(unwinding)).map(String::from)
}

/// Describes a generated `directive`, including its operands.
pub fn describe_directive(directive: &Directive) -> Option<String> {
    let term = match directive {
        Directive::Section(Section::Text) => ".text",
        Directive::Section(Section::Data) => ".data",
        Directive::Section(Section::ReadOnly) => ".rodata",
        Directive::Section(Section::Initializers) => ".init_array",
        Directive::Section(Section::StackNote) => ".note.GNU-stack",
        Directive::Export(_) => ".globl",
        Directive::Import(_) => ".extern",
        Directive::AlternateSyntax => ".intel_syntax",
        Directive::SourceFile(_) => ".file",
        Directive::SourceLine(_) => ".loc",
        Directive::Longs(_) => ".long",
        Directive::Bytes(_) => ".ascii",
        Directive::Align(bytes) => return Some(format!("Pad until the address is a multiple of {bytes}.")),
        Directive::Constant(_, offset) => {
            return Some(format!("This cell is at byte offset {offset} in the session's cells."));
        }
        Directive::Quad(value) => return Some(format!("8 bytes that hold {value}.")),
        Directive::QuadAddress(_) => {
            return Some("8 bytes that hold this symbol's address once the object is loaded.".into());
        }
        Directive::QuadTagged(_, tag) => {
            return Some(format!(
                "8 bytes that hold this constant's address plus its tag, {tag}, once the object is loaded."
            ));
        }
        Directive::CallSite { .. } => {
            return Some(
                "Maps the return address of one call to its source span, for run-time errors.".into(),
            );
        }
    };
    define_directive(term)
}
