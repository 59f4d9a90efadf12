//! The harness around hand-written assembly: the stubs that connect it to the runtime, which saves its registers.

use super::decode::decode_instruction;
use super::instruction::{Instruction, Mnemonic};
use super::listing::{AssemblyLine, Listing};
use super::register::Register::{self, Rbp, Rsp};
use super::syntax::Syntax;
use crate::compiler::codegen::handwritten::{
    self, AssemblyPurpose, DESCRIPTOR_LABEL, FIRST_LINE_LABEL, NO_EXECUTABLE_STACK, REGISTER_LINES_FUNCTION,
};
use crate::compiler::codegen::{LineRole, MachineCode};
use crate::compiler::frontend::asm::{self, EntryPoint, Program};
use crate::compiler::source::Source;
use iced_x86::InstructionInfoFactory;
use std::rc::Rc;

pub type HandwrittenAssembly = handwritten::HandwrittenAssembly<Instruction>;

/// A program that exits with status 0, for testing that the toolchain works.
pub const MINIMAL_PROGRAM: &str =
    ".globl main\nmain: xorq %rax, %rax\nret\n.section .note.GNU-stack,\"\",@progbits\n";

/// The jump that is appended to bare lines, which have no `ret`.
const CLOSING_JUMP: &str = "jmp cutaway_leave_lines@PLT";

impl HandwrittenAssembly {
    /// `default_syntax` applies if the operands of `program` do not determine its syntax.
    pub fn new(
        source: &Rc<Source>,
        program: Program,
        default_syntax: Syntax,
        purpose: AssemblyPurpose,
    ) -> Self {
        let is_intel = program.is_intel.unwrap_or(default_syntax != Syntax::Att);
        HandwrittenAssembly {
            source: source.clone(),
            program,
            dialect_report: asm::check_dialect(source, is_intel),
            purpose,
            syntax: if is_intel { Syntax::Intel } else { Syntax::Att },
        }
    }

    /// The user's text, with only the directives that `cc` needs to link it.
    pub fn format_standalone(&self) -> String {
        let entry = if self.program.start == EntryPoint::Main { "main" } else { "entry" };
        let (directive, text) = (self.get_syntax_directive(), self.format_uninstrumented());
        format!("{directive}{text}\n.globl {entry}\n{NO_EXECUTABLE_STACK}")
    }

    /// The text of an executable. It buffers its output as the program does in the worker.
    pub fn format_executable(&self) -> String {
        // The linker takes the runtime's `main` only if the program defines none.
        match self.program.start {
            EntryPoint::Main => {
                self.format_standalone()
                    + ".section .init_array\n.balign 8\n.quad cutaway_disable_flush_timer\n"
            }
            _ => self.format_with_harness(),
        }
    }

    /// The user's text, with an `entry` stub and the tables that map addresses to statements.
    pub fn format_with_harness(&self) -> String {
        let mut stubs = String::from("\n.att_syntax prefix\n.text\n");
        if self.purpose != AssemblyPurpose::Edit {
            stubs += &self.format_entry_stub();
        }
        let initializer =
            format!("  leaq  {DESCRIPTOR_LABEL}(%rip), %rdi\n  jmp   {REGISTER_LINES_FUNCTION}@PLT\n");
        self.format_instrumented(self.get_syntax_directive(), &stubs, &initializer)
    }

    /// `None` unless `image` is the object that was built from [`Self::format_with_harness`].
    pub fn read_listing(&self, image: &[u8]) -> Option<(Listing, MachineCode)> {
        let mut factory = InstructionInfoFactory::new();
        let decode = |bytes: &[u8], target: &str| decode_instruction(bytes, target, &mut factory);
        let (mut listing, code) = self.build_listing(image, CLOSING_JUMP, decode)?;
        mark_prologues(&mut listing.lines);
        Some((listing, code))
    }

    /// The jump that follows the user's last instruction, and an `entry` that passes the user's code to the runtime.
    fn format_entry_stub(&self) -> String {
        let (target, runtime_function) = match (self.program.start, self.purpose) {
            (EntryPoint::Lines, _) => (FIRST_LINE_LABEL, "cutaway_run_lines"),
            (EntryPoint::Main, AssemblyPurpose::WholeProgram) => ("main", "cutaway_call_main"),
            (EntryPoint::Main, _) => ("main", "cutaway_call_by_hand"),
            (EntryPoint::Entry, AssemblyPurpose::Prompt) => ("your.entry", "cutaway_call_by_hand"),
            (EntryPoint::Entry, _) => ("your.entry", "cutaway_call_and_print"),
        };
        let final_jump = match self.program.start {
            EntryPoint::Lines => self.mark_closing_jump(CLOSING_JUMP),
            _ => "jmp   cutaway_ran_off_the_end@PLT".into(),
        };
        let uses_floats = u8::from(self.program.uses_float_registers);
        format!(
            "  {final_jump}
  .globl entry
entry:
  leaq  {target}(%rip), %rdi
  movl  ${uses_floats}, %esi
  jmp   {runtime_function}@PLT
"
        )
    }

    fn get_syntax_directive(&self) -> &'static str {
        if self.syntax == Syntax::Intel { ".intel_syntax noprefix; " } else { "" }
    }
}

/// Gives the role `Prologue` to each `push %rbp` and the `mov %rsp, %rbp` after it.
fn mark_prologues(lines: &mut [AssemblyLine]) {
    let is_instruction = |line: &AssemblyLine, mnemonic, registers: &[Register]| {
        line.get_instruction().is_some_and(|instruction| {
            instruction.mnemonic == mnemonic
                && instruction.operands.iter().cloned().eq(registers.iter().map(|&register| register.into()))
        })
    };
    for index in 1..lines.len() {
        if is_instruction(&lines[index - 1], Mnemonic::Push, &[Rbp])
            && is_instruction(&lines[index], Mnemonic::Mov, &[Rsp, Rbp])
        {
            lines[index - 1].role = LineRole::Prologue;
            lines[index].role = LineRole::Prologue;
        }
    }
}
