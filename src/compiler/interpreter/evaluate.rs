//! The recursive evaluator, with a function for each kind of node.
//!
//! A call in the program is a call on the host stack. Most functions are `inline(never)`, since otherwise
//! each level of recursion would have the largest frame among them.

use super::built_ins::{self, Arguments};
use super::heap::Word;
use super::host::Host;
use super::runtime_error::RuntimeError;
use super::{Interpreter, LoadedProgram};
use crate::compiler::frontend::common::typed::{
    BUILT_INS, ChainLink, ExprKind, Expression, Function, Operator, Type, Variable,
};
use crate::compiler::ir::{BinaryOp, Condition, ENTRY, GlobalId, RuntimeFunction, UnaryOp};
use crate::compiler::memory_probe;
use crate::compiler::runtime_abi;
use crate::compiler::source::{Diagnostic, Span};

/// The stack limit. It is higher in a debug build, whose frames are several times larger.
const STACK_BYTES: usize = runtime_abi::STACK_BYTES * if cfg!(debug_assertions) { 4 } else { 1 };
/// The stack is checked only at calls. This margin covers the most deeply nested body between two checks.
const STACK_MARGIN_BYTES: usize = STACK_BYTES / 4;
/// The number of calls and loop iterations between two polls of the host.
const STEPS_PER_POLL: u32 = 4096;

pub fn evaluate_program(
    interpreter: &mut Interpreter,
    loaded: &LoadedProgram,
    host: &mut dyn Host,
) -> Result<Word, Diagnostic> {
    let byte_count = STACK_BYTES + STACK_MARGIN_BYTES + (1 << 20);
    if !memory_probe::is_available(byte_count) {
        return Err(RuntimeError::StackAllocationFailed { byte_count }.to_diagnostic(None));
    }
    // A dedicated stack is unmapped afterward, which releases all the pages that the program touched.
    stacker::grow(STACK_BYTES + STACK_MARGIN_BYTES, || {
        let mut evaluator = Evaluator {
            interpreter,
            host,
            locals: Vec::new(),
            return_value: 0,
            error: None,
            overflowed_calls: Vec::new(),
            stack_top: get_stack_address(),
            step_count: 0,
        };
        evaluator
            .evaluate_body(loaded, &loaded.program.functions[ENTRY], 0)
            .map_err(|_| evaluator.take_diagnostic())
    })
}

/// A non-local exit from an expression. It is word-sized, so that an `EvalResult` is returned in two
/// registers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
enum Unwind {
    Break,
    Continue,
    /// A `return`, whose value is stored in `return_value`.
    Return,
    /// A run-time error, whose diagnostic is stored in `error`.
    Error,
    /// A stack overflow that has not yet been attributed to a call.
    StackOverflow,
}

type EvalResult = Result<Word, Unwind>;

struct Evaluator<'a> {
    interpreter: &'a mut Interpreter,
    host: &'a mut dyn Host,
    /// The locals of all active calls, innermost last.
    locals: Vec<Word>,
    return_value: Word,
    error: Option<Diagnostic>,
    /// The spans of the calls that a stack overflow has unwound.
    overflowed_calls: Vec<Span>,
    stack_top: usize,
    step_count: u32,
}

/// The activation record of one call.
struct CallFrame<'a> {
    loaded: &'a LoadedProgram,
    first_local: usize,
}

