//! Adds comments and directives to a finished listing. None of them changes the machine code.

use super::{AssemblyLine, Directive, LineRole, Listing, MachineInstruction, Statement};
use crate::compiler::ir::print::{IrLine, IrLineKind};
use crate::compiler::source::Source;

impl<I: MachineInstruction> Listing<I> {
    /// Inserts each instruction of `ir_lines` as a comment above the code that implements it.
    pub fn add_ir_comments(&mut self, ir_lines: Vec<IrLine>) {
        let is_instruction =
            |ir_line: &IrLine| !matches!(ir_line.kind, IrLineKind::Header | IrLineKind::Label);
        let mut ir_lines = ir_lines.into_iter().filter(is_instruction).peekable();
        for line in std::mem::take(&mut self.lines) {
            while let Some(ir_line) = ir_lines.next_if(|ir_line| ir_line.location <= line.position) {
                self.lines.push(AssemblyLine {
                    statement: Statement::Empty,
                    origin: ir_line.origin,
                    position: ir_line.location,
                    role: line.role,
                    comment: Some(ir_line.text.into()),
                });
            }
            self.lines.push(line);
        }
    }

    /// Adds the debug information that maps each instruction to its line of `source`, whose file is at `path`.
    pub fn add_line_directives(&mut self, source: &Source, path: &str) {
        let mut current_number = None;
        for line in std::mem::take(&mut self.lines) {
            let span = line.origin.span;
            if matches!(line.statement, Statement::Instruction(_)) && span.source == source.id {
                // An epilogue is attributed to the function's closing brace.
                let offset =
                    if line.role == LineRole::Epilogue { span.end.saturating_sub(1) } else { span.start };
                let number = source.find_line_number(offset);
                if current_number.replace(number) != Some(number) {
                    self.lines.push(create_directive_line(&line, Directive::SourceLine(number)));
                }
            }
            self.lines.push(line);
        }
        self.prepend_directives(vec![Directive::SourceFile(path.into())]);
    }

    pub fn prepend_directives(&mut self, directives: Vec<Directive>) {
        let first = self.lines[0].clone();
        self.lines
            .splice(..0, directives.into_iter().map(|directive| create_directive_line(&first, directive)));
    }
}

/// A line for `directive`, with the origin and the position of `line`.
fn create_directive_line<I: MachineInstruction>(
    line: &AssemblyLine<I>,
    directive: Directive,
) -> AssemblyLine<I> {
    AssemblyLine {
        statement: Statement::Directive(directive),
        role: LineRole::Directive,
        comment: None,
        ..*line
    }
}
