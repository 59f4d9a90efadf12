//! Lowers the typed tree to IR: each expression becomes instructions that compute its value into a variable.
//!
//! ```text
//! 1 + 2 * 3   =>   LoadIntConst(1, x1)
//!                  LoadIntConst(2, x2)
//!                  LoadIntConst(3, x3)
//!                  Call(*, [x2, x3], x4)
//!                  Call(+, [x1, x4], x5)
//! ```

use super::*;
use crate::compiler::ir::{
    self, BlockId, Callee, ENTRY, FunctionBuilder, InsertionPoint, MemoryAccess, Op, Operand, TerminatorKind,
    TrapCode, Var,
};
use rustc_hash::FxHashMap;

pub fn lower_program(program: &Program) -> ir::Module {
    let mut globals = IndexVec::new();
    let mut name_counts = FxHashMap::<Rc<str>, u32>::default();
    let lower_global = |global: &Global| {
        let storage = global.storage?;
        let name_count = name_counts.entry(global.name.clone()).or_default();
        *name_count += 1;
        Some(globals.push(ir::Global {
            name: global.name.clone(),
            duplicate_index: *name_count - 1,
            storage,
            initial_value: global.initial_value,
            origin: global.span.into(),
            may_be_uninitialized: global.initialized_flag.is_some(),
        }))
    };
    let module_globals = program.globals.iter().map(lower_global).collect();
    let functions = program
        .functions
        .indices()
        .map(|id| FunctionLowering::new(program, &module_globals, id).lower_function());
    ir::Module { functions: functions.collect(), globals, literals: IndexVec::new(), scheme: None }
}

struct FunctionLowering<'a> {
    program: &'a Program,
    /// Maps each of the program's globals to the module's, or to `None` if it is lowered as a local.
    module_globals: &'a IndexVec<GlobalId, Option<GlobalId>>,
    id: FunctionId,
    builder: FunctionBuilder,
    variables: FxHashMap<Variable, Var>,
    /// The sequence number of the last assignment to each variable, in lowering order.
    last_assignment: FxHashMap<Var, usize>,
    assignment_count: usize,
    /// The enclosing loops, innermost last.
    loops: Vec<LoopTargets>,
}

/// The targets of `continue` and `break`.
struct LoopTargets {
    test: BlockId,
    end: BlockId,
}

/// An evaluated operand that is live while the operands to its right are evaluated.
struct PendingOperand {
    value: Var,
    span: Span,
    evaluated_at: InsertionPoint,
    assignments_before: usize,
}

impl<'a> FunctionLowering<'a> {
    fn new(
        program: &'a Program,
        module_globals: &'a IndexVec<GlobalId, Option<GlobalId>>,
        id: FunctionId,
    ) -> Self {
        let function = &program.functions[id];
        FunctionLowering {
            program,
            module_globals,
            id,
            builder: FunctionBuilder::new(function.name.clone(), function.span),
            variables: FxHashMap::default(),
            last_assignment: FxHashMap::default(),
            assignment_count: 0,
            loops: Vec::new(),
        }
    }

    fn lower_function(mut self) -> ir::Function {
        let Function { signature, locals, body, .. } = &self.program.functions[self.id];
        for (local, name) in locals.iter_enumerated().take(signature.parameters.len()) {
            self.variables.insert(Variable::Local(local), self.builder.add_parameter(name.clone()));
        }
        if self.id == ENTRY {
            self.initialize_function_cells();
        }
        let value = self.lower_expression(body);
        let closing_brace = self.program.functions[self.id].get_closing_brace();
        match value {
            _ if signature.result == Type::Unit => {
                self.builder.emit_terminator(TerminatorKind::Return, &[], body.span)
            }
            Some(value) => self.builder.emit_terminator(TerminatorKind::Return, &[value.into()], body.span),
            None => self.builder.emit_terminator(
                TerminatorKind::Trap(TrapCode::MissingReturn),
                &[],
                closing_brace,
            ),
        }
        self.builder.into_function()
    }

    fn initialize_function_cells(&mut self) {
        for (id, function) in self.program.functions.iter_enumerated() {
            if let Some(cell) = function.cell {
                let address = self.builder.emit_to_temporary(
                    Op::LoadFunction(Callee::Function(id)),
                    &[],
                    function.span,
                );
                self.write_variable(Variable::Global(cell), address, function.span);
            }
        }
    }

