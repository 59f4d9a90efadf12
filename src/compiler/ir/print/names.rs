//! The printed names of variables, functions and constants. Each is spelt so that the parser reads it back.

use crate::compiler::ir::operation_table::find_operator_by_name;
use crate::compiler::ir::parse::{is_single_name, is_single_symbol};
use crate::compiler::ir::scheme::tagged::{self, Literal, ObjectType};
use crate::compiler::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

pub fn format_label(block: BlockId) -> String {
    format!("L{}", block.raw())
}

pub(in crate::compiler::ir) fn is_temporary_name(name: &str) -> bool {
    name.strip_prefix('x').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Whether `name` is a constant, or an operator that every language has.
pub(in crate::compiler::ir) fn is_reserved_name(name: &str) -> bool {
    matches!(name, "unit" | "true" | "false" | "inf" | "NaN")
        || tagged::parse_immediate(name).is_some()
        || is_common_operator(name)
}

fn is_common_operator(name: &str) -> bool {
    find_operator_by_name(name).is_some_and(|operator| operator.convention.is_none())
}

/// Temporaries are `x1`, `x2` and so on. A user's variable keeps its name, with a number after a dot if that name is
/// reserved or another variable has it too. A variable of parsed IR is spelt as it was written.
pub fn name_variables(function: &Function) -> IndexVec<Var, String> {
    let mut taken: FxHashSet<String> = function.written_names.values().map(|name| name.to_string()).collect();
    let mut counts = FxHashMap::<Option<&str>, u32>::default();
    let name_variable = |(var, variable): (Var, &'_ Variable)| {
        if let Some(written) = function.written_names.get(&var) {
            return written.to_string();
        }
        let count = counts.entry(function.variables[var].name.as_deref()).or_default();
        loop {
            *count += 1;
            let candidate = match variable.name.as_deref() {
                None => format!("x{count}"),
                Some(name) if *count == 1 && !is_temporary_name(name) && !is_reserved_name(name) => {
                    quote_name(name).into()
                }
                Some(name) => quote_name(&format!("{name}.{count}")).into(),
            };
            // A temporary can collide only with a written name.
            let is_unique = if variable.name.is_some() {
                taken.insert(candidate.clone())
            } else {
                !taken.contains(&candidate)
            };
            if is_unique {
                return candidate;
            }
        }
    };
    function.variables.iter_enumerated().map(name_variable).collect()
}

/// Encloses `name` in bars, as Scheme writes a symbol, if it would not be lexed as one name.
fn quote_name(name: &str) -> Cow<'_, str> {
    if is_single_name(name) { name.into() } else { put_between_bars(name).into() }
}

fn put_between_bars(name: &str) -> String {
    format!("|{}|", name.escape_debug().to_string().replace('|', "\\|"))
}

/// A user's function called `entry` is `entry.2`.
pub(super) fn format_function_name(id: FunctionId, function: &Function) -> Cow<'_, str> {
    if id != ENTRY && &*function.name == "entry" { "entry.2".into() } else { quote_name(&function.name) }
}

/// A short description of a constant in memory.
pub fn format_literal(module: &Module, id: LiteralId) -> String {
    const MAX_STRING_LENGTH: usize = 16;
    match &module.literals[id] {
        Literal::Symbol(name) if is_single_symbol(name) && name.escape_debug().eq(name.chars()) => {
            format!("'{name}")
        }
        Literal::Symbol(name) => format!("'{}", put_between_bars(name)),
        Literal::String(text) if text.chars().nth(MAX_STRING_LENGTH).is_none() => format!("{text:?}"),
        Literal::String(_) => "\"…\"".into(),
        Literal::Flonum(bits) => format!("'{:?}", f64::from_bits(*bits)),
        Literal::Pair(_) => "'(…)".into(),
        Literal::Bytevector(_) => "#u8(…)".into(),
        Literal::Object(ObjectType::Vector, _) => "#(…)".into(),
        Literal::Object(..) => "#<ratio>".into(),
        Literal::Bignum(..) => "#<bignum>".into(),
        Literal::Procedure(code) => format!("#<{}>", format_function_name(*code, &module.functions[*code])),
    }
}

