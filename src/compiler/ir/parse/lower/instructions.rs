//! Resolves the operation and the operands of each statement. The verifier checks their number and types afterwards.

use super::blocks::FunctionLowering;
use super::report_unresolved;
use crate::compiler::ir::operation_table::{OPERATORS, ResultKind, find_operator_by_name};
use crate::compiler::ir::parse::ast::{AccessAst, Atom, IrStatement, StatementForm as Form, TestOperator};
use crate::compiler::ir::parse::lexer::unquote_name;
use crate::compiler::ir::parse::{IrTokenKind, ParseResult};
use crate::compiler::ir::scheme::tagged::{self, Literal, ObjectType};
use crate::compiler::ir::*;
use strum::VariantArray;

impl FunctionLowering<'_, '_> {
    /// Lowers `statement`, which must not be a label or a phi.
    pub(super) fn lower_statement(&mut self, statement: &IrStatement) -> ParseResult<()> {
        let span = statement.span;
        let mut operands: Operands =
            statement.operands.iter().map(|atom| self.lower_operand(atom)).collect::<ParseResult<_>>()?;
        let kind = match &statement.form {
            Form::Branch(test, if_true, if_false) => {
                let condition = self.lower_test(test, &mut operands)?;
                return self.emit_branch(condition, operands, (if_true, if_false.as_ref()), span);
            }
            Form::Jump(label) => TerminatorKind::Jump(self.find_jump_target(label)?),
            Form::Return => {
                if statement.operands.first().is_some_and(|value| self.is_unit(value)) {
                    operands.clear();
                }
                TerminatorKind::Return
            }
            Form::Trap(name) => TerminatorKind::Trap(self.lower_trap(name, &mut operands, 0)?),
            Form::TailCall(name) => {
                self.context.require_convention(Some(CallingConvention::Scheme), span);
                match self.lower_call(name, &mut operands)? {
                    Op::Call(callee) => TerminatorKind::TailCall(callee),
                    _ => {
                        return Err(report_unresolved(
                            name.span,
                            "a tail call needs a function, not an operator",
                        ));
                    }
                }
            }
            _ => return self.lower_instruction(statement, operands),
        };
        self.emit_terminator(kind, operands, span);
        Ok(())
    }

    fn lower_instruction(&mut self, statement: &IrStatement, mut operands: Operands) -> ParseResult<()> {
        let op = self.lower_operation(statement, &mut operands)?;
        let has_result = match op {
            Op::Call(_) => statement.result.is_some(),
            _ => {
                let signature = op.compute_signature(&self.context.module);
                self.context.require_convention(signature.convention, statement.span);
                signature.result != ResultKind::Void
            }
        };
        let result = has_result.then(|| self.declare_result(statement));
        self.emit_instruction(Instruction { op, operands, result, origin: statement.span.into() });
        Ok(())
    }

    /// Returns the operation of `statement`, and adds to `operands` the operands that are implicit or that the text
    /// gives outside the operand list.
    fn lower_operation(&mut self, statement: &IrStatement, operands: &mut Operands) -> ParseResult<Op> {
        Ok(match &statement.form {
            Form::Copy => {
                // In lisp's IR, only `LoadBoolConst` distinguishes an untagged `true` from a tagged one.
                if let Ok(truth) = statement.operands[0].text.parse() {
                    operands[0] = Operand::Bool(truth);
                }
                Op::Copy
            }
            Form::LoadTaggedConstant => Op::Copy,
            Form::Operator(name) => {
                find_operation(name, "operator", |op| !matches!(op, Op::Generic(_) | Op::Call(_)))?
            }
            Form::Generic(name) => {
                operands
                    .push(Operand::Literal(self.context.intern_literal(Literal::Symbol(name.text.clone()))));
                find_operation(name, "generic operator", |op| matches!(op, Op::Generic(_)))?
            }
            Form::Call(name) => self.lower_call(name, operands)?,
            Form::Select(test) => Op::Select(self.lower_test(test, operands)?),
            Form::Check(test, trap) => {
                Op::Check(self.lower_test(test, operands)?, self.lower_trap(trap, operands, 2)?)
            }
            Form::Load(access) => Op::Load(self.lower_access(access, operands, 0)?),
            Form::Store(access) => Op::Store(self.lower_access(access, operands, 1)?),
            Form::WriteBarrier(access) => {
                // The infix notation does not repeat the stored value.
                if statement.operands.len() == 1 {
                    operands.push(self.find_last_stored_value().unwrap_or(operands[0]));
                }
                Op::WriteBarrier(self.lower_access(access, operands, 1)?)
            }
            Form::LoadGlobal(name) => Op::LoadGlobal(self.declare_global(name)?),
            Form::StoreGlobal(name) => Op::StoreGlobal(self.declare_global(name)?),
            Form::LoadFunction(name) => {
                let callee = self.context.find_function(name.get_callee_name(), None);
                Op::LoadFunction(callee.ok_or_else(|| self.context.report_unknown_function(name))?)
            }
            Form::Allocate(name) if &*name.text == "pair" => Op::Allocate(None),
            Form::Allocate(name) => {
                let object: ObjectType = name.text.parse().map_err(|_| {
                    report_unresolved(name.span, format!("there is no type of object `{}`", name.text))
                })?;
                operands.insert(0, Operand::Int(object.encode_header(operands.len())));
                Op::Allocate(Some(object))
            }
            Form::CheckHeap => Op::CheckHeap,
            Form::Address => Op::Address,
            _ => unreachable!("labels, phis and terminators are lowered elsewhere"),
        })
    }

