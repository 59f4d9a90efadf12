//! The table of operations: each one's name, operand types and result type.
//!
//! The printers take names from it, the parser looks names up in it, and the verifier checks instructions against it.
//! An operation with an immediate field, such as a load's alias class or a call's callee, has no row:
//! [`Op::compute_signature`] derives its signature from that field.

use super::scheme::tagged::ObjectType;
use super::*;
use OperandType::{Byte, Float, ShiftCount, Tag, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandType {
    /// Any 64-bit value that a general-purpose register holds: an integer, a Bool, an address or a tagged value.
    Word,
    /// An unboxed double.
    Float,
    /// A constant from 0 to 63.
    ShiftCount,
    /// A constant from 0 to 7.
    Tag,
    /// A constant from 0 to 255.
    Byte,
    /// A float if the result is a float, and otherwise a word.
    SameAsResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultKind {
    Void,
    /// An untagged integer or a Bool.
    Int,
    /// The result of integer arithmetic, which is a fixnum if its operands are.
    Arithmetic,
    /// A word of any type: the value that was stored, selected or returned.
    Word,
    /// A pointer that the garbage collector must trace.
    Tagged,
    Float,
    SameAsOperand,
}

/// One row of the table.
pub struct Operator {
    pub op: Op,
    /// The operator's name in the course notation.
    pub name: &'static str,
    pub operands: &'static [OperandType],
    pub result: ResultKind,
    /// The only calling convention whose functions may contain the operation, or `None` if it is unrestricted.
    pub convention: Option<CallingConvention>,
}

const ANY: Option<CallingConvention> = None;
const C: Option<CallingConvention> = Some(CallingConvention::C);
const SCHEME: Option<CallingConvention> = Some(CallingConvention::Scheme);

/// Expands the rows both to a list, for the parser, and to a `match`, so that a lookup by `Op` takes constant time.
macro_rules! define_operators {
    ($($variant:ident $field:tt $name:literal $operands:tt -> $result:ident, $convention:ident;)*) => {
        pub const OPERATORS: &[&Operator] = &[$(Op::$variant $field.find_operator().unwrap()),*];

        impl Op {
            pub const fn find_operator(self) -> Option<&'static Operator> {
                match self {
                    $(Op::$variant $field => Some(&Operator {
                        op: Op::$variant $field,
                        name: $name,
                        operands: &$operands,
                        result: ResultKind::$result,
                        convention: $convention,
                    }),)*
                    _ => None,
                }
            }
        }
    };
}

define_operators! {
    Unary(UnaryOp::Negate)                             "unary_-"          [Word]             -> Arithmetic, ANY;
    Unary(UnaryOp::Not)                                "unary_not"        [Word]             -> Int,        ANY;

    Binary(BinaryOp::Add)                              "+"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::Subtract)                         "-"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::Multiply)                         "*"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::Divide)                           "/"                [Word, Word]       -> Int,        ANY;
    Binary(BinaryOp::Remainder)                        "%"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::DivideUnsigned)                   "/u"               [Word, Word]       -> Int,        ANY;
    Binary(BinaryOp::RemainderUnsigned)                "%u"               [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::MultiplyHigh)                     "*high"            [Word, Word]       -> Int,        ANY;
    Binary(BinaryOp::MultiplyHighUnsigned)             "*highu"           [Word, Word]       -> Int,        ANY;
    Binary(BinaryOp::And)                              "&"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::Or)                               "|"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::Xor)                              "^"                [Word, Word]       -> Arithmetic, ANY;
    Binary(BinaryOp::ShiftLeft)                        "<<"               [Word, ShiftCount] -> Int,        ANY;
    Binary(BinaryOp::ShiftRight)                       ">>"               [Word, ShiftCount] -> Int,        ANY;
    Binary(BinaryOp::ShiftRightUnsigned)               ">>u"              [Word, ShiftCount] -> Int,        ANY;

    Compare(Condition::Equal)                          "=="               [Word, Word]       -> Int,        ANY;
    Compare(Condition::NotEqual)                       "!="               [Word, Word]       -> Int,        ANY;
    Compare(Condition::Less)                           "<"                [Word, Word]       -> Int,        ANY;
    Compare(Condition::LessOrEqual)                    "<="               [Word, Word]       -> Int,        ANY;
    Compare(Condition::Greater)                        ">"                [Word, Word]       -> Int,        ANY;
    Compare(Condition::GreaterOrEqual)                 ">="               [Word, Word]       -> Int,        ANY;
    Compare(Condition::Below)                          "<u"               [Word, Word]       -> Int,        ANY;
    Compare(Condition::BelowOrEqual)                   "<=u"              [Word, Word]       -> Int,        ANY;
    Compare(Condition::Above)                          ">u"               [Word, Word]       -> Int,        ANY;
    Compare(Condition::AboveOrEqual)                   ">=u"              [Word, Word]       -> Int,        ANY;
    Compare(Condition::NoCommonBits)                   "!&"               [Word, Word]       -> Int,        ANY;
    Compare(Condition::CommonBits)                     "!!&"              [Word, Word]       -> Int,        ANY;
    Compare(Condition::HasTag)                         "tag"              [Word, Tag]        -> Int,        SCHEME;
    Compare(Condition::LacksTag)                       "!tag"             [Word, Tag]        -> Int,        SCHEME;
    Compare(Condition::HasLowByte)                     "type"             [Word, Byte]       -> Int,        SCHEME;
    Compare(Condition::LacksLowByte)                   "!type"            [Word, Byte]       -> Int,        SCHEME;
    Compare(Condition::NoOverflow(BinaryOp::Add))      "fits+"            [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::NoOverflow(BinaryOp::Subtract)) "fits-"            [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::NoOverflow(BinaryOp::Multiply)) "fits*"            [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::Overflow(BinaryOp::Add))        "!fits+"           [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::Overflow(BinaryOp::Subtract))   "!fits-"           [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::Overflow(BinaryOp::Multiply))   "!fits*"           [Word, Word]       -> Int,        SCHEME;
    Compare(Condition::FloatEqual)                     "==."              [Float, Float]     -> Int,        SCHEME;
    Compare(Condition::FloatLess)                      "<."               [Float, Float]     -> Int,        SCHEME;
    Compare(Condition::FloatLessOrEqual)               "<=."              [Float, Float]     -> Int,        SCHEME;
    Compare(Condition::FloatNotEqual)                  "!=."              [Float, Float]     -> Int,        SCHEME;
    Compare(Condition::FloatNotLess)                   "!<."              [Float, Float]     -> Int,        SCHEME;
    Compare(Condition::FloatNotLessOrEqual)            "!<=."             [Float, Float]     -> Int,        SCHEME;

    Float(FloatOp::Add)                                "+."               [Float, Float]     -> Float,      SCHEME;
    Float(FloatOp::Subtract)                           "-."               [Float, Float]     -> Float,      SCHEME;
    Float(FloatOp::Multiply)                           "*."               [Float, Float]     -> Float,      SCHEME;
    Float(FloatOp::Divide)                             "/."               [Float, Float]     -> Float,      SCHEME;
    Float(FloatOp::SquareRoot)                         "sqrt"             [Float]            -> Float,      SCHEME;
    Float(FloatOp::FromInt)                            "to_float"         [Word]             -> Float,      SCHEME;
    Float(FloatOp::ToInt)                              "to_int"           [Float]            -> Int,        SCHEME;

    // The third operand is the symbol that a type error names. It is not printed.
    Generic(GenericOp::Add)                                "+"            [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Subtract)                           "-"            [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Multiply)                           "*"            [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Divide)                             "/"            [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Quotient)                           "quotient"     [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Remainder)                          "remainder"    [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Modulo)                             "modulo"       [Word, Word, Word] -> Tagged,     SCHEME;
    Generic(GenericOp::Compare(Condition::Equal))          "=="           [Word, Word, Word] -> Int,        SCHEME;
    Generic(GenericOp::Compare(Condition::Less))           "<"            [Word, Word, Word] -> Int,        SCHEME;
    Generic(GenericOp::Compare(Condition::LessOrEqual))    "<="           [Word, Word, Word] -> Int,        SCHEME;
    Generic(GenericOp::Compare(Condition::Greater))        ">"            [Word, Word, Word] -> Int,        SCHEME;
    Generic(GenericOp::Compare(Condition::GreaterOrEqual)) ">="           [Word, Word, Word] -> Int,        SCHEME;

    Call(Callee::Runtime(RuntimeFunction::PrintInt))    "print_int"        [Word]             -> Void,      C;
    Call(Callee::Runtime(RuntimeFunction::PrintBool))   "print_bool"       [Word]             -> Void,      C;
    Call(Callee::Runtime(RuntimeFunction::PrintChar))   "print_char"       [Word]             -> Void,      C;
    Call(Callee::Runtime(RuntimeFunction::ReadInt))     "read_int"         []                 -> Int,       C;
    Call(Callee::Runtime(RuntimeFunction::ArrayCreate)) "int_array_create" [Word]             -> Int,       C;
    Call(Callee::Runtime(RuntimeFunction::ArrayGet))    "int_array_get"    [Word, Word]       -> Int,       C;
    Call(Callee::Runtime(RuntimeFunction::ArraySet))    "int_array_set"    [Word, Word, Word] -> Void,      C;
    Call(Callee::Runtime(RuntimeFunction::ArrayLength)) "int_array_length" [Word]             -> Int,       C;
    Call(Callee::Runtime(RuntimeFunction::ArrayDelete)) "int_array_delete" [Word]             -> Void,      C;
    Call(Callee::Eqv)                                   "eqv?"             [Word, Word]       -> Word,      SCHEME;
}