    /// Returns the variable that holds the value of `expression`, or `None` if its type is Unit.
    fn lower_expression(&mut self, expression: &Expression) -> Option<Var> {
        let span = expression.span;
        let value = match &expression.kind {
            &ExprKind::Int(value) => {
                Some(self.builder.emit_to_temporary(Op::Copy, &[Operand::Int(value)], span))
            }
            &ExprKind::Bool(condition_value) => {
                Some(self.builder.emit_to_temporary(Op::Copy, &[Operand::Bool(condition_value)], span))
            }
            &ExprKind::Function(id) => {
                Some(self.builder.emit_to_temporary(Op::LoadFunction(Callee::Function(id)), &[], span))
            }
            &ExprKind::BuiltIn(built_in) => {
                Some(self.builder.emit_to_temporary(Op::LoadFunction(Callee::Runtime(built_in)), &[], span))
            }
            &ExprKind::FunctionCell(cell) => Some(self.read_variable(Variable::Global(cell), span)),
            &ExprKind::Read(variable) => Some(self.read_variable(variable, span)),
            ExprKind::Declare(variable, value) => self.lower_declaration(*variable, value, span),
            ExprKind::Assign(variable, value) => {
                let value = self.lower_value(value);
                self.check_initialized(*variable, span);
                self.write_variable(*variable, value, span);
                Some(value)
            }
            ExprKind::AssignElement(operands) => {
                let operands = self.lower_operands(&operands[..]);
                self.lower_built_in(RuntimeFunction::ArraySet, &operands, &Type::Unit, span);
                Some(operands[2])
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.lower_value(operand);
                Some(self.builder.emit_to_temporary(Op::Unary(*op), &[operand.into()], span))
            }
            ExprKind::Chain(first, links) => Some(self.lower_chain(first, links)),
            ExprKind::Call(callee, arguments) => self.lower_call(callee, arguments, &expression.ty, span),
            ExprKind::If(condition, then_branch, else_branch) => {
                self.lower_if(condition, then_branch, else_branch.as_deref(), expression)
            }
            ExprKind::While(condition, body) => self.lower_while(condition, body, span),
            ExprKind::Block(items) => items.iter().fold(None, |_, item| self.lower_expression(item)),
            ExprKind::Break => {
                self.emit_exit(TerminatorKind::Jump(self.get_innermost_loop().end), None, span)
            }
            ExprKind::Continue => {
                self.emit_exit(TerminatorKind::Jump(self.get_innermost_loop().test), None, span)
            }
            ExprKind::Return(value) => {
                let value = value.as_ref().and_then(|value| self.lower_expression(value));
                self.emit_exit(TerminatorKind::Return, value, span)
            }
        };
        value.filter(|_| expression.ty != Type::Unit)
    }

    /// Like `lower_expression`, but materializes Unit as 0.
    fn lower_value(&mut self, expression: &Expression) -> Var {
        let value = self.lower_expression(expression);
        value.unwrap_or_else(|| self.builder.emit_to_temporary(Op::Copy, &[Operand::Int(0)], expression.span))
    }

