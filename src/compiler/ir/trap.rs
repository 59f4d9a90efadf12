//! Traps: the run-time errors that a check or a `Trap` terminator raises.

use super::{AliasClass, CallingConvention, Condition, Instruction, Op, Operand};
use strum::VariantArray;

/// A run-time error. Each has a handler in the runtime, which reports it and never returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub enum TrapCode {
    ZeroDivisor,
    DivisionOverflow,
    /// The operands are the index, the array's length, and the pointer to its elements, which is null after deletion.
    IndexOutOfBounds,
    DeletedArray,
    UninitializedVariable,
    MissingReturn,
    /// This variant and the following ones are Scheme's traps. Its library raises them, so a program can catch them.
    WrongType,
    OutOfRange,
    NotAProcedure,
    WrongArgumentCount,
    UnboundVariable,
    UseBeforeInitialization,
    FixnumOverflow,
    DivisionByZero,
}

impl TrapCode {
    /// The symbol of the trap's handler, and the number of operands that the handler takes.
    fn get_handler(self) -> (&'static str, usize) {
        match self {
            TrapCode::ZeroDivisor => ("cutaway_zero_divisor", 0),
            TrapCode::DivisionOverflow => ("cutaway_division_overflow", 0),
            TrapCode::IndexOutOfBounds => ("cutaway_bad_index", 3),
            TrapCode::DeletedArray => ("cutaway_deleted_array", 0),
            TrapCode::UninitializedVariable => ("cutaway_unset_variable", 0),
            TrapCode::MissingReturn => ("cutaway_missing_return", 0),
            TrapCode::WrongType => ("scheme.wrong_type", 3),
            TrapCode::OutOfRange => ("scheme.bad_index", 3),
            TrapCode::NotAProcedure => ("scheme.not_a_procedure", 1),
            TrapCode::WrongArgumentCount => ("scheme.wrong_count", 4),
            TrapCode::UnboundVariable => ("scheme.unbound_variable", 1),
            TrapCode::UseBeforeInitialization => ("scheme.used_too_early", 1),
            TrapCode::FixnumOverflow => ("scheme.fixnum_overflow", 1),
            TrapCode::DivisionByZero => ("scheme.division_by_zero", 1),
        }
    }

    pub fn get_handler_symbol(self) -> &'static str {
        self.get_handler().0
    }

    pub fn get_operand_count(self) -> usize {
        self.get_handler().1
    }

    /// The calling convention of the trap's handler.
    pub fn get_convention(self) -> CallingConvention {
        match self.get_handler_symbol().starts_with("scheme.") {
            true => CallingConvention::Scheme,
            false => CallingConvention::C,
        }
    }

    pub fn get_name(self) -> &'static str {
        self.get_handler_symbol().trim_start_matches("cutaway_").trim_start_matches("scheme.")
    }
}

/// How many instructions after a bounds check are searched for the access that it guards.
const MAX_ACCESS_DISTANCE: usize = 8;

/// The handler's operands that printed IR implies for a bounds check of `tested`. `following` are the instructions
/// after the check.
///
/// The elements pointer is the base of the next element access. Without such an access it is 1, which is not null, so
/// the error is never "deleted". The printer lists the operands only where they differ from the inferred ones.
pub(super) fn infer_bounds_operands(
    condition: Condition,
    tested: [Operand; 2],
    following: &[Instruction],
) -> [Operand; 3] {
    let [index, length] = if condition == Condition::Above { [tested[1], tested[0]] } else { tested };
    let base = following.iter().take(MAX_ACCESS_DISTANCE).enumerate().find_map(|(distance, instruction)| {
        let (Op::Load(access) | Op::Store(access)) = instruction.op else { return None };
        let base = instruction.operands.first()?.as_var()?;
        let is_available = following[..distance].iter().all(|between| between.result != Some(base));
        (access.class == AliasClass::ArrayElement && is_available).then_some(base.into())
    });
    [index, length, base.unwrap_or(Operand::Int(1))]
}