/// The operator called `name`. Generic arithmetic reuses the names of integer arithmetic, so it is not searched.
pub fn find_operator_by_name(name: &str) -> Option<&'static Operator> {
    OPERATORS.iter().copied().find(|operator| operator.name == name && !matches!(operator.op, Op::Generic(_)))
}

/// What an instruction or a terminator requires of its operands, its result and its function.
pub struct OpSignature {
    pub operands: SmallVec<OperandType, 8>,
    /// The type of any further operands, if the operation is variadic.
    pub rest: Option<OperandType>,
    pub result: ResultKind,
    pub convention: Option<CallingConvention>,
}

impl OpSignature {
    fn new(
        operands: &[OperandType],
        result: ResultKind,
        convention: Option<CallingConvention>,
    ) -> OpSignature {
        OpSignature { operands: operands.into(), rest: None, result, convention }
    }

    fn with_words(mut self, count: usize) -> OpSignature {
        self.operands.extend(std::iter::repeat_n(Word, count));
        self
    }

    fn with_rest(self, rest: OperandType) -> OpSignature {
        OpSignature { rest: Some(rest), ..self }
    }

    fn with_result(self, result: ResultKind) -> OpSignature {
        OpSignature { result, ..self }
    }

    /// Appends the operands that the handler of `trap` puts in its message.
    fn with_trap(self, trap: TrapCode) -> OpSignature {
        let convention = self.convention.or(Some(trap.get_convention()));
        OpSignature { convention, ..self }.with_words(trap.get_operand_count())
    }
}

