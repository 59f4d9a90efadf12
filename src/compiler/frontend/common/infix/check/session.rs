//! The session-only part of the type checker: allocates a cell for each definition and exports it.

use super::*;
use crate::compiler::frontend::common::value_format::ResultType;
use crate::compiler::runtime_abi::MAX_CELLS;
use crate::compiler::source::find_closest_name;

impl TypeChecker<'_> {
    /// Returns the global for the definition, and whether it reuses the initialized cell of an earlier one.
    pub(super) fn define_in_cell(
        &mut self,
        name: &Name,
        ty: Type,
        is_function: bool,
        span: Span,
    ) -> CheckResult<(GlobalId, bool)> {
        let reused =
            self.earlier.and_then(|earlier| earlier.find_reusable_cell(&name.text, &ty, is_function));
        let cell = reused.map_or_else(|| self.allocate_cell(span), Ok)?;
        self.definitions.push((
            name.text.clone(),
            CellDefinition { ty, cell, is_function, used_cells: Vec::new(), span },
        ));
        Ok((self.intern_cell_global(name, cell), reused.is_some()))
    }

    pub(super) fn allocate_cell(&mut self, span: Span) -> CheckResult<u32> {
        if self.cell_count == MAX_CELLS {
            return Err(report_error(
                span,
                format!("this session has reached the limit of {MAX_CELLS} definitions"),
            )
            .with_help("`:reset` clears all definitions"));
        }
        self.cell_count += 1;
        Ok(self.cell_count - 1)
    }

    pub(super) fn intern_cell_global(&mut self, name: &Name, cell: u32) -> GlobalId {
        let make_global = || Global::new(name.text.clone(), Some(GlobalStorage::Cell(cell)), name.span);
        *self.cells.entry(cell).or_insert_with(|| self.globals.push(make_global()))
    }

    /// Stores the input's result type, the new environment and the notes on deferred functions in
    /// `artifacts`.
    pub(super) fn export_definitions(
        &mut self,
        earlier: &Rc<Globals>,
        tree: &ast::Sequence,
        artifacts: &mut FrontEndArtifacts,
    ) {
        let ty = &self.functions[ENTRY].signature.result;
        artifacts.result =
            (*ty != Type::Unit).then(|| ResultType { format: ty.get_value_format(), name: ty.to_string() });

        let is_new = |span: Span| span.source == tree.span.source;
        for DeferredFunction { function, unresolved_callee } in
            self.deferred.iter().filter(|deferred| is_new(deferred.function.span))
        {
            let suggestion = find_closest_name(&unresolved_callee.text, self.iter_visible_names())
                .filter(|&name| *name != *function.name.text);
            let suggestion = suggestion.map_or(String::new(), |name| format!(" (or did you mean `{name}`?)"));
            artifacts.notes.push(format!(
                "`{}` is deferred until `{}` is defined{suggestion}",
                function.name.text, unresolved_callee.text
            ));
        }
        for resolved in self.functions.iter().filter(|function| !is_new(function.span)) {
            artifacts.notes.push(format!("`{}` is no longer deferred", resolved.name));
        }

        let mut globals = earlier.clone();
        if tree.items.iter().any(|item| !matches!(item, Item::Expression(_))) {
            let changed = Rc::make_mut(&mut globals);
            changed.deferred = std::mem::take(&mut self.deferred);
            changed.cell_count = self.cell_count;
            artifacts.notes.extend(changed.add_definitions(std::mem::take(&mut self.definitions)));
        }
        artifacts.environment = Some(SessionEnvironment::new(globals));
    }
}
