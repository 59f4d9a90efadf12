//! Emits the lines of a module that belong to no IR instruction: its globals, its initializer and its descriptor.
//!
//! The descriptor is the structure through which the runtime finds the module's table of call sites.

mod scheme;

use super::WORD_BYTES;
use super::listing::{AssemblyLine, Directive, LineRole, MachineInstruction, Section, Statement};
use super::symbols::{ModuleSymbols, Symbol};
use crate::compiler::ir::{GlobalStorage, IrLocation, Module};
use crate::compiler::source::Origin;

pub struct DirectiveEmitter<'a, I: MachineInstruction> {
    lines: &'a mut Vec<AssemblyLine<I>>,
    origin: Origin,
    position: IrLocation,
}

impl<'a, I: MachineInstruction> DirectiveEmitter<'a, I> {
    /// Creates an emitter that appends to `lines`, and attributes each line to `origin` and `position`.
    pub fn new(lines: &'a mut Vec<AssemblyLine<I>>, origin: Origin, position: IrLocation) -> Self {
        DirectiveEmitter { lines, origin, position }
    }

    fn push_line(&mut self, statement: Statement<I>, origin: Origin, role: LineRole) {
        self.lines.push(AssemblyLine { statement, origin, position: self.position, role, comment: None });
    }

    fn emit_label(&mut self, label: Symbol) {
        self.push_line(Statement::Label(label), self.origin, LineRole::Directive);
    }

    pub fn emit_directive(&mut self, directive: Directive) {
        self.push_line(Statement::Directive(directive), self.origin, LineRole::Directive);
    }

    fn start_aligned_section(&mut self, section: Section) {
        self.emit_directive(Directive::Section(section));
        self.emit_directive(Directive::Align(WORD_BYTES as u32));
    }

    /// Defines the symbol of each global that is stored in a session cell as that cell's byte offset.
    pub fn define_cell_offsets(&mut self, module: &Module, symbols: &ModuleSymbols) {
        for (global, symbol) in module.globals.iter().zip(&symbols.globals) {
            if let GlobalStorage::Cell(cell) = global.storage {
                self.emit_directive(Directive::Constant(
                    symbol.clone(),
                    i64::from(WORD_BYTES) * i64::from(cell),
                ));
            }
        }
    }

    /// The globals are the user's variables, so their lines have the role `Body`, which no view hides.
    pub fn emit_globals(&mut self, module: &Module, symbols: &ModuleSymbols) {
        let globals = module.globals.iter().zip(&symbols.globals);
        let data_globals = globals.filter(|(global, _)| global.storage == GlobalStorage::Data);
        for (index, (global, symbol)) in data_globals.enumerate() {
            if index == 0 {
                let section = Statement::Directive(Directive::Section(Section::Data));
                self.push_line(section, self.origin, LineRole::Body);
                self.emit_directive(Directive::Align(WORD_BYTES as u32));
            }
            self.push_line(Statement::Label(symbol.clone()), global.origin, LineRole::Body);
            let value = Statement::Directive(Directive::Quad(global.initial_value));
            self.push_line(value, global.origin, LineRole::Body);
        }
    }

    /// Emits a function that the dynamic loader calls, and that passes the module's descriptor to
    /// `runtime_function`. The descriptor therefore needs no export. Returns its label.
    pub fn emit_initializer(
        &mut self,
        runtime_function: &str,
        select_tail_call: fn(Symbol, Symbol) -> Vec<I>,
    ) -> Symbol {
        let [initializer, descriptor] = ["register", "unit"].map(create_local_symbol);
        self.emit_label(initializer.clone());
        for instruction in select_tail_call(Symbol::External(runtime_function.into()), descriptor.clone()) {
            self.push_line(Statement::Instruction(instruction), self.origin, LineRole::Directive);
        }
        self.start_aligned_section(Section::Initializers);
        self.emit_directive(Directive::QuadAddress(initializer));
        descriptor
    }

    /// Emits the table of `call_sites`, with return addresses relative to `text`, and then the descriptor.
    pub fn emit_module_descriptor(
        &mut self,
        descriptor: Symbol,
        call_sites: &[(Symbol, Origin)],
        text: &Symbol,
    ) {
        let table = create_local_symbol("sites");
        self.start_aligned_section(Section::ReadOnly);
        self.emit_label(table.clone());
        for (label, origin) in call_sites {
            self.emit_directive(Directive::CallSite {
                return_address: label.clone(),
                text: text.clone(),
                span: origin.span,
            });
        }

        self.start_aligned_section(Section::Data);
        self.emit_label(descriptor);
        self.emit_directive(Directive::Quad(0));
        self.emit_directive(Directive::QuadAddress(text.clone()));
        self.emit_directive(Directive::Quad(call_sites.len() as i64));
        self.emit_directive(Directive::QuadAddress(table));
    }
}

fn create_local_symbol(name: &str) -> Symbol {
    Symbol::Local(name.into())
}