impl Op {
    /// The name of an operation that has a row in the table.
    pub fn get_operator_name(self) -> &'static str {
        self.get_operator().name
    }

    fn get_operator(self) -> &'static Operator {
        self.find_operator().expect("the operation has a row in the table")
    }

    /// Returns the operation's signature. The callee of a direct call is looked up in `module`.
    pub fn compute_signature(self, module: &Module) -> OpSignature {
        use ResultKind as Result;
        let compare = |condition| Op::Compare(condition).compute_signature(module);
        match self {
            Op::Copy => OpSignature::new(&[OperandType::SameAsResult], Result::SameAsOperand, ANY),
            Op::Select(condition) => compare(condition).with_words(2).with_result(Result::Word),
            Op::Check(condition, trap) => compare(condition).with_trap(trap).with_result(Result::Void),
            Op::Load(access) => compute_load_signature(access),
            Op::Store(access) => compute_load_signature(access).with_words(1).with_result(Result::Void),
            Op::WriteBarrier(access) => {
                OpSignature { convention: SCHEME, ..Op::Store(access).compute_signature(module) }
            }
            Op::LoadGlobal(_) => OpSignature::new(&[], Result::Word, ANY),
            Op::StoreGlobal(_) => OpSignature::new(&[Word], Result::Void, ANY),
            Op::LoadFunction(_) => OpSignature::new(&[], Result::Int, ANY),
            Op::Address => OpSignature::new(&[Word], Result::Int, SCHEME),
            Op::CheckHeap => OpSignature::new(&[], Result::Void, SCHEME),
            // Except in a pair, the first operand is the header.
            Op::Allocate(None) => OpSignature::new(&[Word, Word], Result::Tagged, SCHEME),
            Op::Allocate(Some(ObjectType::Flonum)) => {
                OpSignature::new(&[Word, Float], Result::Tagged, SCHEME)
            }
            Op::Allocate(Some(ObjectType::Procedure)) => {
                OpSignature::new(&[Word, Word], Result::Tagged, SCHEME).with_rest(Word)
            }
            Op::Allocate(Some(_)) => OpSignature::new(&[Word], Result::Tagged, SCHEME).with_rest(Word),
            Op::Call(Callee::Function(id)) => {
                OpSignature::new(&[], Result::Word, ANY).with_words(module.functions[id].parameters.len())
            }
            Op::Call(Callee::Global(_)) => OpSignature::new(&[], Result::Word, C).with_rest(Word),
            Op::Call(Callee::Indirect) => OpSignature::new(&[Word], Result::Word, C).with_rest(Word),
            Op::Call(Callee::Procedure) => OpSignature::new(&[Word], Result::Word, SCHEME).with_rest(Word),
            Op::Call(Callee::C(_) | Callee::Assembly(_)) => {
                OpSignature::new(&[], Result::Word, SCHEME).with_rest(Word)
            }
            Op::Call(Callee::Math(_)) => OpSignature::new(&[Float], Result::Float, SCHEME).with_rest(Float),
            Op::Unary(_)
            | Op::Binary(_)
            | Op::Compare(_)
            | Op::Float(_)
            | Op::Generic(_)
            | Op::Call(Callee::Runtime(_) | Callee::Eqv) => {
                let operator = self.get_operator();
                OpSignature::new(operator.operands, operator.result, operator.convention)
            }
        }
    }
}

fn compute_load_signature(access: MemoryAccess) -> OpSignature {
    let result = match access.class {
        AliasClass::Flonum => ResultKind::Float,
        AliasClass::Header | AliasClass::String | AliasClass::Bytevector => ResultKind::Int,
        _ => ResultKind::Word,
    };
    OpSignature::new(&[Word], result, Some(access.class.get_convention()))
        .with_words((access.scale > 0).into())
}

impl Terminator {
    /// Returns the terminator's signature. The callee of a tail call is looked up in `module`.
    pub fn compute_signature(&self, module: &Module) -> OpSignature {
        let no_operands = OpSignature::new(&[], ResultKind::Void, ANY);
        let signature = match self.kind {
            TerminatorKind::Jump(_) => no_operands,
            TerminatorKind::Branch(condition, _) => Op::Compare(condition).compute_signature(module),
            TerminatorKind::Return => no_operands.with_words(self.operands.len().min(1)),
            TerminatorKind::Trap(trap) => no_operands.with_trap(trap),
            TerminatorKind::TailCall(callee) => {
                OpSignature { convention: SCHEME, ..Op::Call(callee).compute_signature(module) }
            }
        };
        signature.with_result(ResultKind::Void)
    }
}
