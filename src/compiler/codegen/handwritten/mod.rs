//! Instruments hand-written assembly, so that each address of its object can be mapped to a statement.
//!
//! Directives around each statement add an entry to two tables. The runtime reads the *line table* to report a crash,
//! and `listing_from_object` reads the *marks*. No byte is added between the user's instructions, and every line keeps
//! its number, so the assembler's diagnostics apply to the user's text. The target adds the entry stub.

mod listing_from_object;

use super::listing::MachineInstruction;
use crate::compiler::frontend::asm::{DialectReport, EntryPoint, Program, StatementRole};
use crate::compiler::source::{Source, Span};
use std::rc::Rc;

/// The label of the user's first line.
pub const FIRST_LINE_LABEL: &str = ".Lcutaway.lines";
/// The label of the structure that the initializer passes to the runtime.
pub const DESCRIPTOR_LABEL: &str = ".Lcutaway.table";
/// The runtime function that receives that structure.
pub const REGISTER_LINES_FUNCTION: &str = "cutaway_register_lines";
pub const NO_EXECUTABLE_STACK: &str = ".section .note.GNU-stack,\"\",@progbits\n";

const PUSH_LINE_TABLE: &str = ".pushsection .data.cutaway_lines,\"aw\"";
/// This section is never loaded, so the linker resolves its addresses and emits no dynamic relocations for them.
const MARKS_SECTION: &str = ".cutaway_marks";
/// Numeric labels may be redefined, so they also work inside a macro.
const START_LABEL: u32 = 98765;
const END_LABEL: u32 = 98766;

pub struct HandwrittenAssembly<I: MachineInstruction> {
    pub source: Rc<Source>,
    pub program: Program,
    pub dialect_report: DialectReport,
    pub purpose: AssemblyPurpose,
    /// The syntax of the first line.
    pub syntax: I::Syntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AssemblyPurpose {
    Prompt,
    WholeProgram,
    /// The assembly replaces generated code, and defines `entry` as that code did.
    Edit,
}

impl<I: MachineInstruction> HandwrittenAssembly<I> {
    /// Whether the program executes from its first line to its last, with no return address on the stack.
    pub fn is_bare_lines(&self) -> bool {
        self.program.start == EntryPoint::Lines && self.purpose != AssemblyPurpose::Edit
    }

    /// The user's text, with only the replacements of `dialect_report`.
    pub fn format_uninstrumented(&self) -> String {
        self.rewrite_text(Vec::new())
    }

    /// The instrumented file. `prefix` goes before the user's text, on its first line, and `stubs` after it. The dynamic
    /// loader calls the instructions of `initializer`, which must pass [`DESCRIPTOR_LABEL`] to the runtime.
    pub fn format_instrumented(&self, prefix: &str, stubs: &str, initializer: &str) -> String {
        let text = self.rewrite_text(self.list_insertions());
        // `.set` defines the first line's label, since an ordinary label would become the name of a `.macro` there.
        format!(
            ".pushsection {MARKS_SECTION}; .quad 0, 0, -1; .popsection; \
             {PUSH_LINE_TABLE}; .balign 8; .Lcutaway.rows: .popsection; .text; .set {FIRST_LINE_LABEL}, .; \
             {prefix}{text}{stubs}.Lcutaway.register:
{initializer}{PUSH_LINE_TABLE}
{DESCRIPTOR_LABEL}:
  .quad 0, .Lcutaway.rows
.section .init_array
  .balign 8
  .quad .Lcutaway.register
{NO_EXECUTABLE_STACK}"
        )
    }

    /// Marks `closing_jump` as the statement after the user's last one, so that it gets a line in the listing.
    pub fn mark_closing_jump(&self, closing_jump: &str) -> String {
        format!("{}{closing_jump}; {END_LABEL}:", format_start_mark(self.program.statements.len()))
    }

    /// The user's text, with `insertions` and the replacements of `dialect_report`.
    fn rewrite_text(&self, insertions: Vec<(u32, String)>) -> String {
        let insertions = insertions.iter().map(|(offset, text)| (*offset as usize..*offset as usize, text));
        let replacements =
            self.dialect_report.replacements.iter().map(|(span, text)| (span.to_range(), text));
        let mut edits: Vec<_> = insertions.chain(replacements).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut text, mut offset) = (String::new(), 0);
        for (range, replacement) in edits {
            text.extend([&self.program.text[offset..range.start], replacement]);
            offset = range.end;
        }
        text + &self.program.text[offset..self.program.end]
    }

    /// The instrumentation, as pairs of a byte offset and the text to insert there.
    fn list_insertions(&self) -> Vec<(u32, String)> {
        let mut insertions = Vec::new();
        for (index, statement) in self.program.statements.iter().enumerate() {
            let line_table_entry = match statement.role {
                StatementRole::Instruction => self.format_line_table_entry(statement.span),
                StatementRole::Padding => String::new(),
                _ if statement.is_data => String::new(),
                _ => continue,
            };
            insertions.push((statement.span.start, line_table_entry + &format_start_mark(index)));
            insertions.push((statement.span.end, format!("; {END_LABEL}:")));
        }
        // The entry stub is named `entry`, so the user's symbol of that name becomes `your.entry`.
        if self.purpose != AssemblyPurpose::Edit {
            let spans =
                self.program.entry_spans.iter().filter(|span| (span.start as usize) < self.program.end);
            insertions.extend(spans.map(|span| (span.start, "your.".into())));
        }
        insertions
    }

    /// Maps the address of the next start label to a source span and its line number.
    fn format_line_table_entry(&self, Span { source, start, end }: Span) -> String {
        let id = source.0;
        let line = self.source.find_line_number(start);
        format!(
            "{PUSH_LINE_TABLE}; .quad {START_LABEL}f; .long 0, {id}, {start}, {end}, {line}, 0; .popsection; "
        )
    }
}

/// Records the addresses of the next start and end labels as the extent of the statement at `statement_index`.
fn format_start_mark(statement_index: usize) -> String {
    format!(
        ".pushsection {MARKS_SECTION}; .quad {START_LABEL}f, {END_LABEL}f, {statement_index}; .popsection; {START_LABEL}: "
    )
}
