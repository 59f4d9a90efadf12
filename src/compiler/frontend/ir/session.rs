//! The functions and globals that earlier inputs of IR defined.
//!
//! A function is stored as its AST, and recompiled with each input that can reach it. A redefinition therefore
//! affects earlier callers, and the optimizer can inline across inputs. A global is stored in a cell of the session.

use crate::compiler::frontend::common::session_environment::{
    Definition, DefinitionKind, Environment, SessionEnvironment,
};
use crate::compiler::frontend::common::value_format::ValueFormat;
use crate::compiler::ir::parse::ast::{FunctionAst, ModuleAst};
use crate::compiler::ir::{ENTRY, GlobalStorage, Instruction, Module, Op, Operand};
use crate::compiler::runtime_abi::MAX_CELLS;
use crate::compiler::source::{Diagnostic, Span, Stage};
use rpds::RedBlackTreeMap;
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct IrEnvironment {
    functions: RedBlackTreeMap<Rc<str>, Rc<FunctionAst>>,
    /// Each global's cell index, and the span of its first use.
    cells: RedBlackTreeMap<Rc<str>, (u32, Span)>,
}

impl IrEnvironment {
    /// Appends the earlier functions that `ast` can reach and does not redefine.
    pub(super) fn add_callees(&self, ast: &mut ModuleAst) {
        let mut present: FxHashSet<Rc<str>> =
            ast.functions.iter().map(|function| function.get_name().into()).collect();
        let mut index = 0;
        while let Some(caller) = ast.functions.get(index).cloned() {
            let callees = caller.iter_possible_callees().filter_map(|name| self.functions.get(name));
            ast.functions.extend(callees.filter(|callee| present.insert(callee.get_name().into())).cloned());
            index += 1;
        }
    }

    /// Returns the environment after the input `ast`, and moves the globals of `module` to session cells.
    pub(super) fn add_input(
        &self,
        ast: &ModuleAst,
        module: &mut Module,
    ) -> Result<SessionEnvironment, Diagnostic> {
        let mut definitions = self.clone();
        for function in ast.functions.iter().filter(|function| function.get_name() != "entry") {
            definitions.functions.insert_mut(function.get_name().into(), function.clone());
        }
        let mut initializers = Vec::new();
        for (id, global) in module.globals.iter_mut_enumerated() {
            let next_cell = (definitions.cells.size() as u32, global.origin.span);
            let (cell, span) = definitions.cells.get(&global.name).copied().unwrap_or(next_cell);
            if cell == MAX_CELLS {
                return Err(Diagnostic::new(
                    Stage::Compiler,
                    span,
                    format!("a session has at most {MAX_CELLS} globals"),
                ));
            }
            definitions.cells.insert_mut(global.name.clone(), (cell, span));
            global.storage = GlobalStorage::Cell(cell);
            // The globals that have a `Data` line come first. A cell has no initial value, so `entry` stores it.
            if id.index() < ast.data.len() {
                let value = Operand::Int(std::mem::take(&mut global.initial_value));
                initializers.push(Instruction::new(Op::StoreGlobal(id), &[value], None, global.origin));
            }
        }
        let entry = &mut module.functions[ENTRY];
        let entry_block = entry.get_entry_block();
        entry.blocks[entry_block].instructions.splice(..0, initializers);
        Ok(SessionEnvironment::new(Rc::new(definitions)))
    }
}

impl Environment for IrEnvironment {
    fn has_variable(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.cells.contains_key(name)
    }

    fn list_definitions(&self) -> Vec<Definition> {
        let functions = self.functions.iter().map(|(name, function)| {
            let parameters: Vec<&str> =
                function.parameters.iter().map(|parameter| &*parameter.text).collect();
            let type_name = format!("function({})", parameters.join(", "));
            Definition {
                name: name.to_string(),
                type_name,
                span: function.span,
                kind: DefinitionKind::Function,
            }
        });
        let globals = self.cells.iter().map(|(name, &(cell, span))| Definition {
            name: name.to_string(),
            type_name: "global".into(),
            span,
            kind: DefinitionKind::Variable { cell, format: ValueFormat::Int },
        });
        functions.chain(globals).collect()
    }
}
