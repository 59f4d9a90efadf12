//! Primitives on pairs, vectors, strings, characters and records.

use super::primitive::Lowering::{Branch, Test as Predicate, Value};
use super::primitive::{Primitive, define_fixed, define_variadic};
use super::tagged_builder::OperandType::*;
use super::tagged_builder::{TaggedBuilder, Test, UNSPECIFIED};
use crate::compiler::ir::Operand::{self, Immediate, Int};
use crate::compiler::ir::scheme::tagged::{self, ObjectType, encode_fixnum};
use crate::compiler::ir::{AliasClass, BinaryOp, BlockId, Callee, Condition, MemoryAccess, Op, ValueType};

const fn define_selector(name: &'static str) -> Primitive {
    define_fixed(name, &[Any], Value(lower_selector))
}

#[rustfmt::skip]
pub static TABLE: &[Primitive] = &[
    define_fixed("not", &[Any], Predicate(|_, args| Test::is_word(args[0], tagged::FALSE))),
    define_fixed("eq?", &[Any, Any], Predicate(|_, args| Test(Condition::Equal, [args[0], args[1]]))),
    define_fixed("eqv?", &[Any, Any], Branch(test_eqv)),
    define_fixed("null?", &[Any], Predicate(|_, args| Test::is_word(args[0], tagged::NULL))),
    define_fixed("pair?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::PAIR))),
    define_fixed("symbol?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::SYMBOL))),
    define_fixed("vector?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::VECTOR))),
    define_fixed("procedure?", &[Any], Predicate(|_, args| Test::has_tag(args[0], tagged::PROCEDURE))),
    define_fixed("char?", &[Any], Predicate(|_, args| Test::has_low_byte(args[0], tagged::CHARACTER))),
    define_fixed("string?", &[Any], Branch(|builder, args, targets| {
        test_object_type(builder, args[0], ObjectType::String, targets)
    })),
    define_fixed("bytevector?", &[Any], Branch(|builder, args, targets| {
        test_object_type(builder, args[0], ObjectType::Bytevector, targets)
    })),
    define_fixed("boolean?", &[Any], Predicate(test_boolean)),
    define_fixed("eof-object?", &[Any], Predicate(|_, args| Test::is_word(args[0], tagged::END_OF_FILE))),
    define_fixed("eof-object", &[], Value(|_, _| Immediate(tagged::END_OF_FILE))),

    define_fixed("cons", &[Any, Any], Value(|builder, args| builder.allocate_pair(args[0], args[1]))),
    define_variadic("list", 0, Value(|builder, args| {
        args.iter().rfold(Immediate(tagged::NULL), |rest, &item| builder.allocate_pair(item, rest))
    })),
    define_fixed("set-car!", &[Pair, Any], Value(|builder, args| {
        builder.emit_store(AliasClass::Car.access_element(0), args)
    })),
    define_fixed("set-cdr!", &[Pair, Any], Value(|builder, args| {
        builder.emit_store(AliasClass::Cdr.access_element(0), args)
    })),
    define_fixed("%car", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Car.access_element(0), args[0])
    })),
    define_fixed("%cdr", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Cdr.access_element(0), args[0])
    })),
    define_selector("car"), define_selector("cdr"),
    define_selector("caar"), define_selector("cadr"), define_selector("cdar"), define_selector("cddr"),
    define_selector("caaar"), define_selector("caadr"), define_selector("cadar"), define_selector("caddr"),
    define_selector("cdaar"), define_selector("cdadr"), define_selector("cddar"), define_selector("cdddr"),
    define_selector("caaaar"), define_selector("caaadr"),
    define_selector("caadar"), define_selector("caaddr"),
    define_selector("cadaar"), define_selector("cadadr"),
    define_selector("caddar"), define_selector("cadddr"),
    define_selector("cdaaar"), define_selector("cdaadr"),
    define_selector("cdadar"), define_selector("cdaddr"),
    define_selector("cddaar"), define_selector("cddadr"),
    define_selector("cdddar"), define_selector("cddddr"),

    define_variadic("vector", 0, Value(|builder, args| builder.allocate_object(ObjectType::Vector, args))),
    define_fixed("vector-length", &[Vector], Value(|builder, args| {
        builder.load_length(args[0], tagged::VECTOR)
    })),
    define_fixed("vector-ref", &[Vector, Index], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::VECTOR, lower_vector_ref)
    })),
    define_fixed("vector-set!", &[Vector, Index, Any], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::VECTOR, lower_vector_set)
    })),
    define_fixed("%vector-ref", &[Any, Any], Value(lower_vector_ref)),
    define_fixed("%vector-set!", &[Any, Any, Any], Value(lower_vector_set)),

    define_fixed("string-length", &[String], Value(|builder, args| {
        builder.load_length(args[0], tagged::OBJECT)
    })),
    define_fixed("string-ref", &[String, Index], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::OBJECT, lower_string_ref)
    })),
    define_fixed("string-set!", &[String, Index, Character], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::OBJECT, lower_string_set)
    })),
    define_fixed("%string-ref", &[Any, Any], Value(lower_string_ref)),
    define_fixed("%string-set!", &[Any, Any, Any], Value(lower_string_set)),

    define_fixed("bytevector-length", &[Bytevector], Value(|builder, args| {
        builder.load_length(args[0], tagged::OBJECT)
    })),
    define_fixed("bytevector-u8-ref", &[Bytevector, Index], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::OBJECT, lower_byte_ref)
    })),
    define_fixed("bytevector-u8-set!", &[Bytevector, Index, Any], Value(|builder, args| {
        lower_with_bounds_check(builder, args, tagged::OBJECT, lower_byte_set)
    })),

    define_fixed("char->integer", &[Character], Value(lower_char_to_integer)),
    define_fixed("char->fixnum", &[Character], Value(lower_char_to_integer)),
    define_fixed("$char->fixnum", &[Character], Value(lower_char_to_integer)),
    define_fixed("integer->char", &[Any], Value(lower_integer_to_char)),
    define_fixed("fixnum->char", &[Any], Value(lower_integer_to_char)),
    define_fixed("$fixnum->char", &[Any], Value(lower_integer_to_char)),
    define_fixed("%fixnum->char", &[Any], Value(|builder, args| {
        tag_character(builder, args[0], tagged::TAG_BITS)
    })),
    define_fixed("char=", &[Character, Character], Predicate(|_, args| {
        Test(Condition::Equal, [args[0], args[1]])
    })),
    define_fixed("char=?", &[Character, Character], Predicate(|_, args| {
        Test(Condition::Equal, [args[0], args[1]])
    })),
    define_fixed("char<?", &[Character, Character], Predicate(|_, args| {
        Test(Condition::Less, [args[0], args[1]])
    })),
    define_fixed("char>?", &[Character, Character], Predicate(|_, args| {
        Test(Condition::Greater, [args[0], args[1]])
    })),
    define_fixed("char<=?", &[Character, Character], Predicate(|_, args| {
        Test(Condition::LessOrEqual, [args[0], args[1]])
    })),
    define_fixed("char>=?", &[Character, Character], Predicate(|_, args| {
        Test(Condition::GreaterOrEqual, [args[0], args[1]])
    })),

    define_variadic("%record", 1, Value(|builder, args| builder.allocate_object(ObjectType::Record, args))),
    define_fixed("%record?", &[Any], Branch(|builder, args, targets| {
        test_object_type(builder, args[0], ObjectType::Record, targets)
    })),
    define_fixed("%record-of?", &[Any, Any], Branch(test_record_type)),
    define_fixed("%record-type", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Field.access_element(0), args[0])
    })),
    define_fixed("%record-length", &[Any], Value(lower_record_length)),
    define_fixed("%record-ref", &[Any, Any], Value(|builder, args| {
        load_word(builder, AliasClass::Field, 1, args)
    })),
    define_fixed("%record-set!", &[Any, Any, Any], Value(|builder, args| {
        store_word(builder, AliasClass::Field, 1, args)
    })),

    define_fixed("%box", &[Any], Value(|builder, args| builder.allocate_object(ObjectType::Box, args))),
    define_fixed("%unbox", &[Any], Value(|builder, args| {
        builder.emit_load(AliasClass::Field.access_element(0), args[0])
    })),
    define_fixed("%set-box!", &[Any, Any], Value(|builder, args| {
        builder.emit_store(AliasClass::Field.access_element(0), args)
    })),
];

