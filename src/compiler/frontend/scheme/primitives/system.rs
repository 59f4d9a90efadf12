//! Library-only primitives for symbols, errors and calls of the runtime.

use super::numbers::lower_flonum_operation;
use super::primitive::Lowering::{Test as Predicate, Value};
use super::primitive::{Primitive, define_fixed, define_variadic, expect_symbol_name};
use super::tagged_builder::OperandType::Any;
use super::tagged_builder::{TaggedBuilder, Test};
use crate::compiler::ir::Operand::{self, Immediate, Int};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{AliasClass, BinaryOp, Callee, Op, TerminatorKind, TrapCode, ValueType};

#[rustfmt::skip]
pub static TABLE: &[Primitive] = &[
    define_fixed("%unspecified", &[], Value(|_, _| Immediate(tagged::UNSPECIFIED))),
    define_fixed("%unspecified?", &[Any], Predicate(|_, args| Test::is_word(args[0], tagged::UNSPECIFIED))),
    define_fixed("%unbound", &[], Value(|_, _| Immediate(tagged::UNBOUND))),
    define_fixed("%unbound?", &[Any], Predicate(|_, args| Test::is_word(args[0], tagged::UNBOUND))),
    define_fixed("%defined", &[Any, Any], Value(lower_initialization_check)),
    define_fixed("%address", &[Any], Value(lower_address)),

    define_fixed("%symbol-value", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_VALUE), args[0])
    })),
    define_fixed("%library-value", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_LIBRARY_VALUE), args[0])
    })),
    define_fixed("%symbol-hash", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_HASH), args[0])
    })),
    define_fixed("%symbol-name", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_NAME), args[0])
    })),
    define_fixed("%set-symbol-value!", &[Any, Any], Value(|builder, args| {
        builder.emit_store(AliasClass::Symbol.access_element(tagged::SYMBOL_VALUE), args)
    })),
    define_fixed("%set-library-value!", &[Any, Any], Value(|builder, args| {
        builder.emit_store(AliasClass::Symbol.access_element(tagged::SYMBOL_LIBRARY_VALUE), args)
    })),

    define_variadic("%c-call", 1, Value(|builder, args| {
        builder.emit_value(ValueType::Tagged, Op::Call(Callee::C(expect_symbol_name(args[0]))), &args[1..])
    })),
    define_variadic("%c-float", 2, Value(|builder, args| {
        lower_flonum_operation(builder, Op::Call(Callee::Math(expect_symbol_name(args[0]))), &args[1..])
    })),
    define_variadic("%asm-call", 1, Value(|builder, args| {
        builder.emit_value(ValueType::Tagged, Op::Call(Callee::Assembly(expect_symbol_name(args[0]))), &args[1..])
    })),

    define_fixed("%wrong-type", &[Any, Any, Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::WrongType, args)
    })),
    define_fixed("%bad-index", &[Any, Any, Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::OutOfRange, args)
    })),
    define_fixed("%not-a-procedure", &[Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::NotAProcedure, args)
    })),
    define_fixed("%wrong-count", &[Any, Any, Any, Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::WrongArgumentCount, args)
    })),
    define_fixed("%unbound-variable", &[Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::UnboundVariable, args)
    })),
    define_fixed("%used-too-early", &[Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::UseBeforeInitialization, args)
    })),
    define_fixed("%fixnum-overflow", &[Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::FixnumOverflow, args)
    })),
    define_fixed("%division-by-zero", &[Any], Value(|builder, args| {
        lower_trap(builder, TrapCode::DivisionByZero, args)
    })),
];

/// Returns the first operand, and traps if it is uninitialized. The second operand is the variable's name.
fn lower_initialization_check(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    builder.emit_check(
        Test::is_not_word(args[0], tagged::UNBOUND),
        TrapCode::UseBeforeInitialization,
        &args[1..],
    );
    args[0]
}

/// The address is recomputed at each use, since a garbage collection may have moved the object.
fn lower_address(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let word = builder.emit_value(ValueType::Int, Op::Address, args);
    builder.emit_binary(ValueType::Fixnum, BinaryOp::And, word, Int(!tagged::TAG_MASK))
}

fn lower_trap(builder: &mut TaggedBuilder, trap_code: TrapCode, args: &[Operand]) -> Operand {
    builder.ir.mark_cold();
    builder.terminate_block(TerminatorKind::Trap(trap_code), args)
}
