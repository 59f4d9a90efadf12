//! Checks arities, operand types and result types against the table of operations.

use super::{VerifierResult, report_error};
use crate::compiler::ir::operation_table::{OpSignature, OperandType, ResultKind};
use crate::compiler::ir::print::OperandFormatter;
use crate::compiler::ir::*;
use crate::compiler::source::Origin;

pub fn verify_types(module: &Module, function: &Function) -> VerifierResult {
    let checker = TypeChecker { module, function };
    for block in function.iter_blocks() {
        for phi in &block.phis {
            // SSA construction gives a variable the value 0 on a path where it is undefined, whatever its type.
            for &(_, input) in phi.inputs.iter().filter(|&&(_, input)| input != Operand::Int(0)) {
                checker.check_operand(input, checker.get_operand_type(phi.result), phi.origin)?;
            }
        }
        block.instructions.iter().try_for_each(|instruction| checker.check_instruction(instruction))?;
        checker.check_terminator(&block.terminator)?;
    }
    Ok(())
}

struct TypeChecker<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl TypeChecker<'_> {
    fn check_instruction(&self, instruction: &Instruction) -> VerifierResult {
        let &Instruction { op, ref operands, result, origin } = instruction;
        let signature = op.compute_signature(self.module);
        self.check_result(op, signature.result, result, origin)?;
        self.check_operands(Some(op), &signature, operands, result, origin)
    }

    fn check_terminator(&self, terminator: &Terminator) -> VerifierResult {
        let op = match terminator.kind {
            TerminatorKind::TailCall(callee) => Some(Op::Call(callee)),
            TerminatorKind::Branch(condition, _) => Some(Op::Compare(condition)),
            _ => None,
        };
        let signature = terminator.compute_signature(self.module);
        self.check_operands(op, &signature, &terminator.operands, None, terminator.origin)
    }

    fn check_result(&self, op: Op, kind: ResultKind, result: Option<Var>, origin: Origin) -> VerifierResult {
        let is_call = matches!(op, Op::Call(_));
        let Some(result) = result else {
            let is_optional = is_call || kind == ResultKind::Void;
            return if is_optional {
                Ok(())
            } else {
                report_error(origin, "this instruction needs a result")
            };
        };
        let expected = match (kind, self.function.variables[result].value_type) {
            (ResultKind::Void, _) if !is_call => {
                return report_error(origin, "this instruction has no result");
            }
            (ResultKind::SameAsOperand, _)
            | (ResultKind::Float, ValueType::Float)
            | (ResultKind::Tagged, ValueType::Tagged) => return Ok(()),
            (ResultKind::Float, _) => "a float",
            (ResultKind::Tagged, _) => "a tagged value",
            (_, ValueType::Float) => "a word",
            _ => return Ok(()),
        };
        let name = self.format_operand(result.into());
        report_error(origin, format!("this instruction yields {expected}, but `{name}` has another type"))
    }

    /// Checks `operands` against `signature`. `op` is used only in the error message.
    fn check_operands(
        &self,
        op: Option<Op>,
        signature: &OpSignature,
        operands: &[Operand],
        result: Option<Var>,
        origin: Origin,
    ) -> VerifierResult {
        if let Some(convention) =
            signature.convention.filter(|&required| required != self.function.convention)
        {
            let message =
                format!("{} needs the {convention:?} calling convention", self.describe_operation(op));
            return report_error(origin, message);
        }
        let (expected_count, count) = (signature.operands.len(), operands.len());
        if count < expected_count || count > expected_count && signature.rest.is_none() {
            // The header of a new object is not printed, so it is not counted.
            let hidden_count = usize::from(matches!(op, Some(Op::Allocate(Some(_)))));
            let (expected_count, count) = (expected_count - hidden_count, count.saturating_sub(hidden_count));
            let bound = if signature.rest.is_some() { "at least " } else { "" };
            let noun = if matches!(op, Some(Op::Call(_))) { "argument" } else { "operand" };
            let plural = if expected_count == 1 { "" } else { "s" };
            let operation = self.describe_operation(op);
            return report_error(
                origin,
                format!("{operation} takes {bound}{expected_count} {noun}{plural}, not {count}"),
            );
        }
        let types = signature.operands.iter().chain(signature.rest.iter().cycle());
        operands.iter().zip(types).try_for_each(|(&operand, &expected)| {
            let result = result.filter(|_| expected == OperandType::SameAsResult);
            self.check_operand(
                operand,
                result.map_or(expected, |result| self.get_operand_type(result)),
                origin,
            )
        })
    }

    fn check_operand(&self, operand: Operand, expected: OperandType, origin: Origin) -> VerifierResult {
        let is_float = self.get_operand_type(operand) == OperandType::Float;
        let is_at_most = |max| matches!(operand, Operand::Int(value) if (0..=max).contains(&value));
        let needs_scheme = is_float || matches!(operand, Operand::Immediate(_) | Operand::Literal(_));
        let description = match expected {
            _ if needs_scheme && self.function.convention == CallingConvention::C => "an integer",
            OperandType::Word if is_float => "a word, not a float",
            OperandType::Float if !is_float => "a float",
            OperandType::ShiftCount if !is_at_most(63) => "a constant shift count from 0 to 63",
            OperandType::Tag if !is_at_most(7) => "a constant tag from 0 to 7",
            OperandType::Byte if !is_at_most(255) => "a constant from 0 to 255",
            _ => return Ok(()),
        };
        report_error(origin, format!("the operand `{}` must be {description}", self.format_operand(operand)))
    }

    fn get_operand_type(&self, operand: impl Into<Operand>) -> OperandType {
        match operand.into() {
            Operand::Float(_) => OperandType::Float,
            Operand::Var(var) if self.function.variables[var].value_type == ValueType::Float => {
                OperandType::Float
            }
            _ => OperandType::Word,
        }
    }

    fn describe_operation(&self, op: Option<Op>) -> String {
        match op {
            Some(Op::Call(Callee::Function(id))) => format!("`{}`", self.module.functions[id].name),
            Some(op) if let Some(operator) = op.find_operator() => format!("`{}`", operator.name),
            _ => "this instruction".into(),
        }
    }

    fn format_operand(&self, operand: Operand) -> String {
        OperandFormatter::new(self.module, self.function).format_operand(operand)
    }
}
