//! The compile-time environment of a session: the definitions that persist from one input to the next.

use super::value_format::ValueFormat;
use crate::compiler::source::Span;
use std::any::Any;
use std::rc::Rc;

/// One language's own record of a session's definitions.
pub trait Environment: Any {
    fn list_definitions(&self) -> Vec<Definition>;

    /// Whether `name` is defined as a variable or a function, as opposed to a macro.
    fn has_variable(&self, name: &str) -> bool;
}

/// An immutable `Environment` of any language. A successful input yields a new one, so undoing the input means
/// keeping the old one. Environments use persistent maps, so a version costs only as much as its changes.
#[derive(Clone, Default)]
pub struct SessionEnvironment(Option<Rc<dyn Environment>>);

impl SessionEnvironment {
    pub fn new(environment: Rc<impl Environment>) -> SessionEnvironment {
        SessionEnvironment(Some(environment))
    }

    /// Returns the language's own environment, which is empty before the first input.
    pub fn downcast_or_default<E: Environment + Default>(&self) -> Rc<E> {
        self.0
            .clone()
            .and_then(|environment| (environment as Rc<dyn Any>).downcast().ok())
            .unwrap_or_default()
    }

    pub fn list_definitions(&self) -> Vec<Definition> {
        self.0.as_deref().map(Environment::list_definitions).unwrap_or_default()
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|environment| environment.has_variable(name))
    }
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub type_name: String,
    pub span: Span,
    pub kind: DefinitionKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Variable {
        cell: u32,
        format: ValueFormat,
    },
    /// A Scheme variable, which is stored in its symbol.
    Global,
    Function,
    Macro,
    /// A function that is not compiled yet, because it has an unresolved forward reference.
    Deferred {
        unresolved_callee: String,
    },
}
