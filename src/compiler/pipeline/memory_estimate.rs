//! Estimates the memory that each stage needs, and rejects a program beforehand if that much cannot be allocated.
//!
//! The constants are upper bounds on peak usage, measured on long expressions, lists and statement sequences.

use super::Compilation;
use crate::compiler::codegen;
use crate::compiler::frontend::{Language, asm};
use crate::compiler::source::{Diagnostic, Source, Stage};
use crate::compiler::{ir, memory_probe};

const BYTES_PER_TOKEN: usize = 500;
const BYTES_PER_INSTRUCTION: usize = 1000;
const BYTES_PER_STACK_MAP_ENTRY: usize = 60;
const BYTES_PER_RENDERED_LINE: usize = 700;

/// The stack maps of a function with fewer variables are negligible, so they are not counted.
const MIN_VARIABLES_FOR_STACK_MAP_ESTIMATE: usize = 5000;

/// A smaller estimate is assumed to be available, which saves a system call on every ordinary input.
const MIN_PROBED_BYTES: usize = 32 << 20;

pub fn check_frontend_memory(language: Language, source: &Source) -> Result<(), Diagnostic> {
    // The length in bytes bounds the token count, so the extra scan is needed only if that estimate fails.
    check_available_memory(source.text.len() * BYTES_PER_TOKEN, "compiling").or_else(|_| {
        check_available_memory(language.scan_tokens(source).len() * BYTES_PER_TOKEN, "compiling")
    })
}

pub fn check_backend_memory(module: &ir::Module) -> Result<(), Diagnostic> {
    let blocks = module.functions.iter().flat_map(|function| &function.blocks);
    let instruction_count: usize = blocks.map(|block| block.instructions.len() + 1).sum();
    check_available_memory(instruction_count * BYTES_PER_INSTRUCTION, "compiling")?;
    let large_functions = module.functions.iter().filter(|function| {
        function.convention.is_garbage_collected()
            && function.variables.len() >= MIN_VARIABLES_FOR_STACK_MAP_ESTIMATE
    });
    let entry_count: usize = large_functions.map(codegen::count_stack_map_entries).sum();
    check_available_memory(
        instruction_count * BYTES_PER_INSTRUCTION + entry_count * BYTES_PER_STACK_MAP_ENTRY,
        "compiling",
    )
}

/// The assembler is a separate process, but it has the same physical memory and inherits the same `ulimit`.
pub fn check_assembler_memory(program: &asm::Program) -> Result<(), Diagnostic> {
    check_available_memory(program.statements.len() * BYTES_PER_INSTRUCTION, "assembling")
}

impl Compilation {
    /// Checks the memory for rendering every line of the compilation, as opposed to one screen.
    pub fn check_rendering_memory(&self) -> Result<(), Diagnostic> {
        let assembly_line_count = self.get_listing().map_or(0, |listing| listing.lines.len());
        // An AST row has the most segments, so it counts three times. Each assembly line has an IR line beside it.
        let line_count = self.frontend.tokens.len() + 3 * self.frontend.ast.len() + 2 * assembly_line_count;
        // An error in the program takes precedence over an error about its size.
        check_available_memory(line_count * BYTES_PER_RENDERED_LINE, "drawing all of")
            .map_err(|memory_error| self.error.clone().unwrap_or(memory_error))
    }
}

fn check_available_memory(byte_count: usize, activity: &str) -> Result<(), Diagnostic> {
    if byte_count < MIN_PROBED_BYTES || memory_probe::is_available(byte_count) {
        return Ok(());
    }
    let message = format!("out of memory: {activity} this program takes about {} MiB", byte_count >> 20);
    Err(Diagnostic::new(Stage::Compiler, None, message).with_help("split the program, or raise `ulimit -v`"))
}
