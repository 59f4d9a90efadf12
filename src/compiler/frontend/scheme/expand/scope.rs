//! The expansion environment: maps each identifier to its denotation.
//!
//! Hygiene is by renaming, after Clinger and Rees, "Macros That Work" (1991). Each use of a macro gives the
//! identifiers in its template fresh aliases. A binding of an alias captures only that alias, and an unbound
//! alias is resolved in the scope of the macro's definition.

use super::keywords::Keyword;
use super::library_cache;
use super::syntax_rules::Macro;
use crate::compiler::frontend::common::session_environment::{Definition, DefinitionKind, Environment};
use crate::compiler::frontend::scheme::core::{Local, Name};
use crate::compiler::frontend::scheme::syntax::{Identifier, MacroOrigin};
use crate::compiler::source::Span;
use rpds::RedBlackTreeMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Denotation {
    Local(Local),
    Global(Name),
    Library(Name),
    Keyword(Keyword),
    Macro(Rc<Macro>),
}

/// The top-level definitions of a program or a session.
#[derive(Clone, Default)]
pub struct TopLevelScope(RedBlackTreeMap<Name, TopLevelBinding>);

#[derive(Clone)]
pub struct TopLevelBinding {
    pub kind: BindingKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum BindingKind {
    Variable,
    Procedure,
    Macro(Rc<Macro>),
    /// A variable that a library macro introduced, which is hidden from the user.
    Private,
}

impl TopLevelScope {
    pub fn define_name(&mut self, name: Name, kind: BindingKind, span: Span) {
        self.0.insert_mut(name, TopLevelBinding { kind, span });
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &TopLevelBinding)> {
        self.0.iter()
    }
}

impl Environment for TopLevelScope {
    fn has_variable(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|binding| !matches!(binding.kind, BindingKind::Macro(_)))
    }

    fn list_definitions(&self) -> Vec<Definition> {
        let describe_binding = |(name, binding): (&Name, &TopLevelBinding)| {
            let (type_name, kind) = match binding.kind {
                BindingKind::Variable => ("variable", DefinitionKind::Global),
                BindingKind::Procedure => ("procedure", DefinitionKind::Function),
                BindingKind::Macro(_) => ("macro", DefinitionKind::Macro),
                BindingKind::Private => return None,
            };
            Some(Definition { name: name.to_string(), type_name: type_name.into(), span: binding.span, kind })
        };
        let mut definitions: Vec<Definition> = self.iter().filter_map(describe_binding).collect();
        definitions.sort_by(|left, right| (left.span, &left.name).cmp(&(right.span, &right.name)));
        definitions
    }
}

#[derive(Default)]
pub struct Scopes {
    pub top_level: Rc<TopLevelScope>,
    /// Whether the library itself is being expanded.
    pub in_library: bool,
    /// Library macros that the source redefines as procedures. Inside a lambda these names denote the
    /// procedures.
    pub shadowed_macros: Vec<Name>,
    /// The number of enclosing lambdas.
    pub lambda_depth: u32,
    /// The bindings of each identifier with their depths, innermost last, so that lookup need not traverse
    /// scopes.
    bindings: FxHashMap<Identifier, Vec<(u32, Denotation)>>,
    /// The identifiers that each open scope binds.
    open_scopes: Vec<Vec<Identifier>>,
}

impl Scopes {
    pub fn new(top_level: Rc<TopLevelScope>, in_library: bool) -> Scopes {
        Scopes { top_level, in_library, ..Scopes::default() }
    }

    pub fn get_depth(&self) -> u32 {
        self.open_scopes.len() as u32
    }

    pub fn open_scope(&mut self) {
        self.open_scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for identifier in self.open_scopes.pop().expect("a scope is open") {
            self.bindings.get_mut(&identifier).and_then(Vec::pop);
        }
    }

    /// Binds `identifier` in the innermost scope. Returns false if that scope already binds it.
    pub fn bind_identifier(&mut self, identifier: &Identifier, denotation: Denotation) -> bool {
        let depth = self.get_depth();
        let bindings = self.bindings.entry(identifier.clone()).or_default();
        let is_new = bindings.last().is_none_or(|(last, _)| *last < depth);
        bindings.push((depth, denotation));
        if let Some(scope) = self.open_scopes.last_mut() {
            scope.push(identifier.clone());
        }
        is_new
    }

    /// Defines `identifier` and returns its global name. That is its source name even if a macro introduced it,
    /// except that a definition introduced by a library macro is assigned a name that is unique in the session.
    pub fn define_global(&mut self, identifier: &Identifier, kind: BindingKind, span: Span) -> Name {
        let (name, kind) = match identifier.alias.as_ref().map(|alias| alias.origin) {
            Some(MacroOrigin::Library) => {
                (format!("%{}.{}", identifier.name, self.top_level.0.size()).into(), BindingKind::Private)
            }
            _ => (identifier.name.clone(), kind),
        };
        Rc::make_mut(&mut self.top_level).define_name(name.clone(), kind, span);
        if identifier.alias.is_some() {
            self.bind_identifier(identifier, self.resolve_top_level(&name));
        }
        name
    }

    pub fn resolve_identifier(&self, identifier: &Identifier) -> Denotation {
        self.resolve_from_origin(identifier, MacroOrigin::Depth(self.get_depth()))
    }

    pub fn resolve_from_origin(&self, mut identifier: &Identifier, mut origin: MacroOrigin) -> Denotation {
        while let MacroOrigin::Depth(depth) = origin {
            let bindings = self.bindings.get(identifier).map_or(&[][..], Vec::as_slice);
            if let [.., (_, denotation)] =
                &bindings[..bindings.partition_point(|(binding_depth, _)| *binding_depth <= depth)]
            {
                return denotation.clone();
            }
            let Some(alias) = &identifier.alias else { return self.resolve_top_level(&identifier.name) };
            (identifier, origin) = (&alias.original, alias.origin);
        }
        find_built_in_syntax(&identifier.name).unwrap_or_else(|| Denotation::Library(identifier.name.clone()))
    }

    fn resolve_top_level(&self, name: &Name) -> Denotation {
        let variable = if self.in_library { Denotation::Library } else { Denotation::Global };
        match self.top_level.0.get(name).map(|binding| &binding.kind) {
            Some(BindingKind::Macro(definition)) => Denotation::Macro(definition.clone()),
            Some(BindingKind::Variable | BindingKind::Procedure | BindingKind::Private) => {
                variable(name.clone())
            }
            None if self.lambda_depth > 0 && self.shadowed_macros.contains(name) => variable(name.clone()),
            None => find_built_in_syntax(name).unwrap_or_else(|| variable(name.clone())),
        }
    }
}

fn find_built_in_syntax(name: &str) -> Option<Denotation> {
    Keyword::from_name(name)
        .map(Denotation::Keyword)
        .or_else(|| library_cache::find_macro(name).map(Denotation::Macro))
}

impl Denotation {
    /// Whether `self` and `other` are the same binding, which is how a macro distinguishes its literal `else` from a
    /// variable.
    pub fn is_same(&self, other: &Denotation) -> bool {
        match (self, other) {
            (Denotation::Local(left), Denotation::Local(right)) => left == right,
            (Denotation::Keyword(left), Denotation::Keyword(right)) => left == right,
            (Denotation::Macro(left), Denotation::Macro(right)) => Rc::ptr_eq(left, right),
            (
                Denotation::Global(left) | Denotation::Library(left),
                Denotation::Global(right) | Denotation::Library(right),
            ) => left == right,
            _ => false,
        }
    }
}
