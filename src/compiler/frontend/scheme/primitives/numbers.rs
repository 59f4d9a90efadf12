//! Primitives on numbers.
//!
//! A fixnum is its value times eight, so addition, subtraction and comparison need no untagging.

use super::data::test_object_type;
use super::primitive::Lowering::{Branch, Test as Predicate, Value};
use super::primitive::{Primitive, define_fixed, define_variadic};
use super::tagged_builder::OperandType::{Any, Fixnum};
use super::tagged_builder::{TaggedBuilder, Test};
use crate::compiler::ir::Condition::{self, *};
use crate::compiler::ir::Operand::{self, Immediate, Int};
use crate::compiler::ir::scheme::tagged::{self, ObjectType, encode_fixnum};
use crate::compiler::ir::{AliasClass, BinaryOp, BlockId, FloatOp, GenericOp, Op, TrapCode, ValueType};

const ZERO: Operand = Immediate(0);
const ONE: Operand = Immediate(encode_fixnum(1));

#[rustfmt::skip]
pub static TABLE: &[Primitive] = &[
    define_fixed("fixnum?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::FIXNUM))),
    define_fixed("%flonum?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::FLONUM))),
    define_fixed("%ratio?", &[Any], Branch(|builder, args, targets| {
        test_object_type(builder, args[0], ObjectType::Ratio, targets)
    })),
    define_fixed("%bignum?", &[Any], Branch(test_bignum)),

    define_variadic("+", 0, Value(|builder, args| fold_operands(builder, GenericOp::Add, ZERO, args))),
    define_variadic("*", 0, Value(|builder, args| fold_operands(builder, GenericOp::Multiply, ONE, args))),
    define_variadic("-", 1, Value(lower_subtract)),
    define_variadic("/", 1, Value(|builder, args| fold_operands(builder, GenericOp::Divide, ONE, args))),
    define_fixed("add1", &[Any], Value(|builder, args| builder.emit_generic(GenericOp::Add, args[0], ONE))),
    define_fixed("sub1", &[Any], Value(|builder, args| {
        builder.emit_generic(GenericOp::Subtract, args[0], ONE)
    })),
    define_fixed("quotient", &[Any, Any], Value(|builder, args| {
        builder.emit_generic(GenericOp::Quotient, args[0], args[1])
    })),
    define_fixed("remainder", &[Any, Any], Value(|builder, args| {
        builder.emit_generic(GenericOp::Remainder, args[0], args[1])
    })),
    define_fixed("modulo", &[Any, Any], Value(|builder, args| {
        builder.emit_generic(GenericOp::Modulo, args[0], args[1])
    })),
    define_fixed("zero?", &[Any], Predicate(|builder, args| {
        lower_comparison(builder, Equal, &[args[0], ZERO])
    })),
    define_fixed("=", &[Any, Any], Predicate(|builder, args| lower_comparison(builder, Equal, args))),
    define_fixed("<", &[Any, Any], Predicate(|builder, args| lower_comparison(builder, Less, args))),
    define_fixed(">", &[Any, Any], Predicate(|builder, args| lower_comparison(builder, Greater, args))),
    define_fixed("<=", &[Any, Any], Predicate(|builder, args| lower_comparison(builder, LessOrEqual, args))),
    define_fixed(">=", &[Any, Any], Predicate(|builder, args| {
        lower_comparison(builder, GreaterOrEqual, args)
    })),

    define_fixed("fx+", &[Fixnum, Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Add, args[0], args[1])
    })),
    define_fixed("fx-", &[Fixnum, Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Subtract, args[0], args[1])
    })),
    define_fixed("fx*", &[Fixnum, Fixnum], Value(|builder, args| {
        let left = builder.untag_fixnum(args[0]);
        lower_checked(builder, BinaryOp::Multiply, left, args[1])
    })),
    define_fixed("fxadd1", &[Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Add, args[0], ONE)
    })),
    define_fixed("$fxadd1", &[Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Add, args[0], ONE)
    })),
    define_fixed("fxsub1", &[Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Subtract, args[0], ONE)
    })),
    define_fixed("$fxsub1", &[Fixnum], Value(|builder, args| {
        lower_checked(builder, BinaryOp::Subtract, args[0], ONE)
    })),
    define_fixed("fxquotient", &[Fixnum, Fixnum], Value(lower_checked_quotient)),
    define_fixed("fxremainder", &[Fixnum, Fixnum], Value(|builder, args| {
        builder.emit_generic(GenericOp::Remainder, args[0], args[1])
    })),
    define_fixed("fxmodulo", &[Fixnum, Fixnum], Value(|builder, args| {
        builder.emit_generic(GenericOp::Modulo, args[0], args[1])
    })),
    define_fixed("fxlognot", &[Fixnum], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::Xor, &[args[0], Immediate(encode_fixnum(-1))])
    })),
    define_fixed("$fxlognot", &[Fixnum], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::Xor, &[args[0], Immediate(encode_fixnum(-1))])
    })),
    define_fixed("fxlogand", &[Fixnum, Fixnum], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::And, args)
    })),
    define_fixed("fxlogor", &[Fixnum, Fixnum], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::Or, args)
    })),
    define_fixed("fxzero?", &[Fixnum], Predicate(|_, args| Test(Equal, [args[0], ZERO]))),
    define_fixed("$fxzero?", &[Fixnum], Predicate(|_, args| Test(Equal, [args[0], ZERO]))),
    define_fixed("fx=", &[Fixnum, Fixnum], Predicate(|_, args| Test(Equal, [args[0], args[1]]))),
    define_fixed("fx<", &[Fixnum, Fixnum], Predicate(|_, args| Test(Less, [args[0], args[1]]))),
    define_fixed("fx>", &[Fixnum, Fixnum], Predicate(|_, args| Test(Greater, [args[0], args[1]]))),
    define_fixed("fx<=", &[Fixnum, Fixnum], Predicate(|_, args| Test(LessOrEqual, [args[0], args[1]]))),
    define_fixed("fx>=", &[Fixnum, Fixnum], Predicate(|_, args| Test(GreaterOrEqual, [args[0], args[1]]))),

    define_fixed("%fx+", &[Any, Any], Value(|builder, args| lower_unchecked(builder, BinaryOp::Add, args))),
    define_fixed("%fx-", &[Any, Any], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::Subtract, args)
    })),
    define_fixed("%fx*", &[Any, Any], Value(|builder, args| {
        let right = builder.untag_fixnum(args[1]);
        lower_unchecked(builder, BinaryOp::Multiply, &[args[0], right])
    })),
    define_fixed("%fxquotient", &[Any, Any], Value(|builder, args| {
        let ratio = builder.emit_binary(ValueType::Int, BinaryOp::Divide, args[0], args[1]);
        builder.tag_fixnum(ratio)
    })),
    define_fixed("%fxremainder", &[Any, Any], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::Remainder, args)
    })),
    define_fixed("%fxand", &[Any, Any], Value(|builder, args| lower_unchecked(builder, BinaryOp::And, args))),
    define_fixed("%fxor", &[Any, Any], Value(|builder, args| lower_unchecked(builder, BinaryOp::Or, args))),
    define_fixed("%fxxor", &[Any, Any], Value(|builder, args| lower_unchecked(builder, BinaryOp::Xor, args))),
    define_fixed("%fx<<", &[Any, Any], Value(|builder, args| {
        lower_unchecked(builder, BinaryOp::ShiftLeft, &[args[0], Int(get_shift_count(args[1]))])
    })),
    define_fixed("%fx>>", &[Any, Any], Value(lower_shift_right)),
    define_fixed("%fx=", &[Any, Any], Predicate(|_, args| Test(Equal, [args[0], args[1]]))),
    define_fixed("%fx<", &[Any, Any], Predicate(|_, args| Test(Less, [args[0], args[1]]))),
    define_fixed("%fx>", &[Any, Any], Predicate(|_, args| Test(Greater, [args[0], args[1]]))),
    define_fixed("%fx<=", &[Any, Any], Predicate(|_, args| Test(LessOrEqual, [args[0], args[1]]))),
    define_fixed("%fx>=", &[Any, Any], Predicate(|_, args| Test(GreaterOrEqual, [args[0], args[1]]))),

    define_fixed("%ratio", &[Any, Any], Value(|builder, args| {
        builder.allocate_object(ObjectType::Ratio, args)
    })),
    define_fixed("%ratio-numerator", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Field.access_element(0), args[0])
    })),
    define_fixed("%ratio-denominator", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Field.access_element(1), args[0])
    })),

    define_fixed("%fl+", &[Any, Any], Value(|builder, args| {
        lower_flonum_operation(builder, Op::Float(FloatOp::Add), args)
    })),
    define_fixed("%fl-", &[Any, Any], Value(|builder, args| {
        lower_flonum_operation(builder, Op::Float(FloatOp::Subtract), args)
    })),
    define_fixed("%fl*", &[Any, Any], Value(|builder, args| {
        lower_flonum_operation(builder, Op::Float(FloatOp::Multiply), args)
    })),
    define_fixed("%fl/", &[Any, Any], Value(|builder, args| {
        lower_flonum_operation(builder, Op::Float(FloatOp::Divide), args)
    })),
    define_fixed("%flsqrt", &[Any], Value(|builder, args| {
        lower_flonum_operation(builder, Op::Float(FloatOp::SquareRoot), args)
    })),
    define_fixed("%fl=", &[Any, Any], Predicate(|builder, args| {
        Test(FloatEqual, [builder.unbox_float(args[0]), builder.unbox_float(args[1])])
    })),
    define_fixed("%fl<", &[Any, Any], Predicate(|builder, args| {
        Test(FloatLess, [builder.unbox_float(args[0]), builder.unbox_float(args[1])])
    })),
    define_fixed("%fl<=", &[Any, Any], Predicate(|builder, args| {
        Test(FloatLessOrEqual, [builder.unbox_float(args[0]), builder.unbox_float(args[1])])
    })),
    define_fixed("%fixnum->flonum", &[Any], Value(lower_fixnum_to_flonum)),
    define_fixed("%flonum->fixnum", &[Any], Value(lower_flonum_to_fixnum)),
];

