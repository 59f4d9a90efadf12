//! The constraints that hold at one program point: each integer's interval, and inequalities between variables.

use super::interval::Interval;
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{BinaryOp, Condition, Operand, Var};
use oxc_index::{IndexVec, index_vec};
use smallvec::SmallVec;

/// The number of inequalities that one proof may follow. The limit keeps the pass linear in the function's size.
const MAX_PROOF_STEPS: usize = 24;

pub struct RangeConstraints {
    intervals: IndexVec<Var, Interval>,
    /// For each variable `v`, the pairs `(w, c)` such that `v <= w + c` in unbounded arithmetic.
    upper_bounds: IndexVec<Var, SmallVec<(Var, i64), 1>>,
    /// For each variable, a mask of the bits that are known to be zero.
    zero_bits: IndexVec<Var, i64>,
    undo_log: Vec<UndoEntry>,
}

enum UndoEntry {
    Interval(Var, Interval),
    Bound(Var),
    ZeroBits(Var, i64),
}

impl RangeConstraints {
    pub fn new(variable_count: usize) -> RangeConstraints {
        RangeConstraints {
            intervals: index_vec![Interval::ANY; variable_count],
            upper_bounds: index_vec![SmallVec::new(); variable_count],
            zero_bits: index_vec![0; variable_count],
            undo_log: Vec::new(),
        }
    }

    pub fn create_checkpoint(&self) -> usize {
        self.undo_log.len()
    }

    /// Removes the constraints added since `create_checkpoint` returned `checkpoint`.
    pub fn restore_checkpoint(&mut self, checkpoint: usize) {
        for entry in self.undo_log.drain(checkpoint..).rev() {
            match entry {
                UndoEntry::Interval(var, previous) => self.intervals[var] = previous,
                UndoEntry::Bound(var) => drop(self.upper_bounds[var].pop()),
                UndoEntry::ZeroBits(var, previous) => self.zero_bits[var] = previous,
            }
        }
    }

    pub fn get_interval(&self, operand: Operand) -> Interval {
        match operand {
            Operand::Var(var) => self.intervals[var],
            _ => operand.as_constant().map_or(Interval::ANY, Interval::from_constant),
        }
    }

    pub fn get_zero_bits(&self, operand: Operand) -> i64 {
        operand.as_var().map_or(0, |var| self.zero_bits[var])
    }

    pub fn narrow_interval(&mut self, operand: Operand, interval: Interval) {
        if let Operand::Var(var) = operand {
            self.undo_log.push(UndoEntry::Interval(var, self.intervals[var]));
            self.intervals[var] = self.intervals[var].intersect(interval);
        }
    }

    /// Records `left <= right + offset`, and narrows the intervals of both operands.
    pub fn add_inequality(&mut self, left: Operand, right: Operand, offset: i64) {
        self.narrow_interval(
            left,
            Interval::from_upper_bound(self.get_interval(right).high + i128::from(offset)),
        );
        self.narrow_interval(
            right,
            Interval::from_lower_bound(self.get_interval(left).low - i128::from(offset)),
        );
        if let (Operand::Var(left), Operand::Var(right)) = (left, right) {
            self.upper_bounds[left].push((right, offset));
            self.undo_log.push(UndoEntry::Bound(left));
        }
    }

    pub fn assume_condition(&mut self, condition: Condition, left: Operand, right: Operand) {
        match condition {
            Condition::Less => self.add_inequality(left, right, -1),
            Condition::LessOrEqual => self.add_inequality(left, right, 0),
            Condition::Greater => self.add_inequality(right, left, -1),
            Condition::GreaterOrEqual => self.add_inequality(right, left, 0),
            Condition::Equal => {
                self.add_inequality(left, right, 0);
                self.add_inequality(right, left, 0);
            }
            Condition::NotEqual if self.is_ordered(left, right, 0) => self.add_inequality(left, right, -1),
            Condition::NotEqual if self.is_ordered(right, left, 0) => self.add_inequality(right, left, -1),
            Condition::Below if self.get_interval(right).low >= 0 => {
                self.narrow_interval(left, Interval::from_lower_bound(0));
                self.add_inequality(left, right, -1);
            }
            Condition::HasTag if right == Operand::Int(tagged::FIXNUM) => {
                self.narrow_interval(left, Interval::FIXNUM)
            }
            Condition::NoCommonBits => {
                if let (Operand::Var(var), Operand::Int(mask)) = (left, right) {
                    self.undo_log.push(UndoEntry::ZeroBits(var, self.zero_bits[var]));
                    self.zero_bits[var] |= mask;
                }
            }
            _ => {}
        }
    }

    pub fn can_prove(&self, condition: Condition, left: Operand, right: Operand) -> bool {
        match condition {
            Condition::Less => self.is_ordered(left, right, -1),
            Condition::LessOrEqual => self.is_ordered(left, right, 0),
            Condition::Greater => self.is_ordered(right, left, -1),
            Condition::GreaterOrEqual => self.is_ordered(right, left, 0),
            Condition::NotEqual => self.is_ordered(left, right, -1) || self.is_ordered(right, left, -1),
            Condition::Below => self.is_non_negative(left) && self.is_ordered(left, right, -1),
            // One factor of a product is untagged, so its interval is not restricted to fixnums.
            Condition::NoOverflow(BinaryOp::Multiply) => {
                self.get_interval(left).apply_checked(BinaryOp::Multiply, self.get_interval(right)).is_some()
            }
            Condition::NoOverflow(op) => self
                .get_interval(left)
                .restrict_to_fixnums()
                .apply_checked(op, self.get_interval(right).restrict_to_fixnums())
                .is_some(),
            _ => false,
        }
    }

    pub fn is_non_negative(&self, operand: Operand) -> bool {
        self.is_ordered(Operand::Int(0), operand, 0)
    }

    /// Whether the constraints imply `left <= right + offset`.
    pub fn is_ordered(&self, left: Operand, right: Operand, offset: i64) -> bool {
        let right_minimum = self.get_interval(right).low;
        let mut worklist = SmallVec::<(Operand, i128), 8>::from([(left, offset.into())]);
        let mut next_index = 0;
        // Breadth-first search of the inequalities, newest first.
        while let Some(&(operand, offset)) = worklist.get(next_index) {
            next_index += 1;
            if (operand == right && offset >= 0) || self.get_interval(operand).high <= right_minimum + offset
            {
                return true;
            }
            let bounds = operand.as_var().map_or(&[][..], |var| &self.upper_bounds[var]).iter().rev();
            let remaining_steps = MAX_PROOF_STEPS - worklist.len();
            worklist.extend(
                bounds
                    .take(remaining_steps)
                    .map(|&(bound, bound_offset)| (bound.into(), offset - i128::from(bound_offset))),
            );
        }
        false
    }
}
