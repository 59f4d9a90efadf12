//! Constant folding: the result of each operation on constant operands.

use super::{BinaryOp, Condition, UnaryOp};

impl UnaryOp {
    pub fn evaluate(self, value: i64) -> i64 {
        match self {
            UnaryOp::Negate => value.wrapping_neg(),
            UnaryOp::Not => value ^ 1,
        }
    }
}

impl BinaryOp {
    /// Returns the result of the operation on `left` and `right`, or `None` if the operation traps.
    #[inline]
    pub fn evaluate(self, left: i64, right: i64) -> Option<i64> {
        let (unsigned_left, unsigned_right) = (left.cast_unsigned(), right.cast_unsigned());
        Some(match self {
            BinaryOp::Add => left.wrapping_add(right),
            BinaryOp::Subtract => left.wrapping_sub(right),
            BinaryOp::Multiply => left.wrapping_mul(right),
            BinaryOp::Divide => left.checked_div(right)?,
            BinaryOp::Remainder => left.checked_rem(right)?,
            BinaryOp::DivideUnsigned => unsigned_left.checked_div(unsigned_right)?.cast_signed(),
            BinaryOp::RemainderUnsigned => unsigned_left.checked_rem(unsigned_right)?.cast_signed(),
            BinaryOp::MultiplyHigh => ((i128::from(left) * i128::from(right)) >> 64) as i64,
            BinaryOp::MultiplyHighUnsigned => {
                ((u128::from(unsigned_left) * u128::from(unsigned_right)) >> 64) as i64
            }
            BinaryOp::And => left & right,
            BinaryOp::Or => left | right,
            BinaryOp::Xor => left ^ right,
            BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
            BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
            BinaryOp::ShiftRightUnsigned => unsigned_left.wrapping_shr(right as u32).cast_signed(),
        })
    }

    pub fn is_division(self) -> bool {
        use BinaryOp::*;
        matches!(self, Divide | Remainder | DivideUnsigned | RemainderUnsigned)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Multiply | MultiplyHigh | MultiplyHighUnsigned | And | Or | Xor)
    }
}

impl Condition {
    #[inline]
    pub fn evaluate(self, left: i64, right: i64) -> bool {
        let to_float = |bits: i64| f64::from_bits(bits.cast_unsigned());
        match self {
            Condition::Equal => left == right,
            Condition::NotEqual => left != right,
            Condition::Less => left < right,
            Condition::LessOrEqual => left <= right,
            Condition::Greater => left > right,
            Condition::GreaterOrEqual => left >= right,
            Condition::Below => left.cast_unsigned() < right.cast_unsigned(),
            Condition::BelowOrEqual => left.cast_unsigned() <= right.cast_unsigned(),
            Condition::Above => left.cast_unsigned() > right.cast_unsigned(),
            Condition::AboveOrEqual => left.cast_unsigned() >= right.cast_unsigned(),
            Condition::NoCommonBits => left & right == 0,
            Condition::CommonBits => left & right != 0,
            Condition::HasTag => left & super::scheme::tagged::TAG_MASK == right,
            Condition::HasLowByte => left & 0xff == right,
            Condition::NoOverflow(BinaryOp::Add) => left.checked_add(right).is_some(),
            Condition::NoOverflow(BinaryOp::Subtract) => left.checked_sub(right).is_some(),
            Condition::NoOverflow(_) => left.checked_mul(right).is_some(),
            Condition::FloatEqual => to_float(left) == to_float(right),
            Condition::FloatLess => to_float(left) < to_float(right),
            Condition::FloatLessOrEqual => to_float(left) <= to_float(right),
            Condition::LacksTag
            | Condition::LacksLowByte
            | Condition::Overflow(_)
            | Condition::FloatNotEqual
            | Condition::FloatNotLess
            | Condition::FloatNotLessOrEqual => !self.negate().evaluate(left, right),
        }
    }

    /// The equivalent condition on swapped operands, if there is one.
    pub fn swap_operands(self) -> Option<Condition> {
        Some(match self {
            Condition::Less => Condition::Greater,
            Condition::Greater => Condition::Less,
            Condition::LessOrEqual => Condition::GreaterOrEqual,
            Condition::GreaterOrEqual => Condition::LessOrEqual,
            Condition::Below => Condition::Above,
            Condition::Above => Condition::Below,
            Condition::BelowOrEqual => Condition::AboveOrEqual,
            Condition::AboveOrEqual => Condition::BelowOrEqual,
            Condition::Equal | Condition::NotEqual | Condition::NoCommonBits | Condition::CommonBits => self,
            _ => return None,
        })
    }
}
