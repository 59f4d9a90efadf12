//! Speculative type specialization (`specialise`): guards the type of each operand of generic arithmetic and uses
//! machine arithmetic, with a generic copy of the function as the fallback.
//!
//! ```text
//!                               if x is no fixnum: goto 1           1: y = generic x + 1
//!     y = generic x + 1   =>    if x + 1 overflows: goto 1          2: z = generic y * y
//!     z = generic y * y         y = x + 1
//!                               if y * y overflows: goto 2
//!                               z = y * y
//! ```
//!
//! Requires SSA and type predictions. In `entry`, only operations inside loops are specialized.
//!
//! Algorithm: duplicates the function as cold blocks, and expands each operation of the original into guards and a
//! fast path. A failed guard jumps to the same operation in the copy, which never jumps back. Each result on the fast
//! path therefore has a known type, so later passes can remove its tag checks and its boxing.

use super::type_prediction::is_flonum_literal;
use crate::compiler::ir::Operand::{Immediate, Int};
use crate::compiler::ir::analysis::{ControlFlowGraph, Loops};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::scheme::tagged::ObjectType;
use crate::compiler::ir::*;
use crate::compiler::opt::PassContext;
use crate::compiler::source::Origin;

/// Above this many instructions, assembling two copies costs more time than the fast path is likely to save.
const MAX_FUNCTION_SIZE: usize = 1500;
/// The fixnum 2^53. A double represents every integer of smaller magnitude exactly.
const EXACT_DOUBLE_LIMIT: i64 = tagged::encode_fixnum(1 << 53);

#[derive(Clone, Copy, PartialEq)]
enum Speculation {
    Fixnums,
    Flonums,
}

pub fn specialize_arithmetic(function: &mut Function, context: &PassContext) {
    if function.count_instructions() > MAX_FUNCTION_SIZE {
        return;
    }
    let speculations = split_at_speculations(function, context);
    if speculations.is_empty() {
        return;
    }
    let generic_blocks = function.duplicate_blocks(&function.order.clone());
    generic_blocks.values().for_each(|&copy| function.blocks[copy].is_cold = true);
    for (id, speculation) in speculations {
        let operation = function.blocks[id].instructions.remove(0);
        let fallback =
            function.add_block(Block::new_cold(Terminator::new_jump(generic_blocks[&id], operation.origin)));
        let continuation = function.split_block(id, 0);
        let mut builder =
            FastPathBuilder { function, context, block: id, fallback, origin: operation.origin };
        let (Op::Generic(op), Some(result)) = (operation.op, operation.result) else {
            unreachable!("only generic arithmetic is specialized")
        };
        let operands = [operation.operands[0], operation.operands[1]];
        let value = if speculation == Speculation::Fixnums {
            builder.emit_fixnum_operation(op, operands)
        } else {
            builder.emit_flonum_operation(op, operands)
        };
        builder.function.blocks[builder.block].instructions.push(Instruction::new_copy(
            value,
            result,
            operation.origin,
        ));
        builder.emit_jump(continuation);
    }
    ssa::construct_ssa(function);
}

/// Splits blocks so that each operation to be specialized starts a block without phis, and returns those blocks.
fn split_at_speculations(function: &mut Function, context: &PassContext) -> Vec<(BlockId, Speculation)> {
    let cfg = ControlFlowGraph::new(function);
    let loops = Loops::from_cfg(&cfg);
    let mut speculations = Vec::new();
    for &id in
        cfg.reverse_postorder.iter().filter(|&&id| context.function_id != ENTRY || loops.get_depth(id) > 0)
    {
        for index in (0..function.blocks[id].instructions.len()).rev() {
            if !function.blocks[id].is_cold
                && let Some(speculation) =
                    choose_speculation(&function.blocks[id].instructions[index], context)
            {
                speculations.push((function.split_block(id, index), speculation));
            }
        }
    }
    speculations
}

