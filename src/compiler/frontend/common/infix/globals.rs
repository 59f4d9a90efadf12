//! The variables and functions of earlier inputs. Each is stored in a cell that outlives its input.

use super::ast::{Function, Name};
use crate::compiler::frontend::common::session_environment::{Definition, DefinitionKind, Environment};
use crate::compiler::frontend::common::typed::Type;
use crate::compiler::source::Span;
use rpds::RedBlackTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Globals {
    pub(super) defined: RedBlackTreeMap<Rc<str>, Rc<CellDefinition>>,
    pub(super) deferred: Vec<DeferredFunction>,
    pub(super) cell_count: u32,
}

#[derive(Clone)]
pub struct DeferredFunction {
    pub function: Rc<Function>,
    /// The name, in a call, that is undefined or itself deferred.
    pub unresolved_callee: Name,
}

pub struct CellDefinition {
    pub ty: Type,
    pub cell: u32,
    pub is_function: bool,
    /// The cells that the function's body references.
    pub used_cells: Vec<u32>,
    pub span: Span,
}

impl CellDefinition {
    fn to_definition(&self, name: &str) -> Definition {
        let kind = match self.is_function {
            true => DefinitionKind::Function,
            false => DefinitionKind::Variable { cell: self.cell, format: self.ty.get_value_format() },
        };
        Definition { name: name.into(), type_name: self.ty.to_string(), span: self.span, kind }
    }
}

impl Globals {
    /// A redefinition of `name` with the same type and kind reuses its cell, so existing callers observe it.
    pub(super) fn find_reusable_cell(&self, name: &str, ty: &Type, is_function: bool) -> Option<u32> {
        self.defined
            .get(name)
            .filter(|old| old.ty == *ty && old.is_function == is_function)
            .map(|old| old.cell)
    }

    /// Adds an input's `definitions`. Returns a note for each that shadows a definition which functions still
    /// use.
    pub(super) fn add_definitions(&mut self, definitions: Vec<(Rc<str>, CellDefinition)>) -> Vec<String> {
        let mut replaced = Vec::new();
        for (name, new) in definitions {
            let cell = new.cell;
            let old = self.defined.get(&name).cloned();
            self.defined.insert_mut(name.clone(), Rc::new(new));
            replaced.extend(old.filter(|old| old.cell != cell).map(|old| (name, old)));
        }
        replaced.iter().filter_map(|(name, old)| self.describe_shadowing(name, old)).collect()
    }

    fn describe_shadowing(&self, name: &str, old: &CellDefinition) -> Option<String> {
        let users = self.defined.iter().filter(|(_, function)| function.used_cells.contains(&old.cell));
        let users: Vec<String> = users.map(|(user, _)| format!("`{user}`")).collect();
        let verb = if users.len() == 1 { "keeps" } else { "keep" };
        let kind_name = if old.is_function { "function" } else { "variable" };
        (!users.is_empty()).then(|| {
            format!(
                "this is a new `{name}`; {} {verb} the old {kind_name}, of type {}",
                users.join(", "),
                old.ty
            )
        })
    }

    pub fn find_definition(&self, name: &str) -> Option<Definition> {
        let deferred = self.deferred.iter().find(|deferred| *deferred.function.name.text == *name);
        deferred.map(describe_deferred_function).or_else(|| Some(self.defined.get(name)?.to_definition(name)))
    }
}

impl Environment for Globals {
    fn has_variable(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    fn list_definitions(&self) -> Vec<Definition> {
        let definition = self.defined.iter().map(|(name, definition)| definition.to_definition(name));
        definition.chain(self.deferred.iter().map(describe_deferred_function)).collect()
    }
}

fn describe_deferred_function(
    DeferredFunction { function, unresolved_callee }: &DeferredFunction,
) -> Definition {
    Definition {
        name: function.name.text.to_string(),
        type_name: function.signature.to_string(),
        span: function.span,
        kind: DefinitionKind::Deferred { unresolved_callee: unresolved_callee.text.to_string() },
    }
}
