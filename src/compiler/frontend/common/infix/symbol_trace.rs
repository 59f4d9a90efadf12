//! A record of the type checker's declarations and lookups, for the types view.
//!
//! The symbol table discards a scope when it closes, whereas this trace retains every scope.

use super::ast::Name;
use super::globals::Globals;
use crate::compiler::frontend::common::session_environment::{DefinitionKind, Environment};
use crate::compiler::frontend::common::tree_dump::{DumpNode, TreeDump};
use crate::compiler::frontend::common::typed::Type;
use crate::compiler::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub struct SymbolTrace {
    source_span: Span,
    /// Each use of an operator or a built-in function.
    built_ins: Vec<(&'static str, Type, Span)>,
    earlier: Option<Rc<Globals>>,
    /// The span of the first reference to each definition of an earlier input.
    earlier_uses: FxHashMap<Rc<str>, Span>,
    /// All scopes, in preorder.
    scopes: Vec<RecordedScope>,
    /// Indices into `scopes`, innermost last.
    open_scopes: Vec<usize>,
}

pub enum ScopeKind {
    Functions,
    TopLevel,
    /// The parameter scope of the named function.
    Parameters(Rc<str>),
    Block,
}

struct RecordedScope {
    kind: ScopeKind,
    span: Span,
    parent: Option<usize>,
    symbols: Vec<(Name, Type)>,
}

impl SymbolTrace {
    pub(super) fn new(earlier: Option<Rc<Globals>>, source_span: Span) -> SymbolTrace {
        SymbolTrace {
            source_span,
            built_ins: Vec::new(),
            earlier,
            earlier_uses: FxHashMap::default(),
            scopes: Vec::new(),
            open_scopes: Vec::new(),
        }
    }

    pub(super) fn open_scope(&mut self, scope: ScopeKind, span: Span) {
        // The top level is shown as a sibling of the function scope, which saves one level of indentation.
        let parent = self.open_scopes.last().copied().filter(|_| !matches!(scope, ScopeKind::TopLevel));
        self.open_scopes.push(self.scopes.len());
        self.scopes.push(RecordedScope { kind: scope, span, parent, symbols: Vec::new() });
    }

    pub(super) fn close_scope(&mut self) {
        self.open_scopes.pop();
    }

    pub(super) fn record_declaration(&mut self, name: &Name, ty: &Type) {
        let innermost = *self.open_scopes.last().expect("a name is declared in a scope");
        self.scopes[innermost].symbols.push((name.clone(), ty.clone()));
    }

    pub(super) fn record_built_in_use(&mut self, name: &'static str, ty: Type, span: Span) {
        self.built_ins.push((name, ty, span));
    }

    pub(super) fn record_earlier_use(&mut self, name: &Name) {
        self.earlier_uses.entry(name.text.clone()).or_insert(name.span);
    }

    /// Dumps the scope trees, outermost first, with the symbols whose span satisfies `filter`.
    pub fn dump_symbols(&self, filter: impl Fn(Span) -> bool) -> TreeDump {
        let mut nodes = Vec::new();
        for (title, symbols) in [
            ("built in", self.dump_built_ins(&filter)),
            ("earlier inputs", self.dump_earlier_definitions(&filter)),
        ] {
            if !symbols.is_empty() {
                nodes.push(make_heading_node(0, title.into(), self.source_span));
                nodes.extend(symbols);
            }
        }
        self.dump_scopes(&filter, &mut nodes);
        nodes
    }

    /// Dumps each built-in once per type at which it is used, with the span of the first use.
    fn dump_built_ins(&self, filter: impl Fn(Span) -> bool) -> TreeDump {
        let mut seen = FxHashSet::default();
        (self.built_ins.iter())
            .filter(|(name, ty, span)| filter(*span) && seen.insert((name, ty)))
            .map(|(name, ty, span)| make_symbol_node(1, name, ty.to_string(), *span))
            .collect()
    }

    fn dump_earlier_definitions(&self, filter: impl Fn(Span) -> bool) -> TreeDump {
        (self.earlier.iter().flat_map(|earlier| earlier.list_definitions()))
            .filter(|definition| !matches!(definition.kind, DefinitionKind::Deferred { .. }))
            .map(|definition| {
                let span = self.earlier_uses.get(&*definition.name).unwrap_or(&definition.span);
                make_symbol_node(1, &definition.name, definition.type_name, *span)
            })
            .filter(|node| filter(node.span))
            .collect()
    }

    /// Dumps the scopes, omitting each subtree that declares no symbol accepted by `filter`.
    fn dump_scopes(&self, filter: impl Fn(Span) -> bool, nodes: &mut TreeDump) {
        let mut is_shown = vec![false; self.scopes.len()];
        for (index, recorded) in self.scopes.iter().enumerate().rev() {
            is_shown[index] |= recorded.symbols.iter().any(|(name, _)| filter(name.span));
            if let Some(parent) = recorded.parent {
                is_shown[parent] |= is_shown[index];
            }
        }
        let mut depths = vec![0; self.scopes.len()];
        for (index, recorded) in self.scopes.iter().enumerate().filter(|&(index, _)| is_shown[index]) {
            let depth = recorded.parent.map_or(0, |parent| depths[parent] + 1);
            depths[index] = depth;
            nodes.push(make_heading_node(depth, recorded.kind.format_title(), recorded.span));
            let symbols = recorded.symbols.iter().filter(|(name, _)| filter(name.span));
            nodes.extend(
                symbols.map(|(name, ty)| make_symbol_node(depth + 1, &name.text, ty.to_string(), name.span)),
            );
        }
    }
}

impl ScopeKind {
    fn format_title(&self) -> String {
        match self {
            ScopeKind::Functions => "functions".into(),
            ScopeKind::TopLevel => "top level".into(),
            ScopeKind::Parameters(function) => format!("fun {function}"),
            ScopeKind::Block => "block".into(),
        }
    }
}

fn make_heading_node(depth: u32, label: String, span: Span) -> DumpNode {
    DumpNode { depth, label, annotation: None, span }
}

fn make_symbol_node(depth: u32, name: &str, ty: String, span: Span) -> DumpNode {
    DumpNode { depth, label: name.into(), annotation: Some(ty), span }
}
