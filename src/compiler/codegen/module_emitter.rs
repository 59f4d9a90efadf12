//! Emits the listing of a whole module: its functions, then its data and the tables that the runtime reads.

use super::data::DirectiveEmitter;
use super::listing::{AssemblyLine, Directive, Listing, MachineInstruction, Section};
use super::stack_maps::StackMap;
use super::symbols::{ModuleSymbols, Symbol};
use crate::compiler::ir::{ENTRY, FunctionId, IrLocation, Module};
use crate::compiler::source::Origin;

/// The output that all the functions of a module append to.
pub struct ModuleOutput<I: MachineInstruction> {
    pub lines: Vec<AssemblyLine<I>>,
    /// For each call, in address order: the label of its return address, and its origin.
    pub call_sites: Vec<(Symbol, Origin)>,
    /// In a Scheme module, one for each element of `call_sites`.
    pub stack_maps: Vec<StackMap>,
}

/// `emit_function` selects the instructions of one function. `select_tail_call` returns the instructions that
/// tail-call its first symbol, with the address of its second symbol as the argument.
pub fn emit_module<I: MachineInstruction>(
    module: &Module,
    mut emit_function: impl FnMut(FunctionId, &ModuleSymbols, &mut ModuleOutput<I>),
    select_tail_call: fn(Symbol, Symbol) -> Vec<I>,
) -> Listing<I> {
    let symbols = ModuleSymbols::new(module);
    let entry = &symbols.functions[ENTRY];
    let origin = module.functions[ENTRY].origin;
    let is_library = module.is_library();
    let mut output = ModuleOutput { lines: Vec::new(), call_sites: Vec::new(), stack_maps: Vec::new() };

    let mut header =
        DirectiveEmitter::new(&mut output.lines, origin, IrLocation::from_function_header(ENTRY));
    header.define_cell_offsets(module, &symbols);
    header.emit_directive(Directive::Section(Section::Text));
    if !is_library {
        header.emit_directive(Directive::Export(entry.clone()));
    }

    for function in module.functions.indices() {
        emit_function(function, &symbols, &mut output);
    }

    let position = IrLocation { function: module.functions.last_idx().raw(), index: u32::MAX };
    let mut trailer = DirectiveEmitter::new(&mut output.lines, origin, position);
    if module.scheme.is_some() {
        let descriptor = if is_library {
            trailer.export_library_descriptor()
        } else {
            trailer.emit_initializer("cutaway_register_scheme", select_tail_call)
        };
        let scheme_fields = trailer.emit_scheme_data(module, &symbols, &output.stack_maps);
        trailer.emit_module_descriptor(descriptor, &output.call_sites, entry);
        scheme_fields.into_iter().for_each(|field| trailer.emit_directive(field));
    } else {
        if !output.call_sites.is_empty() {
            let descriptor = trailer.emit_initializer("cutaway_register", select_tail_call);
            trailer.emit_module_descriptor(descriptor, &output.call_sites, entry);
        }
        trailer.emit_globals(module, &symbols);
    }
    trailer.emit_directive(Directive::Section(Section::StackNote));
    Listing { lines: output.lines, syntax: I::Syntax::default() }
}
