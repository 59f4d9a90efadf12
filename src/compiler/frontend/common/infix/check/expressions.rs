//! The typing rule of each kind of expression.

use super::*;
use crate::compiler::ir::{BinaryOp, Condition, UnaryOp};
use ast::ExprKind as Syntax;

/// The result of a typing rule: the typed node without its span.
type RuleResult = CheckResult<(ExprKind, Type)>;

impl TypeChecker<'_> {
    pub(super) fn check_expression(&mut self, expression: &ast::Expression) -> CheckResult<Expression> {
        let span = expression.span;
        let (kind, ty) = match &expression.kind {
            &Syntax::Int(value) => Ok((ExprKind::Int(value), Type::Int)),
            &Syntax::Bool(boolean) => Ok((ExprKind::Bool(boolean), Type::Bool)),
            Syntax::Name(name) => self.check_name(name).map(|actual| (actual.kind, actual.ty)),
            Syntax::Call(name, arguments) => self.check_call(name, arguments, span),
            Syntax::Index(name, index) => self.check_element(name, index).map(|operands| {
                (build_built_in_call(RuntimeFunction::ArrayGet, span, operands.into()).kind, Type::Int)
            }),
            Syntax::Unary(op, operand) => self.check_unary(*op, operand, span),
            Syntax::Chain(first, links) => self.check_chain(first, links),
            Syntax::Assign(target, value) => self.check_assignment(target, value),
            Syntax::CompoundAssign(name, op, value) => self.check_compound_assignment(name, *op, value, span),
            Syntax::Print(value) => self.check_print(value, span),
            Syntax::PrintChar(code) => self.check_print_char(code, span),
            Syntax::Block(sequence) => self.check_block(sequence),
            Syntax::If(condition, then_branch, else_branch) => {
                self.check_if(condition, then_branch, else_branch.as_deref())
            }
            Syntax::While(condition, body) => self.check_while(condition, body),
            Syntax::Break => self.check_loop_exit(ExprKind::Break, "break", span),
            Syntax::Continue => self.check_loop_exit(ExprKind::Continue, "continue", span),
            Syntax::Return(value) => self.check_return(value.as_deref(), span),
        }?;
        self.record_type(span, &ty);
        Ok(Expression { kind, ty, span })
    }

    /// Checks that `tree` has type `ty`. On a mismatch, `message_prefix` starts the error message.
    fn check_against_type(
        &mut self,
        tree: &ast::Expression,
        ty: &Type,
        message_prefix: impl FnOnce() -> String,
    ) -> CheckResult<Expression> {
        let expression = self.check_expression(tree)?;
        require_type(&expression, ty, message_prefix)?;
        Ok(expression)
    }

    fn check_call(&mut self, name: &Name, arguments: &[ast::Expression], span: Span) -> RuleResult {
        let callee = self.check_name(name)?;
        let Type::Function(signature) = callee.ty.clone() else {
            return Err(report_error(name.span, format!("`{}` is {}, not a function", name.text, callee.ty)));
        };
        let (expected, actual) = (signature.parameters.len(), arguments.len());
        if expected != actual {
            let plural = if expected == 1 { "" } else { "s" };
            let message = format!("`{}` takes {expected} argument{plural}, but is given {actual}", name.text);
            return Err(report_error(span, message).with_label(format!("its type is {signature}")));
        }
        let arguments = arguments.iter().zip(&signature.parameters);
        let arguments = arguments
            .map(|(argument, ty)| self.check_against_type(argument, ty, || format!("`{}` needs", name.text)));
        Ok((ExprKind::Call(callee.into(), arguments.collect::<CheckResult<_>>()?), signature.result.clone()))
    }

    fn check_element(&mut self, name: &Name, index: &ast::Expression) -> CheckResult<[Expression; 2]> {
        let array = self.check_name(name)?;
        require_type(&array, &Type::IntArray, || "indexing needs".into())?;
        Ok([array, self.check_against_type(index, &Type::Int, || "an index must be".into())?])
    }

    fn check_unary(&mut self, op: UnaryOp, operand: &ast::Expression, span: Span) -> RuleResult {
        let ty = if op == UnaryOp::Not { Type::Bool } else { Type::Int };
        self.record_operator(op.get_symbol(), &[&ty], &ty, span);
        let operand = self.check_against_type(operand, &ty, || format!("`{}` needs", op.get_symbol()))?;
        Ok((ExprKind::Unary(op, operand.into()), ty))
    }

    fn check_chain(&mut self, first: &ast::Expression, links: &[ast::ChainLink]) -> RuleResult {
        let first = self.check_expression(first)?;
        let mut ty = first.ty.clone();
        let mut checked: Vec<ChainLink> = Vec::new();
        for &ast::ChainLink { operator, ref operand, span } in links {
            let message_prefix = || format!("`{}` needs", operator.get_symbol());
            let (operands, result) = match operator {
                Operator::Arithmetic(_) => (Type::Int, Type::Int),
                Operator::Comparison(Condition::Equal | Condition::NotEqual) => (ty.clone(), Type::Bool),
                Operator::Comparison(_) => (Type::Int, Type::Bool),
                Operator::And | Operator::Or => (Type::Bool, Type::Bool),
            };
            self.record_operator(operator.get_symbol(), &[&operands, &operands], &result, span);
            match checked.last() {
                None => require_type(&first, &operands, message_prefix)?,
                Some(left) if ty != operands => {
                    let help = "to ask whether `b` is between two numbers, write `a < b and b < c`";
                    return Err(report_mismatch(left.span, &ty, &operands, message_prefix())
                        .with_label(COMPARISON_LABEL)
                        .with_help(help));
                }
                Some(_) => {}
            }
            let operand = self.check_against_type(operand, &operands, message_prefix)?;
            self.record_type(span, &result);
            checked.push(ChainLink { operator, operand, span });
            ty = result;
        }
        Ok((ExprKind::Chain(first.into(), checked), ty))
    }

    fn check_assignment(&mut self, target: &ast::Expression, value: &ast::Expression) -> RuleResult {
        match &target.kind {
            Syntax::Name(name) => {
                let Expression { kind: ExprKind::Read(variable), ty, .. } = self.check_expression(target)?
                else {
                    return Err(report_error(
                        name.span,
                        format!("`{}` is a function, and can't be assigned to", name.text),
                    ));
                };
                let value = self.check_against_type(value, &ty, || format!("`{}` holds", name.text))?;
                Ok((ExprKind::Assign(variable, value.into()), ty))
            }
            Syntax::Index(name, index) => {
                let [array, index] = self.check_element(name, index)?;
                self.record_type(target.span, &Type::Int);
                let value = self.check_against_type(value, &Type::Int, || "an element holds".into())?;
                Ok((ExprKind::AssignElement([array, index, value].into()), Type::Int))
            }
            _ => Err(report_error(target.span, "only a variable or an array's element can be assigned to")
                .with_help("to compare, write `==`")),
        }
    }

    /// Desugars `name += value` to `name = name + value`.
    fn check_compound_assignment(
        &mut self,
        name: &Name,
        op: BinaryOp,
        value: &ast::Expression,
        span: Span,
    ) -> RuleResult {
        let message_prefix = || format!("`{}=` needs", op.get_symbol());
        let old_value = self.check_name(name)?;
        self.record_operator(op.get_symbol(), &[&Type::Int, &Type::Int], &Type::Int, span);
        require_type(&old_value, &Type::Int, message_prefix)?;
        let ExprKind::Read(variable) = old_value.kind else {
            unreachable!("a name of type Int is a variable")
        };
        let link = ChainLink {
            operator: Operator::Arithmetic(op),
            operand: self.check_against_type(value, &Type::Int, message_prefix)?,
            span,
        };
        let new_value =
            Expression { kind: ExprKind::Chain(old_value.into(), vec![link]), ty: Type::Int, span };
        Ok((ExprKind::Assign(variable, new_value.into()), Type::Int))
    }

    fn check_print(&mut self, value: &ast::Expression, span: Span) -> RuleResult {
        let value = self.check_expression(value)?;
        self.record_operator("print", &[&value.ty], &Type::Unit, span);
        Ok((build_print_call(value, span).kind, Type::Unit))
    }

    fn check_print_char(&mut self, code: &ast::Expression, span: Span) -> RuleResult {
        self.record_operator("printchar", &[&Type::Int], &Type::Unit, span);
        let code = self.check_against_type(code, &Type::Int, || "`printchar` needs".into())?;
        Ok((build_built_in_call(RuntimeFunction::PrintChar, span, vec![code]).kind, Type::Unit))
    }

    fn record_operator(&mut self, symbol: &'static str, operands: &[&Type], result: &Type, span: Span) {
        self.record_symbols(|trace| {
            let parameters = operands.iter().copied().cloned().collect();
            let ty = Type::Function(Rc::new(Signature { parameters, result: result.clone() }));
            trace.record_built_in_use(symbol, ty, span);
        });
    }

    fn check_block(&mut self, sequence: &ast::Sequence) -> RuleResult {
        self.open_scope(ScopeKind::Block, sequence.span);
        let items = sequence.items.iter().map(|item| match item {
            Item::Variable(declaration) => self.check_declaration(declaration, Self::allocate_local),
            Item::Expression(expression) => self.check_expression(expression),
            Item::Function(_) => unreachable!("the parser allows functions at the top level only"),
        });
        let items = items.collect::<CheckResult<Vec<_>>>()?;
        self.close_scope();
        let ty = items.last().filter(|_| sequence.yields_last).map_or(Type::Unit, |last| last.ty.clone());
        Ok((ExprKind::Block(items), ty))
    }

    /// Checks the initializer before declaring the name, so the variable is not in scope in its initializer.
    pub(super) fn check_declaration(
        &mut self,
        declaration: &ast::Declaration,
        allocate: fn(&mut Self, &ast::Declaration, &Type) -> CheckResult<Variable>,
    ) -> CheckResult<Expression> {
        let value = self.check_expression(&declaration.value)?;
        if let Some(declared) = &declaration.annotation {
            require_type(&value, declared, || format!("`{}` is declared as", declaration.name.text))?;
        }
        let variable = allocate(self, declaration, &value.ty)?;
        self.declare_name(&declaration.name, Binding::Variable(variable), &value.ty)?;
        let kind = match (variable, evaluate_literal(&value)) {
            // Static initialization: outside a loop this executes at most once, before any use.
            (Variable::Global(global), Some(initial_value))
                if self.has_static_variables() && self.loop_depth == 0 =>
            {
                self.globals[global].initial_value = initial_value;
                ExprKind::Block(Vec::new())
            }
            _ => ExprKind::Declare(variable, value.into()),
        };
        Ok(Expression { kind, ty: Type::Unit, span: declaration.span })
    }

    fn allocate_local(&mut self, declaration: &ast::Declaration, ty: &Type) -> CheckResult<Variable> {
        if self.has_static_variables() {
            return self.allocate_global(declaration, ty);
        }
        Ok(Variable::Local(self.functions[self.current_function].locals.push(declaration.name.text.clone())))
    }

    fn has_static_variables(&self) -> bool {
        self.rules.has_static_variables && self.earlier.is_none()
    }

    fn check_if(
        &mut self,
        condition: &ast::Expression,
        then_branch: &ast::Expression,
        else_branch: Option<&ast::Expression>,
    ) -> RuleResult {
        let condition = self.check_against_type(condition, &Type::Bool, || "`if` needs".into())?;
        let then_branch = self.check_expression(then_branch)?;
        let message_prefix = || "both branches need one type: `then` gives".into();
        let else_branch = else_branch
            .map(|else_branch| self.check_against_type(else_branch, &then_branch.ty, message_prefix))
            .transpose()?;
        let ty = if else_branch.is_some() { then_branch.ty.clone() } else { Type::Unit };
        Ok((ExprKind::If(condition.into(), then_branch.into(), else_branch.map(Box::new)), ty))
    }

    fn check_while(&mut self, condition: &ast::Expression, body: &ast::Expression) -> RuleResult {
        self.loop_depth += 1;
        let condition = self.check_against_type(condition, &Type::Bool, || "`while` needs".into())?;
        let body = self.check_expression(body)?;
        self.loop_depth -= 1;
        Ok((ExprKind::While(condition.into(), body.into()), Type::Unit))
    }

    fn check_loop_exit(&self, kind: ExprKind, keyword: &str, span: Span) -> RuleResult {
        if self.loop_depth == 0 {
            return Err(report_error(span, format!("`{keyword}` stands outside any loop")));
        }
        Ok((kind, Type::Unit))
    }

    fn check_return(&mut self, value: Option<&ast::Expression>, span: Span) -> RuleResult {
        if self.current_function == ENTRY {
            return Err(report_error(span, "`return` stands outside any function"));
        }
        let function = &self.functions[self.current_function];
        let name = function.name.clone();
        let result = function.signature.result.clone();
        let value = value
            .map(|value| self.check_against_type(value, &result, || format!("`{name}` returns")))
            .transpose()?;
        if value.is_none() && result != Type::Unit {
            return Err(report_error(
                span,
                format!("`{name}` returns {result}, but this `return` has no value"),
            ));
        }
        Ok((ExprKind::Return(value.map(Box::new)), Type::Unit))
    }
}