    fn lower_operands<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) -> Vec<Var> {
        let mut pending_operands = Vec::new();
        for expression in expressions {
            let value = self.lower_value(expression);
            pending_operands.push(self.defer_operand(value, expression.span));
        }
        let mut values: Vec<Var> =
            pending_operands.into_iter().rev().map(|operand| self.resolve_operand(operand)).collect();
        values.reverse();
        values
    }

    fn defer_operand(&self, value: Var, span: Span) -> PendingOperand {
        PendingOperand {
            value,
            span,
            evaluated_at: self.builder.get_insertion_point(),
            assignments_before: self.assignment_count,
        }
    }

    /// Returns the operand's variable, unless a later operand assigned to it, as in `x + (x = 5)`. In that
    /// case, inserts a copy at the point where the operand was evaluated.
    fn resolve_operand(&mut self, operand: PendingOperand) -> Var {
        if self.last_assignment.get(&operand.value).is_none_or(|&last| last <= operand.assignments_before) {
            return operand.value;
        }
        let copy = self.builder.add_variable(None);
        self.builder.insert_instruction(
            operand.evaluated_at,
            Op::Copy,
            &[operand.value.into()],
            Some(copy),
            operand.span,
        );
        copy
    }

    fn lower_chain(&mut self, first: &Expression, links: &[ChainLink]) -> Var {
        let (mut left, mut left_span) = (self.lower_value(first), first.span);
        for link in links {
            left = match link.operator {
                Operator::Arithmetic(op) => self.lower_binary(Op::Binary(op), left, left_span, link),
                Operator::Comparison(condition) => {
                    self.lower_binary(Op::Compare(condition), left, left_span, link)
                }
                Operator::And | Operator::Or => self.lower_short_circuit(left, link),
            };
            left_span = link.span;
        }
        left
    }

    fn lower_binary(&mut self, op: Op, left: Var, left_span: Span, link: &ChainLink) -> Var {
        let pending_operands = self.defer_operand(left, left_span);
        let right = self.lower_value(&link.operand);
        let left = self.resolve_operand(pending_operands);
        self.builder.emit_to_temporary(op, &[left.into(), right.into()], link.span)
    }

    fn lower_short_circuit(&mut self, left: Var, link: &ChainLink) -> Var {
        let [right, skip, end] = [(); 3].map(|()| self.builder.create_block(link.span));
        let is_or = link.operator == Operator::Or;
        self.builder.emit_branch(left, if is_or { [skip, right] } else { [right, skip] }, link.span);

        self.builder.switch_to_block(right);
        let value = self.lower_value(&link.operand);
        let result = self.builder.emit_to_temporary(Op::Copy, &[value.into()], link.span);
        self.builder.emit_jump(end, link.span);

        self.builder.switch_to_block(skip);
        self.builder.emit_copy(Operand::Bool(is_or), result, link.span);
        self.builder.emit_jump(end, link.span);
        self.builder.switch_to_block(end);
        result
    }

    fn lower_if(
        &mut self,
        condition: &Expression,
        then_branch: &Expression,
        else_branch: Option<&Expression>,
        expression: &Expression,
    ) -> Option<Var> {
        let condition_value = self.lower_value(condition);
        let [then_block, else_block] = [(); 2].map(|()| self.builder.create_block(expression.span));
        let end = if else_branch.is_some() { self.builder.create_block(expression.span) } else { else_block };
        self.builder.emit_branch(condition_value, [then_block, else_block], expression.span);

        let mut result = None;
        for (block, branch) in [(then_block, Some(then_branch)), (else_block, else_branch)] {
            let Some(branch) = branch else { continue };
            self.builder.switch_to_block(block);
            if let Some(value) = self.lower_expression(branch).filter(|_| expression.ty != Type::Unit) {
                let result = *result.get_or_insert_with(|| self.builder.add_variable(None));
                self.builder.emit_copy(value, result, expression.span);
            }
            self.builder.emit_jump(end, expression.span);
        }
        self.builder.switch_to_block(end);
        result
    }

    fn lower_while(&mut self, condition: &Expression, body: &Expression, span: Span) -> Option<Var> {
        let [test, body_block, end] = [(); 3].map(|()| self.builder.create_block(span));
        self.loops.push(LoopTargets { test, end });
        self.builder.emit_jump(test, span);

        self.builder.switch_to_block(test);
        let condition_value = self.lower_value(condition);
        self.builder.emit_branch(condition_value, [body_block, end], span);

        self.builder.switch_to_block(body_block);
        self.lower_expression(body);
        self.builder.emit_jump(test, span);

        self.loops.pop();
        self.builder.switch_to_block(end);
        None
    }

    fn get_innermost_loop(&self) -> &LoopTargets {
        self.loops.last().expect("the checker allows `break` and `continue` only in a loop")
    }

    /// Terminates the block with `exit`. Subsequent code goes into an unreachable block, which the builder
    /// drops.
    fn emit_exit(&mut self, exit: TerminatorKind, value: Option<Var>, span: Span) -> Option<Var> {
        self.builder.emit_terminator(exit, value.map(Operand::Var).as_slice(), span);
        let unreachable = self.builder.create_block(span);
        self.builder.switch_to_block(unreachable);
        None
    }

    fn lower_call(
        &mut self,
        function: &Expression,
        arguments: &[Expression],
        ty: &Type,
        span: Span,
    ) -> Option<Var> {
        let callee = match function.kind {
            ExprKind::Function(id) => Callee::Function(id),
            ExprKind::BuiltIn(built_in) => {
                let arguments = self.lower_operands(arguments);
                return self.lower_built_in(built_in, &arguments, ty, span);
            }
            ExprKind::FunctionCell(cell) => {
                Callee::Global(self.module_globals[cell].expect("a cell is in memory"))
            }
            _ => Callee::Indirect,
        };
        let operands = self
            .lower_operands((callee == Callee::Indirect).then_some(function).into_iter().chain(arguments));
        self.emit_call(callee, &operands, ty, span)
    }

    fn emit_call(&mut self, callee: Callee, operands: &[Var], ty: &Type, span: Span) -> Option<Var> {
        let operands: Vec<Operand> = operands.iter().map(|&var| var.into()).collect();
        let result = (*ty != Type::Unit).then(|| self.builder.add_variable(None));
        self.builder.emit_instruction(Op::Call(callee), &operands, result, span);
        result
    }

    /// Lowers array accesses inline, and every other built-in to a call of the runtime.
    fn lower_built_in(
        &mut self,
        built_in: RuntimeFunction,
        arguments: &[Var],
        ty: &Type,
        span: Span,
    ) -> Option<Var> {
        match (built_in, arguments) {
            (RuntimeFunction::ArrayGet, &[array, index]) => {
                let elements = self.emit_bounds_check(array.into(), index.into(), span);
                Some(self.builder.emit_to_temporary(
                    Op::Load(MemoryAccess::ELEMENT),
                    &[elements, index.into()],
                    span,
                ))
            }
            (RuntimeFunction::ArraySet, &[array, index, value]) => {
                let elements = self.emit_bounds_check(array.into(), index.into(), span);
                self.builder.emit_instruction(
                    Op::Store(MemoryAccess::ELEMENT),
                    &[elements, index.into(), value.into()],
                    None,
                    span,
                );
                None
            }
            (RuntimeFunction::ArrayLength, &[array]) => {
                let elements =
                    self.builder.emit_to_temporary(Op::Load(MemoryAccess::ELEMENTS), &[array.into()], span);
                let check = Op::Check(Condition::NotEqual, TrapCode::DeletedArray);
                self.builder.emit_instruction(check, &[elements.into(), Operand::Int(0)], None, span);
                Some(self.builder.emit_to_temporary(Op::Load(MemoryAccess::LENGTH), &[array.into()], span))
            }
            _ => self.emit_call(Callee::Runtime(built_in), arguments, ty, span),
        }
    }

    /// Checks `index` and returns the element pointer. A deleted array has length 0, so it fails the same
    /// check.
    fn emit_bounds_check(&mut self, array: Operand, index: Operand, span: Span) -> Operand {
        let length = self.builder.emit_to_temporary(Op::Load(MemoryAccess::LENGTH), &[array], span);
        let elements =
            self.builder.emit_to_temporary(Op::Load(MemoryAccess::ELEMENTS), &[array], span).into();
        let check = Op::Check(Condition::Below, TrapCode::IndexOutOfBounds);
        self.builder.emit_instruction(
            check,
            &[index, length.into(), index, length.into(), elements],
            None,
            span,
        );
        elements
    }

    fn lower_declaration(&mut self, variable: Variable, value: &Expression, span: Span) -> Option<Var> {
        let value = self.lower_value(value);
        self.write_variable(variable, value, span);
        if let Some(flag) = self.find_initialized_flag(variable) {
            self.builder.emit_instruction(Op::StoreGlobal(flag), &[Operand::Bool(true)], None, span);
        }
        None
    }

    fn read_variable(&mut self, variable: Variable, span: Span) -> Var {
        self.check_initialized(variable, span);
        match self.find_module_global(variable) {
            Some(global) => self.builder.emit_to_temporary(Op::LoadGlobal(global), &[], span),
            None => self.variables[&variable],
        }
    }

    fn write_variable(&mut self, variable: Variable, value: Var, span: Span) {
        if let Some(global) = self.find_module_global(variable) {
            return self.builder.emit_instruction(Op::StoreGlobal(global), &[value.into()], None, span);
        }
        let name = match variable {
            Variable::Local(local) => &self.program.functions[self.id].locals[local],
            Variable::Global(global) => &self.program.globals[global].name,
        };
        let var =
            *self.variables.entry(variable).or_insert_with(|| self.builder.add_variable(Some(name.clone())));
        self.assignment_count += 1;
        self.last_assignment.insert(var, self.assignment_count);
        self.builder.emit_copy(value, var, span);
    }

    /// Checks the initialization flag of `variable`. Top-level code cannot reference a variable before its
    /// declaration, so only functions need the check.
    fn check_initialized(&mut self, variable: Variable, span: Span) {
        if let Some(flag) = self.find_initialized_flag(variable).filter(|_| self.id != ENTRY) {
            let is_initialized = self.builder.emit_to_temporary(Op::LoadGlobal(flag), &[], span);
            let check = Op::Check(Condition::NotEqual, TrapCode::UninitializedVariable);
            self.builder.emit_instruction(check, &[is_initialized.into(), Operand::Bool(false)], None, span);
        }
    }

    fn find_initialized_flag(&self, variable: Variable) -> Option<GlobalId> {
        let Variable::Global(global) = variable else { return None };
        self.module_globals[self.program.globals[global].initialized_flag?]
    }

    fn find_module_global(&self, variable: Variable) -> Option<GlobalId> {
        let Variable::Global(global) = variable else { return None };
        self.module_globals[global]
    }
}
