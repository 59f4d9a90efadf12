//! The functions that a lisp session has defined.

use crate::compiler::frontend::common::session_environment::{Definition, Environment};
use crate::compiler::frontend::scheme::core::Name;
use crate::compiler::frontend::scheme::expand::TopLevelScope;
use crate::compiler::source::Span;
use rpds::RedBlackTreeMap;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct LispEnvironment {
    pub functions: TopLevelScope,
    /// For each function, the top-level functions that it references.
    pub call_graph: RedBlackTreeMap<Name, Rc<[(Name, Span)]>>,
}

impl Environment for LispEnvironment {
    fn list_definitions(&self) -> Vec<Definition> {
        self.functions.list_definitions()
    }

    fn has_variable(&self, name: &str) -> bool {
        self.functions.has_variable(name)
    }
}
