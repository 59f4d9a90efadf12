//! Name resolution: the innermost declaration, then a definition of an earlier input, then a built-in.

use super::*;

impl TypeChecker<'_> {
    pub(super) fn check_name(&mut self, name: &Name) -> CheckResult<Expression> {
        let Symbol { binding, ty } =
            self.resolve_name(name).ok_or_else(|| self.report_undefined_name(name))?;
        let kind = match binding {
            Binding::BuiltIn(routine) => ExprKind::BuiltIn(routine),
            Binding::Variable(variable) => {
                if let Variable::Global(global) = variable {
                    self.use_global(global, &ty);
                }
                ExprKind::Read(variable)
            }
            Binding::EarlierFunction(cell) => {
                self.use_global(cell, &ty);
                ExprKind::FunctionCell(cell)
            }
            Binding::Function(id) => self.use_function(id),
        };
        Ok(Expression { kind, ty, span: name.span })
    }

    fn resolve_name(&mut self, name: &Name) -> Option<Symbol> {
        if let Some(symbol) = self.scopes.find_symbol(&name.text) {
            return Some(symbol.clone());
        }
        if let Some(definition) = self.earlier.and_then(|earlier| earlier.defined.get(&name.text)) {
            self.record_symbols(|trace| trace.record_earlier_use(name));
            let cell = self.intern_cell_global(name, definition.cell);
            let binding = match definition.is_function {
                true => Binding::EarlierFunction(cell),
                false => Binding::Variable(Variable::Global(cell)),
            };
            return Some(Symbol { binding, ty: definition.ty.clone() });
        }
        let routine = find_built_in(&name.text).filter(|_| self.rules.has_built_ins)?;
        let ty = Type::from_built_in(routine);
        self.record_symbols(|trace| trace.record_built_in_use(routine.get_name(), ty.clone(), name.span));
        Some(Symbol { binding: Binding::BuiltIn(routine), ty })
    }

    /// A reference from another function goes through the cell, if any, so that it observes redefinition. The
    /// top level executes only once and a recursive call is bound statically, so both reference `id`
    /// directly.
    fn use_function(&mut self, id: FunctionId) -> ExprKind {
        self.record_possible_call(Dependency::Function(id));
        match self.functions[id].cell {
            Some(cell) if self.current_function != ENTRY && self.current_function != id => {
                self.record_use(cell);
                ExprKind::FunctionCell(cell)
            }
            _ => ExprKind::Function(id),
        }
    }

    fn use_global(&mut self, global: GlobalId, ty: &Type) {
        if matches!(ty, Type::Function(_)) {
            self.record_possible_call(Dependency::EarlierCode);
        }
        if self.current_function != ENTRY {
            self.globals[global].storage.get_or_insert(GlobalStorage::Data);
            self.initialization
                .record_reference(Dependency::Function(self.current_function), Dependency::Variable(global));
            self.record_use(global);
        }
    }

    fn record_possible_call(&mut self, dependency: Dependency) {
        match self.current_function {
            ENTRY => self.initialization.record_top_level_use(dependency),
            function => self.initialization.record_reference(Dependency::Function(function), dependency),
        }
    }

    fn record_use(&mut self, global: GlobalId) {
        if let Some(GlobalStorage::Cell(cell)) = self.globals[global].storage {
            // `definitions` starts with the functions, in id order, and excludes `entry`.
            self.definitions[self.current_function.index() - 1].1.used_cells.push(cell);
        }
    }

    fn report_undefined_name(&self, name: &Name) -> Diagnostic {
        if let Some(deferred) = self.deferred.iter().find(|deferred| deferred.function.name.text == name.text)
        {
            let callee = &deferred.unresolved_callee;
            let message =
                format!("`{}` is deferred, because `{}` is not defined yet", name.text, callee.text);
            return report_error(callee.span, message)
                .with_suggestion(&callee.text, self.iter_visible_names());
        }
        report_error(name.span, format!("`{}` is not defined", name.text))
            .with_suggestion(&name.text, self.iter_visible_names())
    }

    pub(super) fn iter_visible_names(&self) -> impl Iterator<Item = &str> {
        let earlier = self.earlier.into_iter().flat_map(|earlier| earlier.defined.keys().map(|name| &**name));
        let built_in = iter_built_in_names().filter(|_| self.rules.has_built_ins);
        self.scopes.iter_names().chain(earlier).chain(built_in).chain(["true", "false"])
    }
}
