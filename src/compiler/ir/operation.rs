//! The operations of the IR. `operation_table.rs` gives their names and signatures.

use super::scheme::tagged::ObjectType;
use super::{FloatOp, FunctionId, GenericOp, GlobalId, LiteralId, MemoryAccess, TrapCode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Compare(Condition),
    /// The third operand if the condition holds of the first two, and otherwise the fourth.
    Select(Condition),
    /// Operands: a base address, and an index if the access has a scale.
    Load(MemoryAccess),
    /// Operands: a base address, an index if the access has a scale, and the value to store.
    Store(MemoryAccess),
    LoadGlobal(GlobalId),
    StoreGlobal(GlobalId),
    /// The address of a function, as a value.
    LoadFunction(Callee),
    Call(Callee),
    /// Traps unless the condition holds of the first two operands. The others are the arguments of the trap's handler.
    Check(Condition, TrapCode),
    Float(FloatOp),
    Generic(GenericOp),
    /// Allocates an object whose words are the operands. With no type it is a pair.
    Allocate(Option<ObjectType>),
    /// Runs the garbage collector if the nursery has too little free space for the allocations that follow.
    CheckHeap,
    /// The write barrier for the preceding store, whose operands it repeats.
    WriteBarrier(MemoryAccess),
    /// The bits of a tagged value as an integer. A garbage collection may change them.
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
}

impl UnaryOp {
    pub fn get_symbol(self) -> &'static str {
        Op::Unary(self).get_operator_name().trim_start_matches("unary_")
    }
}

/// Arithmetic on 64-bit integers, which wraps on overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Rounds toward zero. Traps on a zero divisor, and on `i64::MIN / -1`.
    Divide,
    /// Has the dividend's sign, and traps when `Divide` does.
    Remainder,
    /// Requires a non-negative dividend and a positive divisor.
    DivideUnsigned,
    RemainderUnsigned,
    /// The upper half of the 128-bit product.
    MultiplyHigh,
    MultiplyHighUnsigned,
    And,
    Or,
    Xor,
    /// The shift count is always a constant.
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

impl BinaryOp {
    pub fn get_symbol(self) -> &'static str {
        Op::Binary(self).get_operator_name()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// Unsigned less-than. One such comparison checks both bounds of an index.
    Below,
    BelowOrEqual,
    Above,
    AboveOrEqual,
    /// The bitwise and of the operands is zero.
    NoCommonBits,
    CommonBits,
    /// The second operand is a constant, which is compared with the low three bits of the first.
    HasTag,
    LacksTag,
    HasLowByte,
    LacksLowByte,
    /// The signed sum, difference or product does not overflow.
    NoOverflow(BinaryOp),
    Overflow(BinaryOp),
    /// Each float comparison needs its own negation, since all three are false if an operand is NaN.
    FloatEqual,
    FloatLess,
    FloatLessOrEqual,
    FloatNotEqual,
    FloatNotLess,
    FloatNotLessOrEqual,
}

impl Condition {
    /// The condition's spelling in a branch, a select or a check, where `&` is not ambiguous with the bitwise
    /// operator.
    pub fn get_symbol(self) -> &'static str {
        if self == Condition::CommonBits { "&" } else { Op::Compare(self).get_operator_name() }
    }

    /// The condition that holds exactly when this one does not.
    pub fn negate(self) -> Condition {
        use Condition::*;
        const NEGATIONS: [(Condition, Condition); 11] = [
            (Equal, NotEqual),
            (Less, GreaterOrEqual),
            (Greater, LessOrEqual),
            (Below, AboveOrEqual),
            (Above, BelowOrEqual),
            (NoCommonBits, CommonBits),
            (HasTag, LacksTag),
            (HasLowByte, LacksLowByte),
            (FloatEqual, FloatNotEqual),
            (FloatLess, FloatNotLess),
            (FloatLessOrEqual, FloatNotLessOrEqual),
        ];
        match self {
            NoOverflow(op) => Overflow(op),
            Overflow(op) => NoOverflow(op),
            _ => {
                let (positive, negative) = NEGATIONS
                    .into_iter()
                    .find(|&(positive, negative)| self == positive || self == negative)
                    .expect("every other condition is in `NEGATIONS`");
                if self == positive { negative } else { positive }
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Function(FunctionId),
    Runtime(RuntimeFunction),
    /// The function whose address the global holds at the time of the call, so that a redefinition affects this call.
    Global(GlobalId),
    /// The function that the first operand points to.
    Indirect,
    /// The Scheme closure that is the first operand.
    Procedure,
    /// Foreign functions of Scheme's library, each named by a string literal: a C function on words, a C function on
    /// doubles, and an assembly routine that follows Scheme's calling convention.
    C(LiteralId),
    Math(LiteralId),
    Assembly(LiteralId),
    /// The library's `eqv?` on two heap-allocated numbers.
    Eqv,
}

/// A function of the C runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuntimeFunction {
    PrintInt,
    PrintBool,
    PrintChar,
    ReadInt,
    ArrayCreate,
    ArrayGet,
    ArraySet,
    ArrayLength,
    ArrayDelete,
}

impl RuntimeFunction {
    pub fn get_name(self) -> &'static str {
        Op::Call(Callee::Runtime(self)).get_operator_name()
    }
}