fn choose_speculation(instruction: &Instruction, context: &PassContext) -> Option<Speculation> {
    let Op::Generic(op) = instruction.op else { return None };
    let operands = &instruction.operands[..2];
    let is_flonum = |operand: &Operand| is_flonum_literal(context.module, *operand);
    let is_predicted_flonum = |operand: &Operand| {
        is_flonum(operand)
            || operand
                .as_var()
                .is_some_and(|var| context.type_predictions.is_flonum(context.function_id, var))
    };
    let can_be_number =
        |operand: &Operand| operand.as_var().is_some() || operand.is_fixnum_constant() || is_flonum(operand);
    match op {
        _ if !operands.iter().all(can_be_number) => None,
        GenericOp::Quotient | GenericOp::Remainder | GenericOp::Modulo => {
            (!operands.iter().any(is_flonum)).then_some(Speculation::Fixnums)
        }
        _ if operands.iter().any(is_predicted_flonum) => Some(Speculation::Flonums),
        GenericOp::Divide => None,
        _ => Some(Speculation::Fixnums),
    }
}

struct FastPathBuilder<'a> {
    function: &'a mut Function,
    context: &'a PassContext<'a>,
    block: BlockId,
    /// The target of a failed guard. It jumps to the same operation in the generic copy.
    fallback: BlockId,
    origin: Origin,
}