/// Formats the parts of the instructions of one function, for either notation.
pub(in crate::compiler::ir) struct OperandFormatter<'a> {
    module: &'a Module,
    variables: IndexVec<Var, String>,
    /// The names of the variables that the function defines, each of which shadows a function of that name.
    defined_names: FxHashSet<String>,
}

impl<'a> OperandFormatter<'a> {
    pub fn new(module: &'a Module, function: &Function) -> Self {
        let variables = name_variables(function);
        let defined_names = function.iter_definitions().map(|(var, _)| variables[var].clone()).collect();
        OperandFormatter { module, variables, defined_names }
    }

    pub fn format_operand(&self, operand: impl Into<Operand>) -> String {
        match operand.into() {
            Operand::Var(var) => self.variables[var].clone(),
            Operand::Int(value) => value.to_string(),
            Operand::Bool(truth) => truth.to_string(),
            Operand::Immediate(word) if tagged::is_fixnum(word) => {
                format!("'{}", tagged::format_immediate(word))
            }
            Operand::Immediate(word) => self.module.get_display_names().format_immediate(word),
            Operand::Float(bits) => format!("{:?}", f64::from_bits(bits)),
            Operand::Literal(id) => format_literal(self.module, id),
        }
    }

    pub fn format_operands(&self, operands: &[Operand]) -> String {
        operands.iter().map(|&operand| self.format_operand(operand)).collect::<Vec<_>>().join(", ")
    }

    pub fn format_phi_inputs(&self, phi: &Phi) -> String {
        let mut inputs = phi.inputs.clone();
        inputs.sort_by_key(|&(predecessor, _)| predecessor);
        let format_input = |&(predecessor, input): &(BlockId, Operand)| {
            format!("{}: {}", format_label(predecessor), self.format_operand(input))
        };
        inputs.iter().map(format_input).collect::<Vec<_>>().join(", ")
    }

    /// The name of the field that `access` reaches, unless its class is indexed by number.
    pub fn get_field_name(&self, access: MemoryAccess) -> Option<&str> {
        match access.class {
            AliasClass::Symbol => Some(SYMBOL_FIELD_NAMES[access.get_displacement() as usize]),
            class if class.is_indexed() => None,
            class => Some(self.module.get_display_names().translate_term(class.get_name())),
        }
    }

    pub fn format_global(&self, global: GlobalId) -> Cow<'_, str> {
        format_global_name(&self.module.globals[global])
    }

    /// Formats the name of `callee`. Returns `None` if the callee is an operand.
    pub fn format_function(&self, callee: Callee) -> Option<Cow<'_, str>> {
        Some(match callee {
            Callee::Function(id) => format_function_name(id, &self.module.functions[id]),
            Callee::Runtime(_) | Callee::Eqv => Op::Call(callee).get_operator_name().into(),
            Callee::Global(global) => self.format_global(global),
            Callee::C(name) | Callee::Math(name) | Callee::Assembly(name) => {
                quote_name(self.module.get_foreign_name(name))
            }
            Callee::Indirect | Callee::Procedure => return None,
        })
    }

    /// Formats `callee` and its arguments. A function is printed as `&f` where a variable or an operator is called
    /// `f`.
    pub fn format_call(&self, callee: Callee, operands: &[Operand]) -> (String, String) {
        match self.format_function(callee) {
            Some(name) if self.defined_names.contains(&*name) || is_common_operator(&name) => {
                (format!("&{name}"), self.format_operands(operands))
            }
            Some(name) => (name.into(), self.format_operands(operands)),
            None => (self.format_operand(operands[0]), self.format_operands(&operands[1..])),
        }
    }

    /// Formats the first of `operands` if `condition` only tests that it is not `false`. Otherwise returns `None`.
    pub fn format_boolean_test(&self, condition: Condition, operands: &[Operand]) -> Option<String> {
        (condition == Condition::NotEqual && operands[1] == Operand::Bool(false))
            .then(|| self.format_operand(operands[0]))
    }
}

pub(super) fn format_global_name(global: &Global) -> Cow<'_, str> {
    match global.duplicate_index {
        0 => quote_name(&global.name),
        index => format!("{}.{}", global.name, index + 1).into(),
    }
}
