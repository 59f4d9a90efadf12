//! The symbol table: maps each name to its binding in the current scope.

use super::ast::Name;
use crate::compiler::frontend::common::typed::{Type, Variable};
use crate::compiler::ir::{FunctionId, GlobalId, RuntimeFunction};
use crate::compiler::source::{Diagnostic, Stage};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Symbol {
    pub binding: Binding,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug)]
pub enum Binding {
    Variable(Variable),
    Function(FunctionId),
    /// A function of an earlier input, stored in this cell.
    EarlierFunction(GlobalId),
    BuiltIn(RuntimeFunction),
}

/// Keeps a stack of declarations per name, so lookup takes constant time at any nesting depth.
#[derive(Default)]
pub struct Scopes {
    declarations: FxHashMap<Rc<str>, Vec<(usize, Symbol)>>,
    /// The names declared in each open scope, innermost last.
    open_scopes: Vec<Vec<Rc<str>>>,
}

impl Scopes {
    pub fn open_scope(&mut self) {
        self.open_scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for name in self.open_scopes.pop().unwrap_or_default() {
            self.declarations.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn declare_symbol(&mut self, name: &Name, symbol: Symbol) -> Result<(), Diagnostic> {
        let depth = self.open_scopes.len();
        let declarations = self.declarations.entry(name.text.clone()).or_default();
        if declarations.last().is_some_and(|(declaration_depth, _)| *declaration_depth == depth) {
            let message = format!("`{}` is declared twice in one scope", name.text);
            return Err(
                Diagnostic::new(Stage::TypeChecker, name.span, message).with_label("this is the second time")
            );
        }
        declarations.push((depth, symbol));
        self.open_scopes[depth - 1].push(name.text.clone());
        Ok(())
    }

    pub fn find_symbol(&self, name: &str) -> Option<&Symbol> {
        self.declarations.get(name)?.last().map(|(_, symbol)| symbol)
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.open_scopes.iter().flatten().map(|name| &**name)
    }
}
