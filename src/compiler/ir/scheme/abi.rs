//! The parts of the IR that only Scheme uses: closure entry points, generic arithmetic and the library's symbols.

use crate::compiler::ir::{
    Condition, DisplayNames, FunctionId, Op, Operand, TrapCode, operation_table::OPERATORS,
};
use strum::VariantArray;

#[derive(Clone, Copy, Debug)]
pub struct SchemeModule {
    pub display_names: DisplayNames,
    pub is_library: bool,
    /// No continuation is invoked twice, so no frame resumes from an earlier state.
    pub is_single_shot: bool,
}

/// The entry point for calls through a closure, which checks the argument count.
#[derive(Clone, Debug)]
pub struct CheckedEntry {
    pub required_count: usize,
    /// Further arguments are passed as a list, in one more parameter.
    pub has_rest: bool,
    /// The last parameter is the closure itself.
    pub takes_closure: bool,
    pub on_mismatch: ArityMismatch,
}

#[derive(Clone, Copy, Debug)]
pub enum ArityMismatch {
    /// The next clause of a `case-lambda`.
    TryNext(FunctionId),
    Fail {
        name: Operand,
        min_count: Operand,
        max_count: Operand,
    },
}

/// Arithmetic on any type of number. A third operand is the primitive's name, for a type error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GenericOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Modulo,
    /// Yields an untagged Bool.
    Compare(Condition),
}

impl GenericOp {
    /// The library's procedure for the cases that have no inline fast path.
    pub fn get_library_symbol(self) -> &'static str {
        match self {
            GenericOp::Add => "scheme.add",
            GenericOp::Subtract => "scheme.subtract",
            GenericOp::Multiply => "scheme.multiply",
            GenericOp::Divide => "scheme.divide",
            GenericOp::Quotient => "scheme.quotient",
            GenericOp::Remainder => "scheme.remainder",
            GenericOp::Modulo => "scheme.modulo",
            GenericOp::Compare(_) => "scheme.compare",
        }
    }
}

/// Arithmetic on unboxed doubles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    SquareRoot,
    FromInt,
    /// Rounds toward zero.
    ToInt,
}

pub const EQV_SYMBOL: &str = "scheme.eqv";

/// The symbol by which compiled code calls the library's `procedure`, if it does: `%wrong-type` is
/// `scheme.wrong_type`.
pub fn find_library_symbol(procedure: &str) -> Option<&'static str> {
    let symbol = format!("scheme.{}", procedure.strip_prefix('%')?.replace('-', "_"));
    let handlers = TrapCode::VARIANTS.iter().map(|trap| trap.get_handler_symbol());
    let arithmetic = OPERATORS.iter().filter_map(|operator| match operator.op {
        Op::Generic(op) => Some(op.get_library_symbol()),
        _ => None,
    });
    handlers.chain(arithmetic).chain([EQV_SYMBOL]).find(|candidate| *candidate == symbol)
}
