//! Prints a listing as text. The three syntaxes are different spellings of the same instructions:
//!
//! ```text
//! att     movq  $1, -8(%rbp)
//! intel   mov   qword ptr [rbp-8], 1
//! nasm    mov   qword [rbp-8], 1
//! ```

mod att;
mod common;
mod directives;
mod intel;

pub(super) use common::SymbolDisplay;

use super::frame::{FrameLayout, Location};
use super::instruction::Operand;
use super::listing::{AssemblyLine, Listing, Statement};
use super::syntax::Syntax;
use crate::compiler::source::{Sources, sanitize_text};
use std::fmt::{self, Display, Formatter, Write};

pub fn format_line(line: &AssemblyLine, syntax: Syntax, sources: &Sources) -> String {
    LineDisplay { line, syntax, sources }.to_string()
}

/// The operand that names `location` in `frame`, after the prologue.
pub fn format_location(frame: &FrameLayout, location: Location, syntax: Syntax) -> String {
    let operand = frame.get_operand(location, frame.get_size());
    let display = fmt::from_fn(|out| match (&operand, syntax) {
        (Operand::Memory(address), Syntax::Att) => att::write_address(out, address),
        (Operand::Memory(address), _) => intel::write_address(out, address, syntax),
        (Operand::Register(register, _), Syntax::Att) => write!(out, "%{register}"),
        (Operand::Register(register, _), _) => write!(out, "{register}"),
        (Operand::Immediate(_) | Operand::Target(_), _) => unreachable!("a location is a register or memory"),
    });
    display.to_string()
}

pub fn format_listing(listing: &Listing, syntax: Syntax, sources: &Sources) -> String {
    let mut text = String::new();
    for line in &listing.lines {
        writeln!(text, "{}", LineDisplay { line, syntax, sources }).expect("writing to a String cannot fail");
    }
    text
}

/// The definition that overrides the runtime's default heap limit with `bytes`, to append to a whole program.
pub fn format_heap_limit(bytes: u64, syntax: Syntax) -> String {
    const NAME: &str = "cutaway_heap_limit";
    match syntax {
        Syntax::Nasm => format!("  section .data\n  global {NAME}\n  align 8\n{NAME}:\n  dq    {bytes}\n"),
        _ => format!("  .data\n  .globl {NAME}\n  .balign 8\n{NAME}:\n  .quad {bytes}\n"),
    }
}

struct LineDisplay<'a> {
    line: &'a AssemblyLine,
    syntax: Syntax,
    sources: &'a Sources,
}

impl Display for LineDisplay<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let LineDisplay { line, syntax, sources } = *self;
        match &line.statement {
            Statement::Label(symbol) => write!(out, "{}:", SymbolDisplay(symbol, syntax))?,
            Statement::Instruction(instruction) if syntax == Syntax::Att => {
                att::write_instruction(out, instruction)?
            }
            Statement::Instruction(instruction) => intel::write_instruction(out, instruction, syntax)?,
            Statement::Directive(directive) => directives::write_directive(out, directive, syntax, sources)?,
            Statement::Handwritten(statement) => out.write_str(&statement.text)?,
            Statement::Empty => {}
        }
        let Some(comment) = &line.comment else { return Ok(()) };
        // A newline would end the comment, and in nasm a trailing backslash would continue it onto the next line.
        let comment = comment.replace(char::is_control, " ");
        let comment = sanitize_text(&comment);
        let suffix = if comment.ends_with('\\') { " ." } else { "" };
        write!(out, "  {} {comment}{suffix}", if syntax == Syntax::Nasm { ';' } else { '#' })
    }
}