/// Left-folds `args` with `op`. A single operand is combined with 1, which checks that it is a number.
fn fold_operands(builder: &mut TaggedBuilder, op: GenericOp, identity: Operand, args: &[Operand]) -> Operand {
    match args {
        [] => identity,
        [operand] => {
            builder.emit_generic(if op == GenericOp::Add { GenericOp::Multiply } else { op }, ONE, *operand)
        }
        [first, rest @ ..] => rest.iter().fold(*first, |left, &right| builder.emit_generic(op, left, right)),
    }
}

/// Negation multiplies by -1, since subtracting from zero would lose the sign of `-0.0`.
fn lower_subtract(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    if let [operand] = args {
        builder.emit_generic(GenericOp::Multiply, Immediate(encode_fixnum(-1)), *operand)
    } else {
        fold_operands(builder, GenericOp::Subtract, ZERO, args)
    }
}

fn lower_comparison(builder: &mut TaggedBuilder, condition: Condition, args: &[Operand]) -> Test {
    Test::is_true(builder.emit_generic(GenericOp::Compare(condition), args[0], args[1]))
}

fn lower_unchecked(builder: &mut TaggedBuilder, op: BinaryOp, args: &[Operand]) -> Operand {
    builder.emit_binary(ValueType::Fixnum, op, args[0], args[1])
}

