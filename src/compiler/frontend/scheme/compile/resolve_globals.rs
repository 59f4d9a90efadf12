//! Global resolution: determines the storage of each top-level name.
//!
//! In a session it is the value field of its symbol, since a later input may redefine it. A whole program
//! keeps its globals in static data and, with optimization, binds the constant ones directly:
//!
//! ```text
//!     (define (f x) (g x))                 (letrec ((f (lambda (x) (g x)))
//!     (define (g x) (car x))       =>               (g (lambda (x) (car x))))
//!     (f y)                                  (f y))
//! ```

use super::mode::CompilationMode;
use super::visitor::GlobalUsage;
use crate::compiler::frontend::common::front_end::TranslationRequest;
use crate::compiler::frontend::common::initialization_order::InitializationAnalysis;
use crate::compiler::frontend::scheme::core::*;
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::{library, primitives};
use crate::compiler::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct ResolvedGlobals {
    /// The globals in static data, each with whether it may be used before its definition.
    pub static_globals: BTreeMap<Name, bool>,
    /// The names that this program or input defines or assigns.
    pub written_names: FxHashSet<Name>,
    /// The names that a whole program defines. Reading one that has no value is a use before its definition.
    pub program_definitions: FxHashSet<Name>,
    /// Whether no continuation can be invoked twice.
    pub is_single_shot: bool,
    pub notes: Vec<String>,
}

impl ResolvedGlobals {
    fn is_used_early(&self, name: &str) -> bool {
        self.static_globals.get(name) == Some(&true)
    }
}

pub fn resolve_globals(program: &mut Program, request: &TranslationRequest) -> ResolvedGlobals {
    let usage = GlobalUsage::from_program(program);
    let written_names: FxHashSet<Name> =
        usage.definition_counts.keys().chain(&usage.assigned).cloned().collect();
    let early_uses = if request.get_mode() == CompilationMode::Program {
        find_early_uses(program)
    } else {
        FxHashSet::default()
    };
    // A name that is only assigned, or is used before its definition, initially has the library's value.
    let is_library_use = |name: &str| {
        usage.referenced.contains(name)
            && (!usage.definition_counts.contains_key(name) || early_uses.contains(name))
    };
    let keeps_cells = match request.get_mode() {
        CompilationMode::Prompt => true,
        CompilationMode::Program => ["eval", "load", "%interpret"].into_iter().any(is_library_use),
        CompilationMode::Library => false,
    };
    let is_single_shot = request.get_mode() == CompilationMode::Program
        && !keeps_cells
        && !["call/cc", "call-with-current-continuation"].into_iter().any(is_library_use);

    // If globals can be redefined later, only primitives are bound at compile time.
    let is_immutable = if keeps_cells { primitives::is_primitive } else { is_in_library };
    bind_to_library(program, |name| {
        is_immutable(name) && !written_names.contains(name) && !request.is_defined(name)
    });

    let notes = if request.get_mode() == CompilationMode::Prompt {
        describe_replaced_primitives(&written_names, request)
    } else {
        Vec::new()
    };
    let program_definitions = usage
        .definition_counts
        .keys()
        .filter(|_| request.get_mode() == CompilationMode::Program)
        .cloned()
        .collect();
    let mut globals = ResolvedGlobals {
        static_globals: BTreeMap::new(),
        written_names,
        program_definitions,
        is_single_shot,
        notes,
    };
    if !keeps_cells {
        globals.static_globals =
            usage.definition_counts.keys().map(|name| (name.clone(), early_uses.contains(name))).collect();
        resolve_library_aliases(program, &usage, &globals);
        if request.level > 0 {
            bind_constant_globals(program, &usage, &mut globals, request.source.get_full_span());
        }
        initialize_from_library(program, &globals, request.source.get_full_span());
    }
    globals
}

fn bind_to_library(program: &mut Program, is_library_name: impl Fn(&str) -> bool) {
    for form in &mut program.forms {
        form.rewrite_postorder(&mut |kind, _| match kind {
            ExprKind::Global(name) if is_library_name(&name) => ExprKind::Library(name),
            other => other,
        });
    }
}

fn describe_replaced_primitives(
    written_names: &FxHashSet<Name>,
    request: &TranslationRequest,
) -> Vec<String> {
    let mut replaced: Vec<&Name> = written_names
        .iter()
        .filter(|name| primitives::is_primitive(name) && !request.is_defined(name))
        .collect();
    replaced.sort();
    replaced.iter().map(|name| format!("`{name}` was a primitive; earlier inputs keep the old one")).collect()
}

