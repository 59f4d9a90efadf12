//! Lowers variable access: locals, free variables, globals in static data, and the value fields of symbols.

use super::*;
use crate::compiler::frontend::scheme::library;
use crate::compiler::ir::{AliasClass, TrapCode};

impl FunctionLowering<'_> {
    pub(super) fn bind_local(&mut self, local: Local, value: Operand, span: Span) {
        let var = self
            .builder
            .ir
            .add_typed_variable(ir::ValueType::Tagged, Some(self.module.program.locals[local].clone()));
        self.builder.ir.emit_copy(value, var, span);
        self.variables.insert(local, var.into());
    }

    /// A free variable is reloaded at each use, so that it needs no spill slot across calls.
    pub(super) fn load_local(&mut self, local: Local, span: Span) -> Operand {
        if let Some(&operand) = self.variables.get(&local) {
            return operand;
        }
        let (closure, free) = self.closure.expect("a variable that is not local is in the closure");
        let (closure, index) =
            (self.variables[&closure], free.binary_search(&local).expect("`local` is a free variable"));
        let (object, access) = self.set_span(span).locate_free_variable(closure, index, free.len());
        self.builder.emit_load(access, object)
    }

    pub(super) fn load_global(&mut self, name: &Name, span: Span) -> Operand {
        let symbol = self.builder.literals.intern_symbol(name);
        let (value, trap_code) = match self.module.globals.get(name) {
            Some(&global) => {
                let value =
                    self.set_span(span).emit_value(ir::ValueType::Tagged, Op::LoadGlobal(global), &[]);
                (
                    value,
                    self.module.top_level.static_globals[name].then_some(TrapCode::UseBeforeInitialization),
                )
            }
            None => {
                let is_bound = self.module.request.is_defined(name) || library::is_exported(name);
                let is_defined_later = self.module.top_level.program_definitions.contains(name);
                (
                    self.set_span(span)
                        .emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_VALUE), symbol),
                    (!is_bound).then_some(if is_defined_later {
                        TrapCode::UseBeforeInitialization
                    } else {
                        TrapCode::UnboundVariable
                    }),
                )
            }
        };
        if let Some(trap_code) = trap_code {
            self.builder.emit_check(Test::is_not_word(value, tagged::UNBOUND), trap_code, &[symbol]);
        }
        value
    }

    pub(super) fn load_library_value(&mut self, name: &str, span: Span) -> Operand {
        let symbol = self.builder.literals.intern_symbol(name);
        self.set_span(span).emit_load(AliasClass::Symbol.access_element(tagged::SYMBOL_LIBRARY_VALUE), symbol)
    }

    pub(super) fn store_global(
        &mut self,
        name: &Name,
        value: &Expression,
        must_exist: bool,
        span: Span,
    ) -> Operand {
        let value = self.lower_value(value);
        if must_exist && self.module.top_level.static_globals.get(name) != Some(&false) {
            // The load is emitted only for its unbound-variable check.
            self.load_global(name, span);
        }
        if let Some(&global) = self.module.globals.get(name) {
            self.builder.ir.emit_instruction(Op::StoreGlobal(global), &[value], None, span);
            return UNSPECIFIED;
        }
        let symbol = self.builder.literals.intern_symbol(name);
        self.set_span(span)
            .emit_store(AliasClass::Symbol.access_element(tagged::SYMBOL_VALUE), &[symbol, value])
    }
}
