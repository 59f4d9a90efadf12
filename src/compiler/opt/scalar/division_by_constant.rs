//! Division by constants (`division`): replaces a division or remainder, which has a long latency, with shifts or with
//! a multiplication by a scaled reciprocal (a "magic number").
//!
//! ```text
//!     q = n / 10      =>      q = (high word of n * 0x6666666666666667) >> 2, plus 1 if n < 0
//! ```
//!
//! Requires a literal divisor of magnitude 2 or more, other than `i64::MIN`. Division by 0 or -1 can trap, and stays.
//!
//! Algorithm: Granlund and Montgomery's, from "Division by Invariant Integers using Multiplication".

use crate::compiler::ir::BinaryOp::*;
use crate::compiler::ir::Operand::Int;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::source::Origin;

pub fn expand_constant_divisions(function: &mut Function, _: &PassContext) {
    for id in function.order.clone() {
        let mut instructions = Vec::new();
        for instruction in std::mem::take(&mut function.blocks[id].instructions) {
            let mut expander =
                DivisionExpander { function, instructions: &mut instructions, origin: instruction.origin };
            match (instruction.op, &instruction.operands[..]) {
                (Op::Binary(op), &[dividend, Int(divisor)])
                    if op.is_division() && divisor.checked_abs().is_some_and(|magnitude| magnitude > 1) =>
                {
                    expander.expand_division(op, dividend, divisor);
                    instructions.last_mut().expect("an expansion is never empty").result = instruction.result;
                }
                _ => instructions.push(instruction),
            }
        }
        function.blocks[id].instructions = instructions;
    }
}

struct DivisionExpander<'a> {
    function: &'a mut Function,
    instructions: &'a mut Vec<Instruction>,
    origin: Origin,
}

impl DivisionExpander<'_> {
    fn emit_binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        let result = self.function.add_temporary();
        self.instructions.push(Instruction::new(Op::Binary(op), &[left, right], result, self.origin));
        result.into()
    }

    /// Emits `dividend op divisor`. The last instruction emitted computes the result.
    fn expand_division(&mut self, op: BinaryOp, dividend: Operand, divisor: i64) {
        let magnitude = divisor.abs();
        if op == RemainderUnsigned && magnitude.count_ones() == 1 {
            self.emit_binary(And, dividend, Int(magnitude - 1));
            return;
        }
        if op == Remainder && magnitude.count_ones() == 1 {
            let biased = self.add_rounding_bias(dividend, magnitude);
            let multiple = self.emit_binary(And, biased, Int(-magnitude));
            self.emit_binary(Subtract, dividend, multiple);
            return;
        }
        let quotient = match op {
            Divide | Remainder => self.emit_signed_quotient(dividend, magnitude),
            _ => self.emit_unsigned_quotient(dividend, magnitude),
        };
        if matches!(op, Remainder | RemainderUnsigned) {
            let multiple = self.emit_binary(Multiply, quotient, Int(magnitude));
            self.emit_binary(Subtract, dividend, multiple);
        } else if divisor < 0 {
            self.emit_binary(Subtract, Int(0), quotient);
        }
    }

    /// Requires a non-negative `dividend`.
    fn emit_unsigned_quotient(&mut self, dividend: Operand, divisor: i64) -> Operand {
        if divisor.count_ones() == 1 {
            return self.emit_binary(ShiftRightUnsigned, dividend, Int(divisor.ilog2().into()));
        }
        let (multiplier, shift) = compute_magic_number(divisor);
        let high = self.emit_binary(MultiplyHighUnsigned, dividend, Int(multiplier));
        self.emit_binary(ShiftRightUnsigned, high, Int(shift))
    }

    /// Adds `power_of_two - 1` to a negative `dividend`, because a shift rounds down and division rounds toward zero.
    fn add_rounding_bias(&mut self, dividend: Operand, power_of_two: i64) -> Operand {
        let bits = i64::from(power_of_two.ilog2());
        let sign = if bits == 1 { dividend } else { self.emit_binary(ShiftRight, dividend, Int(63)) };
        let bias = self.emit_binary(ShiftRightUnsigned, sign, Int(64 - bits));
        self.emit_binary(Add, bias, dividend)
    }

    fn emit_signed_quotient(&mut self, dividend: Operand, divisor: i64) -> Operand {
        if divisor.count_ones() == 1 {
            let biased = self.add_rounding_bias(dividend, divisor);
            return self.emit_binary(ShiftRight, biased, Int(divisor.ilog2().into()));
        }
        let (multiplier, shift) = compute_magic_number(divisor);
        let mut high = self.emit_binary(MultiplyHigh, dividend, Int(multiplier));
        if multiplier < 0 {
            // The signed multiplication read `multiplier` as `multiplier - 2^64`, so `high` is too small by
            // `dividend`.
            high = self.emit_binary(Add, high, dividend);
        }
        let floor = self.emit_binary(ShiftRight, high, Int(shift));
        let sign = self.emit_binary(ShiftRight, dividend, Int(63));
        self.emit_binary(Subtract, floor, sign)
    }
}

/// Returns `2^(64 + shift) / divisor`, rounded up, and `shift`. That is the smallest shift whose rounding error cannot
/// change the quotient of any dividend up to 2^63.
fn compute_magic_number(divisor: i64) -> (i64, i64) {
    let divisor = divisor as u128;
    let is_precise = |shift: &i64| divisor - (1 << (64 + shift)) % divisor < 2 << shift;
    let shift = (0..63).find(is_precise).expect("a shift of ceil(log2(divisor)) - 1 is precise");
    ((1u128 << (64 + shift)).div_ceil(divisor) as i64, shift)
}