pub fn test_object_type(
    builder: &mut TaggedBuilder,
    value: Operand,
    kind: ObjectType,
    [_, if_false]: [BlockId; 2],
) -> Test {
    Test::has_low_byte(builder.emit_object_guard(value, if_false), kind as i64)
}

/// `#t` and `#f` differ in one bit, so one masked comparison tests for both.
fn test_boolean(builder: &mut TaggedBuilder, args: &[Operand]) -> Test {
    Test::is_word(
        builder.emit_binary(ValueType::Int, BinaryOp::And, args[0], Int(!(tagged::TRUE ^ tagged::FALSE))),
        tagged::FALSE,
    )
}

/// Only heap-allocated numbers can be `eqv?` without being the same word.
fn test_eqv(builder: &mut TaggedBuilder, args: &[Operand], [if_true, if_false]: [BlockId; 2]) -> Test {
    let is_unique = |operand: &Operand| match *operand {
        Operand::Literal(id) => builder.literals.entries[id].get_tag() == tagged::SYMBOL,
        other => other.as_constant().is_some(),
    };
    if args.iter().any(is_unique) {
        return Test(Condition::Equal, [args[0], args[1]]);
    }
    builder.emit_guard(Test(Condition::NotEqual, [args[0], args[1]]), if_true);
    // `FLONUM` and `OBJECT` are the only tags that have both of these bits set.
    let low_bits =
        builder.emit_binary(ValueType::Int, BinaryOp::And, args[0], Int(tagged::FLONUM & tagged::OBJECT));
    builder.emit_guard(Test(Condition::Equal, [low_bits, Int(tagged::FLONUM & tagged::OBJECT)]), if_false);
    builder.ir.mark_cold();
    Test::is_not_word(builder.emit_value(ValueType::Tagged, Op::Call(Callee::Eqv), args), tagged::FALSE)
}