impl FastPathBuilder<'_> {
    fn emit_fixnum_operation(&mut self, op: GenericOp, [left, right]: [Operand; 2]) -> Operand {
        for operand in [left, right] {
            self.emit_guard(Condition::HasTag, operand, Int(tagged::FIXNUM));
        }
        let commuted = if left.as_var().is_none() { [right, left] } else { [left, right] };
        match (op, right) {
            (GenericOp::Compare(condition), _) => {
                self.emit_instruction(ValueType::Int, Op::Compare(condition), &[left, right])
            }
            (GenericOp::Add, _) => self.emit_checked_arithmetic(BinaryOp::Add, commuted),
            (GenericOp::Subtract, Immediate(word)) if word != i64::MIN => {
                self.emit_checked_arithmetic(BinaryOp::Add, [left, Immediate(-word)])
            }
            (GenericOp::Subtract, _) => self.emit_checked_arithmetic(BinaryOp::Subtract, [left, right]),
            (GenericOp::Multiply, _) => {
                let factor = self.untag_fixnum(commuted[1]);
                self.emit_checked_arithmetic(BinaryOp::Multiply, [commuted[0], factor])
            }
            _ => self.emit_fixnum_division(op, left, right),
        }
    }

    fn emit_checked_arithmetic(&mut self, op: BinaryOp, operands: [Operand; 2]) -> Operand {
        self.emit_guard(Condition::NoOverflow(op), operands[0], operands[1]);
        self.emit_instruction(ValueType::Fixnum, Op::Binary(op), &operands)
    }

    /// Guards that `divisor` is positive, which excludes overflow. The fixnum scale cancels in a quotient, which is
    /// tagged again, and is preserved in a remainder.
    fn emit_fixnum_division(&mut self, op: GenericOp, dividend: Operand, divisor: Operand) -> Operand {
        self.emit_guard(Condition::Greater, divisor, Immediate(0));
        if op == GenericOp::Quotient {
            let quotient =
                self.emit_instruction(ValueType::Int, Op::Binary(BinaryOp::Divide), &[dividend, divisor]);
            let tag = Op::Binary(BinaryOp::ShiftLeft);
            return self.emit_instruction(ValueType::Fixnum, tag, &[quotient, Int(tagged::TAG_BITS)]);
        }
        let remainder =
            self.emit_instruction(ValueType::Fixnum, Op::Binary(BinaryOp::Remainder), &[dividend, divisor]);
        if op == GenericOp::Remainder {
            return remainder;
        }
        let add_divisor = |builder: &mut Self| {
            builder.emit_instruction(ValueType::Fixnum, Op::Binary(BinaryOp::Add), &[remainder, divisor])
        };
        self.emit_conditional(
            ValueType::Fixnum,
            (Condition::GreaterOrEqual, [remainder, Immediate(0)]),
            |_| remainder,
            add_divisor,
        )
    }

    fn emit_flonum_operation(&mut self, op: GenericOp, [left, right]: [Operand; 2]) -> Operand {
        let left_float = self.emit_float_operand(left, |builder| {
            builder.emit_guard(Condition::HasTag, right, Int(tagged::FLONUM));
            if op == GenericOp::Subtract {
                builder.convert_minuend(left)
            } else {
                builder.convert_fixnum(op, left)
            }
        });
        let right_float = self.emit_float_operand(right, |builder| {
            if op == GenericOp::Divide {
                builder.emit_guard(Condition::NotEqual, right, Immediate(0));
            }
            builder.convert_fixnum(op, right)
        });
        let float = match op {
            GenericOp::Compare(condition) => {
                return self.emit_float_comparison(condition, left_float, right_float);
            }
            GenericOp::Add => FloatOp::Add,
            GenericOp::Subtract => FloatOp::Subtract,
            GenericOp::Multiply => FloatOp::Multiply,
            _ => FloatOp::Divide,
        };
        let result = self.emit_instruction(ValueType::Float, Op::Float(float), &[left_float, right_float]);
        self.emit_instruction(
            ValueType::Tagged,
            Op::Allocate(Some(ObjectType::Flonum)),
            &[Int(ObjectType::Flonum.encode_header(1)), result],
        )
    }

    fn emit_float_comparison(&mut self, condition: Condition, left: Operand, right: Operand) -> Operand {
        let (condition, operands) = match condition {
            Condition::Less => (Condition::FloatLess, [left, right]),
            Condition::Greater => (Condition::FloatLess, [right, left]),
            Condition::LessOrEqual => (Condition::FloatLessOrEqual, [left, right]),
            Condition::GreaterOrEqual => (Condition::FloatLessOrEqual, [right, left]),
            _ => (Condition::FloatEqual, [left, right]),
        };
        self.emit_instruction(ValueType::Int, Op::Compare(condition), &operands)
    }

    /// Emits `number` as a double: the contents of its box if it is a flonum, and otherwise the result of `if_fixnum`.
    fn emit_float_operand(
        &mut self,
        number: Operand,
        if_fixnum: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let expects_flonum = number
            .as_var()
            .is_some_and(|var| self.context.type_predictions.is_flonum(self.context.function_id, var));
        let emit_unboxing = |builder: &mut Self| {
            builder.emit_instruction(
                ValueType::Float,
                Op::Load(AliasClass::Flonum.access_element(0)),
                &[number],
            )
        };
        let convert_fixnum = |builder: &mut Self| {
            builder.function.blocks[builder.block].is_cold = expects_flonum;
            builder.emit_guard(Condition::HasTag, number, Int(tagged::FIXNUM));
            if_fixnum(builder)
        };
        self.emit_conditional(
            ValueType::Float,
            (Condition::HasTag, [number, Int(tagged::FLONUM)]),
            emit_unboxing,
            convert_fixnum,
        )
    }

    /// Converts `fixnum` to a double. Arithmetic may round it, but a comparison must be exact, so guards are emitted
    /// if `op` is a comparison.
    fn convert_fixnum(&mut self, op: GenericOp, fixnum: Operand) -> Operand {
        if let GenericOp::Compare(_) = op {
            self.emit_guard(Condition::Less, fixnum, Immediate(EXACT_DOUBLE_LIMIT));
            self.emit_guard(Condition::Greater, fixnum, Immediate(-EXACT_DOUBLE_LIMIT));
        }
        match self.untag_fixnum(fixnum) {
            Int(integer) => Operand::Float((integer as f64).to_bits()),
            integer => self.emit_instruction(ValueType::Float, Op::Float(FloatOp::FromInt), &[integer]),
        }
    }

    /// Converts the left operand of a subtraction. `(- 0 0.0)` is a negation, and must be -0.0. Negating `fixnum`
    /// before and after the conversion maps 0 to -0.0, which gives that result, and leaves every other value
    /// unchanged.
    fn convert_minuend(&mut self, fixnum: Operand) -> Operand {
        match self.untag_fixnum(fixnum) {
            Int(integer) => Operand::Float((-(-integer as f64)).to_bits()),
            integer => {
                let negated = self.emit_instruction(ValueType::Int, Op::Unary(UnaryOp::Negate), &[integer]);
                let float = self.emit_instruction(ValueType::Float, Op::Float(FloatOp::FromInt), &[negated]);
                let minus_one = Operand::Float((-1.0_f64).to_bits());
                self.emit_instruction(ValueType::Float, Op::Float(FloatOp::Multiply), &[float, minus_one])
            }
        }
    }

    fn untag_fixnum(&mut self, fixnum: Operand) -> Operand {
        match fixnum.as_constant() {
            Some(word) => Int(word >> tagged::TAG_BITS),
            None => self.emit_instruction(
                ValueType::Int,
                Op::Binary(BinaryOp::ShiftRight),
                &[fixnum, Int(tagged::TAG_BITS)],
            ),
        }
    }

    fn emit_instruction(&mut self, value_type: ValueType, op: Op, operands: &[Operand]) -> Operand {
        let result = self.function.add_typed_temporary(value_type);
        let instruction = Instruction::new(op, operands, result, self.origin);
        self.function.blocks[self.block].instructions.push(instruction);
        result.into()
    }

    fn create_block(&mut self, is_cold: bool) -> BlockId {
        self.function
            .add_block(Block { is_cold, ..Block::new(Terminator::new_jump(self.fallback, self.origin)) })
    }

    fn emit_jump(&mut self, target: BlockId) {
        self.function.blocks[self.block].terminator = Terminator::new_jump(target, self.origin);
    }

    fn emit_branch(&mut self, (condition, operands): (Condition, [Operand; 2]), targets: [BlockId; 2]) {
        self.function.blocks[self.block].terminator = Terminator {
            kind: TerminatorKind::Branch(condition, targets),
            operands: operands.into(),
            origin: self.origin,
        };
    }

    /// Branches to `fallback` unless `condition` holds, and continues in a new block.
    fn emit_guard(&mut self, condition: Condition, left: Operand, right: Operand) {
        let next = self.create_block(self.function.blocks[self.block].is_cold);
        self.emit_branch((condition, [left, right]), [next, self.fallback]);
        self.block = next;
    }

    /// Emits a diamond on `condition`, and returns a phi of the values of its two arms.
    fn emit_conditional(
        &mut self,
        value_type: ValueType,
        condition: (Condition, [Operand; 2]),
        if_true: impl FnOnce(&mut Self) -> Operand,
        if_false: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let [then_block, else_block, merge_block] = [(); 3].map(|()| self.create_block(false));
        self.emit_branch(condition, [then_block, else_block]);
        let inputs = vec![
            self.emit_arm(then_block, merge_block, if_true),
            self.emit_arm(else_block, merge_block, if_false),
        ];
        let result = self.function.add_typed_temporary(value_type);
        self.function.blocks[merge_block].phis.push(Phi { result, inputs, origin: self.origin });
        self.block = merge_block;
        result.into()
    }

    fn emit_arm(
        &mut self,
        start: BlockId,
        merge_block: BlockId,
        body: impl FnOnce(&mut Self) -> Operand,
    ) -> (BlockId, Operand) {
        self.block = start;
        let value = body(self);
        self.emit_jump(merge_block);
        (self.block, value)
    }
}
