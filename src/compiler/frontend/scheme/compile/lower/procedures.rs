//! Lowers procedures: entry points, closure allocation and calls.

use super::*;
use crate::compiler::frontend::scheme::compile::tail_calls::is_tail_calling_procedure;
use crate::compiler::frontend::scheme::core::{Arity, Binding, Code};
use crate::compiler::frontend::scheme::library;
use crate::compiler::frontend::scheme::primitives::primitive::expect_symbol_name;
use crate::compiler::ir::scheme::tagged::Literal;
use crate::compiler::ir::{ArityMismatch, Callee, Condition, TrapCode};

impl FunctionLowering<'_> {
    pub(super) fn lower_procedure(mut self, id: CodeId) -> ir::Function {
        let code = &self.module.program.codes[id];
        for &local in &code.parameters {
            let parameter = self
                .builder
                .ir
                .add_typed_parameter(ir::ValueType::Tagged, self.module.program.locals[local].clone());
            self.variables.insert(local, parameter.into());
        }
        self.closure = Some((code.variable, &code.free_variables));
        self.lower_tail(&code.body);

        let name = &self.module.program.locals[code.variable];
        let is_exported =
            self.module.request.get_mode() == CompilationMode::Library && !code.arities.is_empty();
        let export_symbol = ir::find_library_symbol(name).filter(|_| is_exported);
        let checked_entry = self.build_checked_entry(id, code);
        ir::Function {
            convention: ir::CallingConvention::Scheme,
            checked_entry,
            export_symbol,
            ..self.builder.ir.into_function()
        }
    }

    /// Builds the arity check. A mismatch falls through to the next clause, and after the last one is an
    /// error.
    fn build_checked_entry(&mut self, id: CodeId, code: &Code) -> Option<ir::CheckedEntry> {
        let &Arity { required, has_rest } = code.arities.get(code.clause_index)?;
        let on_mismatch = if code.clause_index + 1 < code.arities.len() {
            ArityMismatch::TryNext(get_function_id(id + 1))
        } else {
            let encode_count = |arity: &Arity| Immediate(tagged::encode_fixnum(arity.required as i64));
            let min_count = encode_count(code.arities.iter().min_by_key(|arity| arity.required)?);
            let max_count = encode_count(code.arities.iter().max_by_key(|arity| arity.required)?);
            let has_limit = code.arities.iter().all(|arity| !arity.has_rest);
            let name = code
                .name
                .as_ref()
                .map_or(Immediate(tagged::FALSE), |name| self.builder.literals.intern_symbol(name));
            ArityMismatch::Fail {
                name,
                min_count,
                max_count: if has_limit { max_count } else { Immediate(tagged::FALSE) },
            }
        };
        Some(ir::CheckedEntry {
            required_count: required,
            has_rest,
            takes_closure: !code.free_variables.is_empty(),
            on_mismatch,
        })
    }

    /// Allocates a closure. The field of a variable for which `is_pending` is true is initialized to zero.
    pub(super) fn lower_closure(
        &mut self,
        code: CodeId,
        free: &[Local],
        is_pending: &dyn Fn(Local) -> bool,
        span: Span,
    ) -> Operand {
        if free.is_empty() {
            return self.builder.literals.intern_literal(Literal::Procedure(get_function_id(code)));
        }
        let values: Vec<Operand> = free
            .iter()
            .map(|&local| if is_pending(local) { Immediate(0) } else { self.load_local(local, span) })
            .collect();
        let address = self.set_span(span).emit_value(
            ir::ValueType::Int,
            Op::LoadFunction(Callee::Function(get_function_id(code))),
            &[],
        );
        self.builder.allocate_closure(address, values)
    }

    /// Allocates mutually recursive closures, then backpatches the fields that refer to later ones.
    pub(super) fn lower_recursive_closures(&mut self, closures: &[Binding]) {
        let positions: FxHashMap<Local, usize> =
            closures.iter().zip(0..).map(|((local, _), index)| (*local, index)).collect();
        let mut backpatches = Vec::new();
        for (local, closure) in closures {
            let ExprKind::Closure(code, free) = &closure.kind else {
                unreachable!("`letrec` binds only closures after closure conversion")
            };
            let is_pending = |other: Local| positions.get(&other) > positions.get(local);
            let value = self.lower_closure(*code, free, &is_pending, closure.span);
            self.bind_local(*local, value, closure.span);
            backpatches.extend(
                free.iter()
                    .zip(0..)
                    .filter(|(other, _)| is_pending(**other))
                    .map(|(&other, index)| (value, index, free.len(), other)),
            );
        }
        for (closure, index, count, other) in backpatches {
            let (object, access) = self.builder.locate_free_variable(closure, index, count);
            self.builder.emit_store(access, &[object, self.variables[&other]]);
        }
    }

    pub(super) fn lower_call_operands(&mut self, call: &Expression) -> (Callee, Vec<Operand>) {
        match &call.kind {
            ExprKind::CallCode(code, arguments) => {
                (Callee::Function(get_function_id(*code)), self.lower_values(arguments))
            }
            ExprKind::Primitive(_, operands) => {
                let operands = self.lower_values(operands);
                (Callee::Assembly(expect_symbol_name(operands[0])), operands[1..].to_vec())
            }
            ExprKind::Call(operator, arguments) => {
                // An immutable operator is evaluated last, so that it is not live across the arguments.
                let is_immutable = matches!(operator.kind, ExprKind::Library(_) | ExprKind::Local(_));
                let evaluated_operator = (!is_immutable).then(|| self.lower_value(operator));
                let mut operands = self.lower_values(arguments);
                let procedure = evaluated_operator.unwrap_or_else(|| self.lower_value(operator));
                match &operator.kind {
                    ExprKind::Library(name) if ["error", "raise"].contains(&&**name) => {
                        self.builder.ir.mark_cold()
                    }
                    ExprKind::Library(name) if !library::is_datum(name) => {}
                    ExprKind::Closure(..) => {}
                    _ => self.set_span(call.span).emit_check(
                        Test::has_tag(procedure, tagged::PROCEDURE),
                        TrapCode::NotAProcedure,
                        &[procedure],
                    ),
                }
                operands.insert(0, procedure);
                (Callee::Procedure, operands)
            }
            _ => unreachable!("`call` must be a call node"),
        }
    }

    pub(super) fn lower_tail_call(&mut self, call: &Expression) {
        let (callee, operands) = self.lower_call_operands(call);
        // While the symbol still holds the library's procedure, use a non-tail call, as for the library.
        if let ExprKind::Call(operator, _) = &call.kind
            && let ExprKind::Global(name) = &operator.kind
            && library::is_exported(name)
            && !(is_tail_calling_procedure(name)
                || self.module.top_level.written_names.contains(name)
                || self.module.request.is_defined(name))
        {
            let original = self.load_library_value(name, call.span);
            let redefined = self.builder.ir.create_block(call.span);
            self.builder.emit_guard(Test(Condition::Equal, [operands[0], original]), redefined);
            let value = self.builder.emit_value(ir::ValueType::Tagged, Op::Call(callee), &operands);
            self.builder.ir.emit_terminator(TerminatorKind::Return, &[value], call.span);
            self.builder.ir.switch_to_block(redefined);
        }
        self.builder.ir.emit_terminator(TerminatorKind::TailCall(callee), &operands, call.span);
    }
}