    fn declare_global(&mut self, name: &Atom) -> ParseResult<GlobalId> {
        match name.kind {
            IrTokenKind::Name => Ok(self.context.declare_global(name)),
            _ => {
                Err(report_unresolved(name.span, format!("`{:.40}` is not the name of a global", name.text)))
            }
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        self.defined_names.contains(name)
    }

    fn is_unit(&self, atom: &Atom) -> bool {
        matches!(&*atom.text, "unit" | "None") && !self.is_variable(&atom.text)
    }

    /// A function's name is an operand too, as in the course's `Copy(print_int, x1)`.
    fn lower_operand(&mut self, atom: &Atom) -> ParseResult<Operand> {
        let is_undefined_name = atom.kind == IrTokenKind::Name && !self.is_variable(&atom.text);
        if is_undefined_name
            && !print::is_reserved_name(&atom.text)
            && let Some(callee) = self.context.find_function(atom.get_callee_name(), None)
        {
            let address = self.function.add_temporary();
            self.emit_instruction(Instruction::new(Op::LoadFunction(callee), &[], address, atom.span.into()));
            return Ok(address.into());
        }
        self.lower_variable_or_constant(atom)
    }

    pub(super) fn lower_variable_or_constant(&mut self, atom: &Atom) -> ParseResult<Operand> {
        if !self.is_variable(&atom.text) {
            if let Some(constant) = self.context.lower_constant(atom)? {
                return Ok(constant);
            }
            if atom.kind != IrTokenKind::Name || atom.is_function_reference() {
                return Err(report_unresolved(
                    atom.span,
                    format!("`{:.40}` is not a variable or a constant", atom.text),
                ));
            }
        }
        Ok(self.declare_variable(atom).into())
    }

    /// Resolves `callee` to the first match, in this order: a variable, an operator of every language, a function, a
    /// Scheme operator, a global, and in Scheme a foreign function.
    fn lower_call(&mut self, callee: &Atom, operands: &mut Operands) -> ParseResult<Op> {
        let is_scheme = self.context.convention == CallingConvention::Scheme;
        let name = callee.get_callee_name();
        let is_direct = callee.is_function_reference();
        let is_constant = match callee.kind {
            IrTokenKind::String => is_scheme,
            kind => matches!(kind, IrTokenKind::TaggedConstant | IrTokenKind::Number),
        };
        let operator =
            find_operator_by_name(name).filter(|operator| !is_direct || matches!(operator.op, Op::Call(_)));
        let function = self.context.find_function(name, Some(operands.len()));
        let is_named_constant =
            is_scheme && function.is_none() && print::is_reserved_name(name) && operator.is_none();
        if is_constant || is_named_constant || !is_direct && self.is_variable(name) {
            let text = if is_constant { callee.text.clone() } else { name.into() };
            operands.insert(0, self.lower_variable_or_constant(&Atom { text, ..*callee })?);
            return Ok(Op::Call(if is_scheme { Callee::Procedure } else { Callee::Indirect }));
        }
        Ok(match (operator, function) {
            (Some(operator), _) if operator.convention.is_none() => operator.op,
            (_, Some(function)) => Op::Call(function),
            (Some(operator), _) if operator.convention == Some(CallingConvention::Scheme) => {
                self.context.require_convention(operator.convention, callee.span);
                operator.op
            }
            _ if is_scheme => {
                Op::Call(Callee::C(self.context.intern_literal(Literal::String(unquote_name(name).into()))))
            }
            _ => match self.context.globals.get(name) {
                Some(&global) => Op::Call(Callee::Global(global)),
                None => return Err(self.context.report_unknown_function(callee)),
            },
        })
    }

    /// If `test` has no operator, it tests a Bool, and `false` is added to `operands` as the second operand.
    fn lower_test(&mut self, test: &TestOperator, operands: &mut Operands) -> ParseResult<Condition> {
        let Some(name) = test else {
            operands.insert(1, Operand::Bool(false));
            return Ok(Condition::NotEqual);
        };
        if name.get_callee_name() == Condition::CommonBits.get_symbol() {
            return Ok(Condition::CommonBits);
        }
        let op @ Op::Compare(condition) =
            find_operation(name, "comparison", |op| matches!(op, Op::Compare(_)))?
        else {
            unreachable!("only comparisons were searched")
        };
        self.context.require_convention(op.compute_signature(&self.context.module).convention, name.span);
        Ok(condition)
    }

    /// The first `test_operand_count` of `operands` belong to the test, and the rest to the handler of the trap
    /// `name`.
    fn lower_trap(
        &mut self,
        name: &Atom,
        operands: &mut Operands,
        test_operand_count: usize,
    ) -> ParseResult<TrapCode> {
        let candidates = TrapCode::VARIANTS.iter().copied().filter(|trap| trap.get_name() == &*name.text);
        let trap = candidates
            .max_by_key(|trap| trap.get_convention() == self.context.convention)
            .ok_or_else(|| {
                report_unresolved(name.span, format!("there is no run-time error `{}`", name.text))
                    .with_suggestion(&name.text, TrapCode::VARIANTS.iter().map(|trap| trap.get_name()))
            })?;
        self.context.require_convention(Some(trap.get_convention()), name.span);
        if trap.get_convention() == CallingConvention::Scheme && operands.len() == test_operand_count {
            operands.extend(std::iter::repeat_n(Operand::Immediate(tagged::FALSE), trap.get_operand_count()));
        }
        Ok(trap)
    }

    /// `operands` are the base, an optional index, and `value_count` stored values. A subscript adds its index.
    fn lower_access(
        &mut self,
        ast: &AccessAst,
        operands: &mut Operands,
        value_count: usize,
    ) -> ParseResult<MemoryAccess> {
        let (class, displacement, span) = match ast {
            AccessAst::Class(name) => {
                let (class, displacement) = self.find_alias_class(name)?;
                (class, displacement, name.span)
            }
            AccessAst::Subscript(subscript) => {
                let (index, displacement) = match subscript.text.parse::<i16>() {
                    Ok(constant) => (None, constant.into()),
                    Err(_) if self.is_variable(&subscript.text) => (Some(&*subscript.text), 0),
                    Err(_) => {
                        let (index, displacement) = split_displacement(&subscript.text);
                        (Some(index), displacement)
                    }
                };
                if let Some(index) = index {
                    operands.insert(
                        1,
                        self.lower_variable_or_constant(&Atom { text: index.into(), ..*subscript })?,
                    );
                }
                // The infix notation does not specify the type of the indexed Scheme object.
                let is_scheme = self.context.convention == CallingConvention::Scheme;
                (
                    if is_scheme { AliasClass::Vector } else { AliasClass::ArrayElement },
                    displacement,
                    subscript.span,
                )
            }
        };
        let has_index = class.is_indexed() && class != AliasClass::Symbol && operands.len() > 1 + value_count;
        MemoryAccess::from_displacement(class, displacement, has_index)
            .ok_or_else(|| report_unresolved(span, "this displacement does not fit a 32-bit offset"))
    }

    /// Returns the alias class called `name`, and the displacement that `name` states or implies.
    fn find_alias_class(&self, name: &Atom) -> ParseResult<(AliasClass, i64)> {
        if let Some(index) = SYMBOL_FIELD_NAMES.iter().position(|&field| field == &*name.text) {
            return Ok((AliasClass::Symbol, index as i64));
        }
        let (stem, displacement) = split_displacement(&name.text);
        let stem = self.context.lisp_names.find_original_term(stem).unwrap_or(stem);
        let classes = || AliasClass::VARIANTS.iter().copied().filter(|&class| class != AliasClass::Symbol);
        let class =
            classes().find(|class| class.get_name() == stem && (class.is_indexed() || displacement == 0));
        class.map(|class| (class, displacement)).ok_or_else(|| {
            report_unresolved(name.span, format!("there is no field `{}`", name.text))
                .with_help("an array has `length`, `elements` and `element`")
        })
    }

    fn find_last_stored_value(&self) -> Option<Operand> {
        let store = self.function.blocks[*self.function.order.last()?].instructions.last()?;
        matches!(store.op, Op::Store(_)).then(|| store.operands.last().copied())?
    }
}

/// The operation called `name` among those for which `is_allowed` holds. `noun` describes them in the error message.
fn find_operation(name: &Atom, noun: &str, is_allowed: fn(Op) -> bool) -> ParseResult<Op> {
    let text = name.get_callee_name();
    let operator = OPERATORS.iter().find(|operator| operator.name == text && is_allowed(operator.op));
    operator
        .map(|operator| operator.op)
        .ok_or_else(|| report_unresolved(name.span, format!("there is no {noun} `{text}`")))
}

/// `i+1` is `i` and 1. Without a signed number at its end, `text` has the displacement 0.
fn split_displacement(text: &str) -> (&str, i64) {
    let split = text.rfind(['+', '-']).filter(|&sign| sign > 0).map(|sign| text.split_at(sign));
    split.and_then(|(stem, number)| Some((stem, number.parse().ok()?))).unwrap_or((text, 0))
}