/// Lowers `c[ad]+r`. The letters between `c` and `r` select the fields, from right to left.
fn lower_selector(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let path = builder.primitive_name[1..builder.primitive_name.len() - 1].bytes().rev();
    path.fold(args[0], |pair, letter| {
        builder.check_type(Pair, pair);
        builder
            .emit_load(if letter == b'a' { AliasClass::Car } else { AliasClass::Cdr }.access_element(0), pair)
    })
}

fn lower_with_bounds_check(
    builder: &mut TaggedBuilder,
    args: &[Operand],
    tag: i64,
    lower_access: fn(&mut TaggedBuilder, &[Operand]) -> Operand,
) -> Operand {
    builder.check_index(args[0], tag, args[1]);
    lower_access(builder, args)
}

/// A fixnum index is already the byte offset of its word. A small constant one is folded into the
/// displacement.
fn compute_word_access(
    alias_class: AliasClass,
    first: usize,
    args: &[Operand],
) -> (MemoryAccess, Vec<Operand>) {
    match args[1] {
        Immediate(index @ 0..0x10000) if index % 8 == 0 => {
            (alias_class.access_element(first + index as usize / 8), [&args[..1], &args[2..]].concat())
        }
        _ => (MemoryAccess { scale: 1, ..alias_class.access_element(first) }, args.to_vec()),
    }
}

fn load_word(
    builder: &mut TaggedBuilder,
    alias_class: AliasClass,
    first: usize,
    args: &[Operand],
) -> Operand {
    let (access, operands) = compute_word_access(alias_class, first, args);
    builder.emit_value(ValueType::Tagged, Op::Load(access), &operands)
}

fn store_word(
    builder: &mut TaggedBuilder,
    alias_class: AliasClass,
    first: usize,
    args: &[Operand],
) -> Operand {
    let (access, operands) = compute_word_access(alias_class, first, args);
    builder.emit_store(access, &operands)
}

