//! Prints IR in either of two notations, as lines that keep their origin. `parse` reads both back.

mod helsinki;
mod infix;
mod names;

pub(super) use names::{OperandFormatter, is_reserved_name, is_temporary_name};
pub use names::{format_label, format_literal, name_variables};

use super::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Notation {
    #[default]
    Course,
    Infix,
}

impl Notation {
    pub const ALL: [Notation; 2] = [Notation::Course, Notation::Infix];

    pub fn get_name(self) -> &'static str {
        self.into()
    }

    fn get_printer(self) -> &'static NotationPrinter {
        match self {
            Notation::Course => &helsinki::PRINTER,
            Notation::Infix => &infix::PRINTER,
        }
    }
}

/// The functions that format one notation. Each `&[Operand]` parameter holds the trap handler's operands that must be
/// printed.
struct NotationPrinter {
    format_phi: fn(&Phi, &OperandFormatter) -> String,
    format_instruction: fn(&Instruction, &[Operand], &OperandFormatter) -> String,
    format_terminator: fn(&Terminator, &[Operand], &OperandFormatter) -> String,
    format_data_declaration: fn(&str, i64) -> String,
}

#[derive(Clone, Debug)]
pub struct IrLine {
    pub text: String,
    pub origin: Origin,
    pub location: IrLocation,
    pub kind: IrLineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IrLineKind {
    Header,
    Label,
    Instruction,
    /// A return with no value, which a view may hide when it has too few rows.
    BareReturn,
}

/// The lines of every function. With those of `print_data` after them, they are a text that `parse` reads back.
pub fn print_module(module: &Module, notation: Notation) -> Vec<IrLine> {
    let functions = module.functions.iter_enumerated();
    functions.flat_map(|(id, function)| print_function(module, id, function, notation)).collect()
}

/// A line for each global that the code loads, and whose initial value is not the default.
pub fn print_data(module: &Module, notation: Notation) -> impl Iterator<Item = IrLine> {
    let mut is_loaded = oxc_index::index_vec![false; module.globals.len()];
    for instruction in module.functions.iter().flat_map(Function::iter_instructions) {
        if let Op::LoadGlobal(global) = instruction.op {
            is_loaded[global] = true;
        }
    }
    let default_value = module.get_default_global_value();
    let globals = module.globals.iter().zip(is_loaded);
    globals.filter(move |(global, is_loaded)| *is_loaded && global.initial_value != default_value).map(
        move |(global, _)| IrLine {
            text: (notation.get_printer().format_data_declaration)(
                &names::format_global_name(global),
                global.initial_value,
            ),
            origin: global.origin,
            location: IrLocation::from_module_end(module),
            kind: IrLineKind::Instruction,
        },
    )
}

/// Prints `function`, which may differ from the version that `module` holds.
pub fn print_function(
    module: &Module,
    id: FunctionId,
    function: &Function,
    notation: Notation,
) -> Vec<IrLine> {
    let formatter = &OperandFormatter::new(module, function);
    let printer = notation.get_printer();

    let mut lines = Vec::new();
    let mut location = IrLocation::from_function_header(id);
    let mut add_line = |text: Option<String>, origin, kind| {
        lines.extend(text.map(|text| IrLine { text, origin, location, kind }));
        location.index += 1;
    };
    let parameters: Vec<Operand> = function.parameters.iter().map(|&parameter| parameter.into()).collect();
    let header =
        format!("{}({}):", names::format_function_name(id, function), formatter.format_operands(&parameters));
    add_line(Some(header), function.origin, IrLineKind::Header);
    for (id, next) in function.iter_layout() {
        let Block { phis, instructions, terminator, origin, .. } = &function.blocks[id];
        add_line(
            (id != function.get_entry_block()).then(|| format!("{}:", format_label(id))),
            *origin,
            IrLineKind::Label,
        );
        for phi in phis {
            add_line(Some((printer.format_phi)(phi, formatter)), phi.origin, IrLineKind::Instruction);
        }
        for (index, instruction) in instructions.iter().enumerate() {
            let trap_operands = select_trap_operands(instruction, &instructions[index + 1..]);
            let text = (printer.format_instruction)(instruction, trap_operands, formatter);
            add_line(Some(text), instruction.origin, IrLineKind::Instruction);
        }
        let falls_through = next.map(TerminatorKind::Jump) == Some(terminator.kind);
        let is_bare_return = terminator.kind == TerminatorKind::Return && terminator.operands.is_empty();
        let is_bounds_trap = terminator.kind == TerminatorKind::Trap(TrapCode::IndexOutOfBounds);
        let trap_operands = if is_bounds_trap { &terminator.operands[..] } else { &[] };
        let text =
            (!falls_through).then(|| (printer.format_terminator)(terminator, trap_operands, formatter));
        add_line(
            text,
            terminator.origin,
            if is_bare_return { IrLineKind::BareReturn } else { IrLineKind::Instruction },
        );
    }
    lines
}

/// The handler's operands of a bounds check, unless the parser would infer ones that give the same error message.
fn select_trap_operands<'a>(instruction: &'a Instruction, following: &[Instruction]) -> &'a [Operand] {
    let (Op::Check(condition, TrapCode::IndexOutOfBounds), &[left, right, index, length, elements]) =
        (instruction.op, &instruction.operands[..])
    else {
        return &[];
    };
    let inferred = trap::infer_bounds_operands(condition, [left, right], following);
    // A deleted array has length 0, so with any other constant the elements are not null.
    let is_live = length.as_constant().is_some_and(|length| length > 0) && inferred[2].as_var().is_none();
    let is_implied = inferred[..2] == [index, length] && (inferred[2] == elements || is_live);
    if is_implied { &[] } else { &instruction.operands[2..] }
}

/// Returns the type name of `object`, and its fields: all `operands` except the header.
fn split_allocation(
    object: Option<scheme::tagged::ObjectType>,
    operands: &[Operand],
) -> (&'static str, &[Operand]) {
    object.map_or_else(|| ("pair", operands), |object| (object.into(), &operands[1..]))
}