/// Returns the globals that may be used before their first definition executes.
fn find_early_uses(program: &Program) -> FxHashSet<Name> {
    let mut initialization = InitializationAnalysis::default();
    let mut seen = FxHashSet::default();
    for form in &program.forms {
        let definition =
            if let ExprKind::Define(name, value) = &form.kind { Some((name, value)) } else { None };
        // A lambda's body can execute only after its name has been referenced.
        let procedure = definition.filter(|(_, value)| value.is_lambda()).map(|(name, _)| name);
        form.visit_preorder(&mut |expression| match (&expression.kind, procedure) {
            (ExprKind::Global(name) | ExprKind::SetGlobal(name, _), Some(user)) => {
                initialization.record_reference(user, name)
            }
            (ExprKind::Global(name) | ExprKind::SetGlobal(name, _), None) => {
                initialization.record_top_level_use(name)
            }
            _ => {}
        });
        if let Some((name, _)) = definition.filter(|(name, _)| seen.insert(*name)) {
            initialization.record_declaration(name);
        }
    }
    initialization.find_early_uses().into_iter().cloned().collect()
}

/// After `(define first car)`, replaces each use of `first` by `car`. It runs at every level, because a call
/// of a known library procedure is not a tail call, and so is where an error in that procedure is reported.
fn resolve_library_aliases(program: &mut Program, usage: &GlobalUsage, globals: &ResolvedGlobals) {
    let mut aliases = FxHashMap::<Name, Name>::default();
    for form in &program.forms {
        let ExprKind::Define(name, value) = &form.kind else { continue };
        let target = match &value.kind {
            ExprKind::Library(target) => target,
            ExprKind::Global(other) if let Some(target) = aliases.get(other) => target,
            _ => continue,
        };
        if usage.is_constant(name) && !globals.is_used_early(name) {
            aliases.insert(name.clone(), target.clone());
        }
    }
    if aliases.is_empty() {
        return;
    }
    for form in &mut program.forms {
        form.rewrite_postorder(&mut |kind, _| match kind {
            ExprKind::Global(name) if let Some(target) = aliases.get(&name) => {
                ExprKind::Library(target.clone())
            }
            other => other,
        });
    }
}

/// Eliminates each global that is defined once, as a lambda, an atom or another such global.
fn bind_constant_globals(
    program: &mut Program,
    usage: &GlobalUsage,
    globals: &mut ResolvedGlobals,
    source_span: Span,
) {
    let mut constants = FxHashMap::<Name, ExprKind>::default();
    let mut procedures = Vec::new();
    for form in &mut program.forms {
        let ExprKind::Define(name, value) = &mut form.kind else { continue };
        let is_used_early = globals.is_used_early(name);
        if !usage.is_constant(name) || (is_used_early && is_in_library(name)) {
            continue;
        }
        let replacement = match &value.kind {
            ExprKind::Lambda(_) => ExprKind::Local(program.locals.push(name.clone())),
            ExprKind::Constant(datum) if !is_used_early && datum.is_atom() => value.kind.clone(),
            ExprKind::Library(_) if !is_used_early => value.kind.clone(),
            ExprKind::Global(other)
                if !is_used_early && !globals.is_used_early(other) && constants.contains_key(other) =>
            {
                constants[other].clone()
            }
            _ => continue,
        };
        // `take` leaves a definition without a value, which serves only as an initialization flag.
        if let (ExprKind::Local(local), value @ Expression { kind: ExprKind::Lambda(_), .. }) =
            (&replacement, value.take())
        {
            procedures.push((*local, value));
        }
        constants.insert(name.clone(), replacement);
        if !is_used_early {
            globals.static_globals.remove(name);
            form.take();
        }
    }

    let body = ExprKind::Sequence(std::mem::take(&mut program.forms)).with_span(source_span);
    let mut letrec = ExprKind::Letrec(procedures, body.into()).with_span(source_span);
    substitute_globals(&mut letrec, &constants, globals);
    program.forms = vec![letrec];
}

/// Replaces each global in `constants`. One that may be used early is still loaded, for its initialization
/// check.
fn substitute_globals(
    expression: &mut Expression,
    constants: &FxHashMap<Name, ExprKind>,
    globals: &ResolvedGlobals,
) {
    expression.rewrite_postorder(&mut |kind, span| match &kind {
        ExprKind::Global(name) => match constants.get(name).cloned() {
            Some(replacement) if globals.static_globals.contains_key(name) => {
                ExprKind::Sequence(vec![kind.with_span(span), replacement.with_span(span)])
            }
            replacement => replacement.unwrap_or(kind),
        },
        ExprKind::Sequence(items) if items.is_empty() => ExprKind::Constant(Datum::Unspecified),
        _ => kind,
    });
}

fn is_in_library(name: &str) -> bool {
    library::is_exported(name) || primitives::is_primitive(name)
}

/// Initializes each global that shadows a library name and may be used early with the library's value.
fn initialize_from_library(program: &mut Program, globals: &ResolvedGlobals, span: Span) {
    let early_uses =
        globals.static_globals.iter().filter(|&(name, &is_used_early)| is_used_early && is_in_library(name));
    let first = early_uses.map(|(name, _)| {
        ExprKind::Define(name.clone(), ExprKind::Library(name.clone()).with_span(span).into()).with_span(span)
    });
    program.forms.splice(..0, first);
}