impl Evaluator<'_> {
    /// Inlined, so that a leaf costs no call and each call site has its own branch-predictor entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn evaluate_expression(&mut self, expression: &Expression, frame: &CallFrame) -> EvalResult {
        if let ExprKind::Read(variable) = expression.kind {
            match variable {
                Variable::Local(local) => Ok(self.locals[frame.first_local + local.index()]),
                Variable::Global(global) => self.access_global(global, expression, frame).map(|word| *word),
            }
        } else if let ExprKind::Int(value) = expression.kind {
            Ok(value)
        } else {
            self.evaluate_compound(expression, frame)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn evaluate_compound(&mut self, expression: &Expression, frame: &CallFrame) -> EvalResult {
        match &expression.kind {
            ExprKind::Int(_) | ExprKind::Read(_) => unreachable!("`evaluate_expression` handles the leaves"),
            &ExprKind::Bool(boolean) => Ok(boolean.into()),
            &ExprKind::Function(id) => Ok(frame.loaded.get_function_value(id)),
            &ExprKind::BuiltIn(built_in) => Ok(get_built_in_value(built_in)),
            &ExprKind::FunctionCell(global) => {
                self.access_global(global, expression, frame).map(|word| *word)
            }
            ExprKind::Declare(variable, value) => self.evaluate_declaration(*variable, value, frame),
            ExprKind::Assign(variable, value) => {
                self.evaluate_assignment(*variable, value, expression, frame)
            }
            ExprKind::AssignElement(operands) => self.assign_element(operands, expression, frame),
            ExprKind::Unary(op, operand) => self.evaluate_unary(*op, operand, frame),
            ExprKind::Chain(first, links) => self.evaluate_chain(first, links, frame),
            ExprKind::Call(callee, arguments) => match callee.kind {
                ExprKind::BuiltIn(RuntimeFunction::ArrayGet) => {
                    self.evaluate_element(arguments, expression, frame)
                }
                ExprKind::BuiltIn(built_in) => self.call_built_in(built_in, arguments, expression, frame),
                _ => self.evaluate_call(callee, arguments, expression, frame),
            },
            ExprKind::If(condition, then_branch, else_branch) => {
                self.evaluate_if(condition, then_branch, else_branch.as_deref(), frame)
            }
            ExprKind::While(condition, body) => self.evaluate_while(condition, body, frame),
            ExprKind::Block(items) => self.evaluate_block(items, &expression.ty, frame),
            ExprKind::Break => Err(Unwind::Break),
            ExprKind::Continue => Err(Unwind::Continue),
            ExprKind::Return(value) => self.evaluate_return(value.as_deref(), frame),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn access_global(
        &mut self,
        global: GlobalId,
        node: &Expression,
        frame: &CallFrame,
    ) -> Result<&mut Word, Unwind> {
        let slots = &frame.loaded.global_slots;
        if slots[global].initialized_flag.is_some_and(|flag| self.interpreter.globals[slots[flag].index] == 0)
        {
            return Err(self.raise_uninitialized_variable(node));
        }
        Ok(&mut self.interpreter.globals[slots[global].index])
    }

    #[inline(never)]
    fn evaluate_declaration(
        &mut self,
        variable: Variable,
        value: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let value = self.evaluate_expression(value, frame)?;
        match variable {
            Variable::Local(local) => self.locals[frame.first_local + local.index()] = value,
            Variable::Global(global) => {
                let slots = &frame.loaded.global_slots;
                self.interpreter.globals[slots[global].index] = value;
                if let Some(flag) = slots[global].initialized_flag {
                    self.interpreter.globals[slots[flag].index] = 1;
                }
            }
        }
        Ok(0)
    }

    #[inline(never)]
    fn evaluate_assignment(
        &mut self,
        variable: Variable,
        value: &Expression,
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let value = self.evaluate_expression(value, frame)?;
        match variable {
            Variable::Local(local) => self.locals[frame.first_local + local.index()] = value,
            Variable::Global(global) => *self.access_global(global, node, frame)? = value,
        }
        Ok(value)
    }

    #[inline(never)]
    fn evaluate_element(
        &mut self,
        operands: &[Expression],
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let array = self.evaluate_expression(&operands[0], frame)?;
        let index = self.evaluate_expression(&operands[1], frame)?;
        self.interpreter
            .heap
            .get_element(array, index)
            .map_err(|error| self.raise_error(error, Some(node.span)))
    }

    #[inline(never)]
    fn assign_element(
        &mut self,
        operands: &[Expression; 3],
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let array = self.evaluate_expression(&operands[0], frame)?;
        let index = self.evaluate_expression(&operands[1], frame)?;
        let value = self.evaluate_expression(&operands[2], frame)?;
        self.interpreter
            .heap
            .set_element(array, index, value)
            .map_err(|error| self.raise_error(error, Some(node.span)))?;
        Ok(value)
    }

    #[inline(never)]
    fn evaluate_unary(&mut self, op: UnaryOp, operand: &Expression, frame: &CallFrame) -> EvalResult {
        let operand = self.evaluate_expression(operand, frame)?;
        Ok(match op {
            UnaryOp::Negate => operand.wrapping_neg(),
            UnaryOp::Not => operand ^ 1,
        })
    }

    #[inline(never)]
    fn evaluate_chain(&mut self, first: &Expression, links: &[ChainLink], frame: &CallFrame) -> EvalResult {
        let mut left = self.evaluate_expression(first, frame)?;
        for link in links {
            if matches!((link.operator, left), (Operator::And, 0) | (Operator::Or, 1)) {
                continue;
            }
            let right = self.evaluate_expression(&link.operand, frame)?;
            left = match link.operator {
                Operator::And | Operator::Or => right,
                Operator::Comparison(condition) => Condition::evaluate(condition, left, right).into(),
                Operator::Arithmetic(op) => BinaryOp::evaluate(op, left, right)
                    .ok_or_else(|| self.raise_division_error(right, link))?,
            };
        }
        Ok(left)
    }

    #[inline(never)]
    fn evaluate_if(
        &mut self,
        condition: &Expression,
        then_branch: &Expression,
        else_branch: Option<&Expression>,
        frame: &CallFrame,
    ) -> EvalResult {
        match (self.evaluate_expression(condition, frame)? != 0, else_branch) {
            (true, Some(_)) => self.evaluate_expression(then_branch, frame),
            (false, Some(else_branch)) => self.evaluate_expression(else_branch, frame),
            (true, None) => self.evaluate_expression(then_branch, frame).map(|_| 0),
            (false, None) => Ok(0),
        }
    }

    #[inline(never)]
    fn evaluate_while(&mut self, condition: &Expression, body: &Expression, frame: &CallFrame) -> EvalResult {
        loop {
            self.count_step(condition)?;
            let iteration = match self.evaluate_expression(condition, frame) {
                Ok(0) => return Ok(0),
                Ok(_) => self.evaluate_expression(body, frame),
                unwound => unwound,
            };
            match iteration {
                Ok(_) | Err(Unwind::Continue) => {}
                Err(Unwind::Break) => return Ok(0),
                Err(unwind) => return Err(unwind),
            }
        }
    }

    #[inline(never)]
    fn evaluate_block(&mut self, items: &[Expression], ty: &Type, frame: &CallFrame) -> EvalResult {
        let mut last = 0;
        for item in items {
            last = self.evaluate_expression(item, frame)?;
        }
        Ok(if matches!(ty, Type::Unit) { 0 } else { last })
    }

    #[inline(never)]
    fn evaluate_return(&mut self, value: Option<&Expression>, frame: &CallFrame) -> EvalResult {
        self.return_value = value.map_or(Ok(0), |value| self.evaluate_expression(value, frame))?;
        Err(Unwind::Return)
    }

    #[inline(never)]
    fn call_built_in(
        &mut self,
        built_in: RuntimeFunction,
        arguments: &[Expression],
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let mut values = Arguments::default();
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.evaluate_expression(argument, frame)?;
        }
        built_ins::call_built_in(built_in, values, &mut self.interpreter.heap, self.host)
            .map_err(|error| self.raise_error(error, Some(node.span)))
    }

    #[inline(never)]
    fn evaluate_call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let first_local = self.locals.len();
        let result = match callee.kind {
            ExprKind::Function(id) => self.push_arguments(arguments, frame).and_then(|()| {
                self.call_function(node, frame.loaded, &frame.loaded.program.functions[id], first_local)
            }),
            _ => self.evaluate_indirect_call(callee, arguments, node, frame),
        };
        // This also pops the earlier arguments if a later one exits with `break`.
        self.locals.truncate(first_local);
        result
    }

    #[inline(never)]
    fn evaluate_indirect_call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        node: &Expression,
        frame: &CallFrame,
    ) -> EvalResult {
        let function_index = self.evaluate_expression(callee, frame)? as usize;
        if let Some(&(built_in, ..)) = BUILT_INS.get(function_index) {
            return self.call_built_in(built_in, arguments, node, frame);
        }
        let (loaded, id) = self.interpreter.functions[function_index - BUILT_INS.len()].clone();
        let first_local = self.locals.len();
        self.push_arguments(arguments, frame)?;
        self.call_function(node, &loaded, &loaded.program.functions[id], first_local)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_arguments(&mut self, arguments: &[Expression], frame: &CallFrame) -> Result<(), Unwind> {
        for argument in arguments {
            let value = self.evaluate_expression(argument, frame)?;
            self.locals.push(value);
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn call_function(
        &mut self,
        node: &Expression,
        loaded: &LoadedProgram,
        function: &Function,
        first_local: usize,
    ) -> EvalResult {
        self.count_step(node)?;
        let stack_used = self.stack_top.abs_diff(get_stack_address()) + size_of_val(&self.locals[..]);
        let result = if stack_used < STACK_BYTES {
            self.evaluate_body(loaded, function, first_local)
        } else {
            Err(Unwind::StackOverflow)
        };
        match result {
            Err(Unwind::StackOverflow) => Err(self.attribute_overflow(node)),
            result => result,
        }
    }

    /// Evaluates the body of `function`, whose arguments are in `locals` from `first_local` on.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn evaluate_body(
        &mut self,
        loaded: &LoadedProgram,
        function: &Function,
        first_local: usize,
    ) -> EvalResult {
        self.locals.resize(first_local + function.locals.len(), 0);
        match self.evaluate_expression(&function.body, &CallFrame { loaded, first_local }) {
            Err(Unwind::Return) => Ok(self.return_value),
            Ok(_) if matches!(function.signature.result, Type::Unit) => Ok(0),
            Ok(_) if matches!(function.body.ty, Type::Unit) => Err(self.raise_missing_return(function)),
            result => result,
        }
    }

    #[inline]
    fn count_step(&mut self, node: &Expression) -> Result<(), Unwind> {
        self.step_count = self.step_count.wrapping_add(1);
        if self.step_count.is_multiple_of(STEPS_PER_POLL) { self.poll_host(node) } else { Ok(()) }
    }
}

/// The cold paths, kept out of line so that their large temporaries do not enlarge the recursive frames.
impl Evaluator<'_> {
    #[cold]
    fn poll_host(&mut self, node: &Expression) -> Result<(), Unwind> {
        self.host.poll_interrupt().map_err(|halt| self.raise_error(halt.into(), Some(node.span)))
    }

    #[cold]
    fn raise_division_error(&mut self, divisor: Word, link: &ChainLink) -> Unwind {
        self.raise_error(
            if divisor == 0 { RuntimeError::DivisionByZero } else { RuntimeError::DivisionOverflow },
            Some(link.span),
        )
    }

    #[cold]
    fn raise_uninitialized_variable(&mut self, node: &Expression) -> Unwind {
        self.raise_error(RuntimeError::UninitializedVariable, Some(node.span))
    }

    #[cold]
    fn raise_missing_return(&mut self, function: &Function) -> Unwind {
        self.raise_error(RuntimeError::MissingReturn, Some(function.get_closing_brace()))
    }

    /// Attributes a stack overflow to the first call that is unwound twice, since the innermost call may not
    /// be part of the recursion.
    #[cold]
    fn attribute_overflow(&mut self, call: &Expression) -> Unwind {
        if self.overflowed_calls.contains(&call.span) {
            return self.raise_error(RuntimeError::StackOverflow, Some(call.span));
        }
        self.overflowed_calls.push(call.span);
        Unwind::StackOverflow
    }

    #[cold]
    fn raise_error(&mut self, error: RuntimeError, span: Option<Span>) -> Unwind {
        self.error = Some(error.to_diagnostic(span));
        Unwind::Error
    }

    fn take_diagnostic(&mut self) -> Diagnostic {
        self.error.take().unwrap_or_else(|| {
            RuntimeError::StackOverflow.to_diagnostic(self.overflowed_calls.first().copied())
        })
    }
}

#[inline(never)]
fn get_built_in_value(built_in: RuntimeFunction) -> Word {
    BUILT_INS
        .iter()
        .position(|entry| entry.0 == built_in)
        .expect("`BUILT_INS` lists every first-class built-in") as Word
}

#[inline(always)]
fn get_stack_address() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}