/// Returns the value of a possibly negated literal, or `None` for any other expression.
fn evaluate_literal(expression: &Expression) -> Option<i64> {
    match &expression.kind {
        &ExprKind::Int(value) => Some(value),
        &ExprKind::Bool(boolean) => Some(boolean.into()),
        ExprKind::Unary(UnaryOp::Negate, operand) => evaluate_literal(operand).map(i64::wrapping_neg),
        _ => None,
    }
}

const COMPARISON_LABEL: &str = "a comparison gives Bool";

pub fn require_type(
    actual: &Expression,
    expected: &Type,
    message_prefix: impl FnOnce() -> String,
) -> CheckResult<()> {
    if actual.ty == *expected {
        return Ok(());
    }
    let label = match &actual.kind {
        ExprKind::Chain(_, links) if matches!(links[0].operator, Operator::Comparison(_)) => {
            Some(COMPARISON_LABEL)
        }
        ExprKind::If(_, _, None) => Some("an `if` without `else` gives Unit"),
        ExprKind::Block(items) if items.last().is_some_and(|last| last.ty != actual.ty) => {
            Some("a block that ends in `;` gives Unit")
        }
        ExprKind::Assign(..) if *expected == Type::Bool => Some("`=` assigns; to compare, write `==`"),
        ExprKind::Function(_) | ExprKind::FunctionCell(_) | ExprKind::BuiltIn(_) => {
            Some("a function that is not called")
        }
        _ => None,
    };
    Err(Diagnostic {
        label: label.map(String::from),
        ..report_mismatch(actual.span, &actual.ty, expected, message_prefix())
    })
}

fn report_mismatch(span: Span, actual: &Type, expected: &Type, message_prefix: String) -> Diagnostic {
    report_error(span, format!("{message_prefix} {expected}, but this is {actual}"))
}
