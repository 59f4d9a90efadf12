//! An IR builder for tagged words: type tests, checks, loads, stores and allocation.

use super::literal_pool::LiteralPool;
use crate::compiler::ir::Operand::{Immediate, Int};
use crate::compiler::ir::scheme::tagged::{self, ObjectType};
use crate::compiler::ir::*;
use crate::compiler::source::Span;

pub struct TaggedBuilder<'a> {
    pub ir: FunctionBuilder,
    pub literals: &'a mut LiteralPool,
    /// The span of the current expression.
    pub span: Span,
    /// The primitive that run-time errors name.
    pub primitive_name: &'static str,
}

/// A predicate that is a single comparison.
#[derive(Clone, Copy)]
pub struct Test(pub Condition, pub [Operand; 2]);

/// The type that a primitive requires of an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum OperandType {
    Any,
    Fixnum,
    Pair,
    Character,
    Vector,
    String,
    Bytevector,
    /// A fixnum that the primitive also bounds-checks.
    Index,
}

pub const UNSPECIFIED: Operand = Immediate(tagged::UNSPECIFIED);

/// One heap check covers a bounded number of bytes, which limits the size of a closure.
const MAX_CLOSURE_FIELDS: usize = 256;

impl TaggedBuilder<'_> {
    pub fn emit_value(&mut self, kind: ValueType, op: Op, operands: &[Operand]) -> Operand {
        let result = self.ir.add_typed_variable(kind, None);
        self.ir.emit_instruction(op, operands, Some(result), self.span);
        result.into()
    }

    pub fn emit_binary(&mut self, kind: ValueType, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.emit_value(kind, Op::Binary(op), &[left, right])
    }

    pub fn untag_fixnum(&mut self, fixnum: Operand) -> Operand {
        self.emit_binary(ValueType::Int, BinaryOp::ShiftRight, fixnum, Int(tagged::TAG_BITS))
    }

    pub fn tag_fixnum(&mut self, integer: Operand) -> Operand {
        self.emit_binary(ValueType::Fixnum, BinaryOp::ShiftLeft, integer, Int(tagged::TAG_BITS))
    }

    pub fn emit_load(&mut self, access: MemoryAccess, object: Operand) -> Operand {
        self.emit_value(ValueType::Tagged, Op::Load(access), &[object])
    }

    /// `operands` are the object, an index if `access` is indexed, and the value. Storing a variable also
    /// emits a write barrier, since it may create a pointer from the old generation to the young one.
    pub fn emit_store(&mut self, access: MemoryAccess, operands: &[Operand]) -> Operand {
        self.ir.emit_instruction(Op::Store(access), operands, None, self.span);
        if operands.last().is_some_and(|value| value.as_var().is_some()) {
            self.ir.emit_instruction(Op::WriteBarrier(access), operands, None, self.span);
        }
        UNSPECIFIED
    }

    pub fn allocate_pair(&mut self, car: Operand, cdr: Operand) -> Operand {
        self.emit_value(ValueType::Tagged, Op::Allocate(None), &[car, cdr])
    }

    pub fn allocate_object(&mut self, kind: ObjectType, fields: &[Operand]) -> Operand {
        let words: Vec<Operand> =
            [Int(kind.encode_header(fields.len()))].into_iter().chain(fields.iter().copied()).collect();
        self.emit_value(ValueType::Tagged, Op::Allocate(Some(kind)), &words)
    }

    /// Allocates a closure. With more than `MAX_CLOSURE_FIELDS` values it is a tree whose leaves hold them.
    pub fn allocate_closure(&mut self, code: Operand, mut values: Vec<Operand>) -> Operand {
        let mut allocate_node =
            |values: &[Operand]| self.allocate_object(ObjectType::Procedure, &[&[code], values].concat());
        while values.len() > MAX_CLOSURE_FIELDS {
            values = values.chunks(MAX_CLOSURE_FIELDS).map(&mut allocate_node).collect();
        }
        allocate_node(&values)
    }

    /// Returns the object and the field that hold free variable `index` of a closure with `count` of them.
    pub fn locate_free_variable(
        &mut self,
        mut object: Operand,
        index: usize,
        count: usize,
    ) -> (Operand, MemoryAccess) {
        let access_field = |level| {
            AliasClass::Closure.access_element(1 + index / MAX_CLOSURE_FIELDS.pow(level) % MAX_CLOSURE_FIELDS)
        };
        let levels_above_leaves = (count - 1).max(1).ilog(MAX_CLOSURE_FIELDS);
        for level in (1..=levels_above_leaves).rev() {
            object = self.emit_load(access_field(level), object);
        }
        (object, access_field(0))
    }

    pub fn load_header(&mut self, object: Operand, tag: i64) -> Operand {
        self.emit_value(ValueType::Int, Op::Load(MemoryAccess::from_header_tag(tag)), &[object])
    }

    pub fn load_length(&mut self, object: Operand, tag: i64) -> Operand {
        let header = self.load_header(object, tag);
        self.emit_binary(ValueType::Fixnum, BinaryOp::ShiftRightUnsigned, header, Int(tagged::TYPE_BITS))
    }

    pub fn unbox_float(&mut self, flonum: Operand) -> Operand {
        self.emit_value(ValueType::Float, Op::Load(AliasClass::Flonum.access_element(0)), &[flonum])
    }

    pub fn emit_generic(&mut self, op: GenericOp, left: Operand, right: Operand) -> Operand {
        let primitive_name = self.literals.intern_symbol(self.primitive_name);
        let kind = if let GenericOp::Compare(_) = op { ValueType::Int } else { ValueType::Tagged };
        self.emit_value(kind, Op::Generic(op), &[left, right, primitive_name])
    }

    pub fn emit_check(
        &mut self,
        Test(condition, test_operands): Test,
        trap_code: TrapCode,
        details: &[Operand],
    ) {
        self.ir.emit_instruction(
            Op::Check(condition, trap_code),
            &[&test_operands[..], details].concat(),
            None,
            self.span,
        );
    }

    /// Traps unless `test` holds, with a message that names the primitive, `value` and the `expected` type.
    pub fn check_value(&mut self, test: Test, value: Operand, expected: &str) {
        let details =
            [self.literals.intern_symbol(self.primitive_name), value, self.literals.intern_symbol(expected)];
        self.emit_check(test, TrapCode::WrongType, &details);
    }

    pub fn check_type(&mut self, operand_type: OperandType, value: Operand) {
        let (tag, kind, expected) = match operand_type {
            OperandType::Any => return,
            OperandType::Character => {
                return self.check_value(Test::has_low_byte(value, tagged::CHARACTER), value, "character");
            }
            OperandType::Fixnum => (tagged::FIXNUM, None, "fixnum"),
            OperandType::Index => (tagged::FIXNUM, None, "index"),
            OperandType::Pair => (tagged::PAIR, None, "pair"),
            OperandType::Vector => (tagged::VECTOR, None, "vector"),
            OperandType::String => (tagged::OBJECT, Some(ObjectType::String), "string"),
            OperandType::Bytevector => (tagged::OBJECT, Some(ObjectType::Bytevector), "bytevector"),
        };
        if value.as_constant().is_none_or(|word| word & tagged::TAG_MASK != tag) {
            self.check_value(Test::has_tag(value, tag), value, expected);
        }
        if let Some(kind) = kind {
            let header = self.load_header(value, tag);
            self.check_value(Test::has_low_byte(header, kind as i64), value, expected);
        }
    }

    pub fn check_index(&mut self, object: Operand, tag: i64, index: Operand) {
        let length = self.load_length(object, tag);
        let primitive_name = self.literals.intern_symbol(self.primitive_name);
        self.emit_check(
            Test(Condition::Below, [index, length]),
            TrapCode::OutOfRange,
            &[primitive_name, object, index],
        );
    }

    pub fn emit_branch(&mut self, Test(condition, test_operands): Test, targets: [BlockId; 2]) {
        self.ir.emit_terminator(TerminatorKind::Branch(condition, targets), &test_operands, self.span);
    }

    /// Continues in a new block if `test` holds, and branches to `otherwise` if not.
    pub fn emit_guard(&mut self, test: Test, otherwise: BlockId) {
        let next = self.ir.create_block(self.span);
        self.emit_branch(test, [next, otherwise]);
        self.ir.switch_to_block(next);
    }

    /// Branches to `otherwise` unless `value` has the tag `OBJECT`, and returns its header.
    pub fn emit_object_guard(&mut self, value: Operand, otherwise: BlockId) -> Operand {
        self.emit_guard(Test::has_tag(value, tagged::OBJECT), otherwise);
        self.load_header(value, tagged::OBJECT)
    }

    /// Terminates the block with `exit`. Subsequent instructions are unreachable, and the builder drops them.
    pub fn terminate_block(&mut self, exit: TerminatorKind, operands: &[Operand]) -> Operand {
        self.ir.emit_terminator(exit, operands, self.span);
        let unreachable = self.ir.create_block(self.span);
        self.ir.switch_to_block(unreachable);
        UNSPECIFIED
    }
}

impl Test {
    pub fn has_tag(value: Operand, tag: i64) -> Test {
        Test(Condition::HasTag, [value, Int(tag)])
    }

    pub fn has_low_byte(value: Operand, byte: i64) -> Test {
        Test(Condition::HasLowByte, [value, Int(byte)])
    }

    pub fn is_word(value: Operand, word: i64) -> Test {
        Test(Condition::Equal, [value, Immediate(word)])
    }

    pub fn is_not_word(value: Operand, word: i64) -> Test {
        Test(Condition::NotEqual, [value, Immediate(word)])
    }

    /// Tests an untagged Bool, not a Scheme value.
    pub fn is_true(boolean: Operand) -> Test {
        Test(Condition::NotEqual, [boolean, Operand::Bool(false)])
    }
}