fn lower_vector_ref(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    load_word(builder, AliasClass::Vector, 0, args)
}

fn lower_vector_set(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    store_word(builder, AliasClass::Vector, 0, args)
}

fn load_raw_element(builder: &mut TaggedBuilder, alias_class: AliasClass, args: &[Operand]) -> Operand {
    let index = builder.untag_fixnum(args[1]);
    builder.emit_value(
        ValueType::Int,
        Op::Load(alias_class.access_indexed(alias_class.get_element_size())),
        &[args[0], index],
    )
}

/// Stores the third operand shifted right by `bits`, which removes its tag.
fn store_raw_element(
    builder: &mut TaggedBuilder,
    alias_class: AliasClass,
    args: &[Operand],
    bits: i64,
) -> Operand {
    let index = builder.untag_fixnum(args[1]);
    let raw = builder.emit_binary(ValueType::Int, BinaryOp::ShiftRightUnsigned, args[2], Int(bits));
    builder.ir.emit_instruction(
        Op::Store(alias_class.access_indexed(alias_class.get_element_size())),
        &[args[0], index, raw],
        None,
        builder.span,
    );
    UNSPECIFIED
}

fn lower_string_ref(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let code = load_raw_element(builder, AliasClass::String, args);
    tag_character(builder, code, 0)
}

fn lower_string_set(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    store_raw_element(builder, AliasClass::String, args, tagged::TYPE_BITS)
}

fn lower_byte_ref(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let byte = load_raw_element(builder, AliasClass::Bytevector, args);
    builder.tag_fixnum(byte)
}

fn lower_byte_set(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    builder.check_value(Test(Condition::NoCommonBits, [args[2], Int(!encode_fixnum(255))]), args[2], "byte");
    store_raw_element(builder, AliasClass::Bytevector, args, tagged::TAG_BITS)
}

fn lower_char_to_integer(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let code =
        builder.emit_binary(ValueType::Int, BinaryOp::ShiftRightUnsigned, args[0], Int(tagged::TYPE_BITS));
    builder.tag_fixnum(code)
}

/// Tags `code`, a code point that is already shifted left by `shift` bits.
fn tag_character(builder: &mut TaggedBuilder, code: Operand, shift: i64) -> Operand {
    let high = builder.emit_binary(ValueType::Int, BinaryOp::ShiftLeft, code, Int(tagged::TYPE_BITS - shift));
    builder.emit_binary(ValueType::Character, BinaryOp::Add, high, Int(tagged::CHARACTER))
}

/// A Unicode scalar value is at most 0x10ffff, and is not one of the 0x800 surrogates from 0xd800.
fn lower_integer_to_char(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    builder.check_value(Test::has_tag(args[0], tagged::FIXNUM), args[0], "character-code");
    builder.check_value(
        Test(Condition::Below, [args[0], Immediate(encode_fixnum(0x11_0000))]),
        args[0],
        "character-code",
    );
    let surrogate_offset =
        builder.emit_binary(ValueType::Int, BinaryOp::Subtract, args[0], Immediate(encode_fixnum(0xd800)));
    builder.check_value(
        Test(Condition::AboveOrEqual, [surrogate_offset, Immediate(encode_fixnum(0x800))]),
        args[0],
        "character-code",
    );
    tag_character(builder, args[0], tagged::TAG_BITS)
}

fn test_record_type(builder: &mut TaggedBuilder, args: &[Operand], targets: [BlockId; 2]) -> Test {
    let is_record = test_object_type(builder, args[0], ObjectType::Record, targets);
    builder.emit_guard(is_record, targets[1]);
    Test(Condition::Equal, [builder.emit_load(AliasClass::Field.access_element(0), args[0]), args[1]])
}

fn lower_record_length(builder: &mut TaggedBuilder, args: &[Operand]) -> Operand {
    let field_count = builder.load_length(args[0], tagged::OBJECT);
    builder.emit_binary(ValueType::Fixnum, BinaryOp::Subtract, field_count, Immediate(encode_fixnum(1)))
}
