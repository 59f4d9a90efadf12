//! Interval arithmetic on 64-bit words.

use crate::compiler::ir::BinaryOp;

/// The closed interval `low..=high`. The bounds are `i128`, so that arithmetic on 64-bit bounds cannot overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Interval = Interval { low: i64::MIN as i128, high: i64::MAX as i128 };
    /// The possible array lengths, which the size of the address space limits.
    pub const LENGTH: Interval = Interval { low: 0, high: 1 << 56 };

    pub const FIXNUM: Interval = Interval::ANY.restrict_to_fixnums();

    /// Rounds both bounds inward to multiples of 8, the encodings of fixnums.
    pub const fn restrict_to_fixnums(self) -> Interval {
        Interval { low: (self.low + 7) & !7, high: self.high & !7 }
    }

    pub fn from_constant(value: i64) -> Interval {
        Interval { low: value.into(), high: value.into() }
    }

    pub fn from_lower_bound(low: i128) -> Interval {
        Interval { low, ..Interval::ANY }
    }

    pub fn from_upper_bound(high: i128) -> Interval {
        Interval { high, ..Interval::ANY }
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// An empty intersection occurs only in unreachable code, where any interval is sound, so it yields `self`.
    pub fn intersect(self, other: Interval) -> Interval {
        let intersection = Interval { low: self.low.max(other.low), high: self.high.min(other.high) };
        if intersection.low <= intersection.high { intersection } else { self }
    }

    /// Returns the interval of `self op right`, or `None` if the operation can wrap or has no rule here.
    pub fn apply_checked(self, op: BinaryOp, right: Interval) -> Option<Interval> {
        self.apply_unbounded(op, right).filter(|result| result.is_representable())
    }

    pub fn is_representable(self) -> bool {
        self.join(Interval::ANY) == Interval::ANY
    }

    /// Returns the interval of `self op right` in unbounded arithmetic, or `None` if `op` has no rule here.
    pub fn apply_unbounded(self, op: BinaryOp, right: Interval) -> Option<Interval> {
        let combine_endpoints = |combine: fn(i128, i128) -> i128| {
            let endpoints =
                [self.low, self.high].map(|left| [combine(left, right.low), combine(left, right.high)]);
            endpoints
                .as_flattened()
                .iter()
                .map(|&value| Interval { low: value, high: value })
                .reduce(Interval::join)
        };
        let result = match op {
            BinaryOp::Add => combine_endpoints(|left, right| left + right)?,
            BinaryOp::Subtract => combine_endpoints(|left, right| left - right)?,
            BinaryOp::Multiply => combine_endpoints(|left, right| left * right)?,
            // A divisor of 0 traps, so only divisors from 1 contribute results.
            BinaryOp::Divide if right.low >= 0 => combine_endpoints(|left, right| left / right.max(1))?,
            BinaryOp::Remainder => {
                let max_magnitude = (right.low.abs().max(right.high.abs()) - 1).max(0);
                Interval { low: self.low.clamp(-max_magnitude, 0), high: self.high.clamp(0, max_magnitude) }
            }
            BinaryOp::And if right.low >= 0 => Interval { low: 0, high: right.high },
            BinaryOp::ShiftRightUnsigned if right.low > 0 => {
                Interval { low: 0, high: i128::from(u64::MAX) >> right.low.min(63) }
            }
            BinaryOp::ShiftLeft if (0..63).contains(&right.low) && right.low == right.high => {
                combine_endpoints(|left, right| left << right)?
            }
            _ => return None,
        };
        Some(result)
    }
}