fn lower_checked(builder: &mut TaggedBuilder, op: BinaryOp, left: Operand, right: Operand) -> Operand {
    let primitive_name = builder.literals.intern_symbol(builder.primitive_name);
    builder.emit_check(Test(NoOverflow(op), [left, right]), TrapCode::FixnumOverflow, &[primitive_name]);
    lower_unchecked(builder, op, &[left, right])
}

/// Checks the result, since the minimum fixnum divided by -1 overflows.
fn lower_checked_quotient(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let quotient = builder.emit_generic(GenericOp::Quotient, args[0], args[1]);
    let primitive_name = builder.literals.intern_symbol(builder.primitive_name);
    builder.emit_check(Test::has_tag(quotient, tagged::FIXNUM), TrapCode::FixnumOverflow, &[primitive_name]);
    quotient
}

fn get_shift_count(count: Operand) -> i64 {
    count.as_constant().expect("the library shifts only by constants") >> tagged::TAG_BITS
}

fn lower_shift_right(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let shifted =
        builder.emit_binary(ValueType::Int, BinaryOp::ShiftRight, args[0], Int(get_shift_count(args[1])));
    lower_unchecked(builder, BinaryOp::And, &[shifted, Int(!tagged::TAG_MASK)])
}

fn test_bignum(builder: &mut TaggedBuilder, args: &[Operand], [if_true, if_false]: [BlockId; 2]) -> Test {
    let header = builder.emit_object_guard(args[0], if_false);
    builder.emit_guard(Test(LacksLowByte, [header, Int(ObjectType::PositiveBignum as i64)]), if_true);
    Test::has_low_byte(header, ObjectType::NegativeBignum as i64)
}

pub fn lower_flonum_operation(builder: &mut TaggedBuilder, op: Op, args: &[Operand]) -> Operand {
    let operands: Vec<Operand> = args.iter().map(|&flonum| builder.unbox_float(flonum)).collect();
    let result = builder.emit_value(ValueType::Float, op, &operands);
    builder.allocate_object(ObjectType::Flonum, &[result])
}

fn lower_fixnum_to_flonum(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let integer = builder.untag_fixnum(args[0]);
    let float = builder.emit_value(ValueType::Float, Op::Float(FloatOp::FromInt), &[integer]);
    builder.allocate_object(ObjectType::Flonum, &[float])
}

fn lower_flonum_to_fixnum(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let float = builder.unbox_float(args[0]);
    let integer = builder.emit_value(ValueType::Int, Op::Float(FloatOp::ToInt), &[float]);
    builder.tag_fixnum(integer)
}
