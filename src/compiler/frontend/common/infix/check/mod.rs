//! The type checker: resolves names and checks types, translating the AST to the typed tree.
//!
//! This file checks the top level and its functions.

mod expressions;
mod names;
mod session;

use super::ast::{self, Item, Name};
use super::ast_dump::{AstDumper, TypeAnnotations};
use super::deferred_functions;
use super::globals::{CellDefinition, DeferredFunction, Globals};
use super::scopes::{Binding, Scopes, Symbol};
use super::symbol_trace::{ScopeKind, SymbolTrace};
use crate::compiler::frontend::common::front_end::{FrontEndArtifacts, Symbols, TranslationRequest};
use crate::compiler::frontend::common::initialization_order::InitializationAnalysis;
use crate::compiler::frontend::common::session_environment::SessionEnvironment;
use crate::compiler::frontend::common::typed::*;
use crate::compiler::ir::{ENTRY, FunctionId, GlobalId, GlobalStorage, RuntimeFunction};
use crate::compiler::source::{Diagnostic, Span, Stage};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use std::rc::Rc;

type CheckResult<T> = Result<T, Diagnostic>;

/// The semantic differences between the infix languages.
#[derive(Clone, Copy)]
pub struct LanguageRules {
    pub has_built_ins: bool,
    /// Whether a whole program allocates every variable in the data section.
    pub has_static_variables: bool,
}

/// Type-checks `tree`. `dump_ast` fills the AST view, with the types inferred so far even after an error.
pub fn check_program(
    tree: &ast::Sequence,
    rules: LanguageRules,
    request: &TranslationRequest,
    artifacts: &mut FrontEndArtifacts,
    dump_ast: impl FnOnce(&mut AstDumper),
) -> CheckResult<Program> {
    let environment = request.session.map(SessionEnvironment::downcast_or_default::<Globals>);
    let session = environment.as_ref();
    let (functions, deferred) = match session {
        Some(earlier) => deferred_functions::partition_functions(tree, earlier),
        None => (tree.items.iter().filter_map(Item::as_function).cloned().collect(), Vec::new()),
    };
    let view_data = request.for_views.then(|| ViewData {
        types: TypeAnnotations::default(),
        symbols: SymbolTrace::new(session.cloned(), tree.span),
    });
    let mut checker = TypeChecker::new(rules, session.map(|earlier| &**earlier), deferred, view_data);
    let outcome = checker.check_top_level(tree, &functions);
    if let Some(ViewData { types, symbols }) = checker.view_data.take() {
        dump_ast(&mut AstDumper { nodes: &mut artifacts.ast, types: &types });
        artifacts.symbols = Some(Symbols::new(move |filter| symbols.dump_symbols(filter)));
    }
    outcome?;
    checker.add_initialization_flags(tree.span)?;
    if let Some(earlier) = session {
        checker.export_definitions(earlier, tree, artifacts);
    }
    Ok(Program { functions: checker.functions, globals: checker.globals })
}

/// Data that is collected only for the views.
struct ViewData {
    types: TypeAnnotations,
    symbols: SymbolTrace,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Dependency {
    Function(FunctionId),
    Variable(GlobalId),
    /// The code of earlier inputs, which can call any function that this input redefines.
    EarlierCode,
}

struct TypeChecker<'a> {
    rules: LanguageRules,
    /// The definitions of earlier inputs, or `None` in a whole program.
    earlier: Option<&'a Globals>,
    deferred: Vec<DeferredFunction>,
    view_data: Option<ViewData>,
    scopes: Scopes,
    functions: IndexVec<FunctionId, Function>,
    globals: IndexVec<GlobalId, Global>,
    /// The global for each session cell that has been referenced.
    cells: FxHashMap<u32, GlobalId>,
    cell_count: u32,
    /// The definitions that this input adds to the session.
    definitions: Vec<(Rc<str>, CellDefinition)>,
    initialization: InitializationAnalysis<Dependency>,
    /// The function whose body is being checked.
    current_function: FunctionId,
    loop_depth: usize,
}

impl<'a> TypeChecker<'a> {
    fn new(
        rules: LanguageRules,
        earlier: Option<&'a Globals>,
        deferred: Vec<DeferredFunction>,
        view_data: Option<ViewData>,
    ) -> TypeChecker<'a> {
        TypeChecker {
            earlier,
            deferred,
            rules,
            view_data,
            scopes: Scopes::default(),
            functions: IndexVec::new(),
            globals: IndexVec::new(),
            cells: FxHashMap::default(),
            cell_count: earlier.map_or(0, |earlier| earlier.cell_count),
            definitions: Vec::new(),
            initialization: InitializationAnalysis::default(),
            current_function: ENTRY,
            loop_depth: 0,
        }
    }

    fn check_top_level(&mut self, tree: &ast::Sequence, functions: &[Rc<ast::Function>]) -> CheckResult<()> {
        // All functions are declared before any body is checked, which allows forward references.
        let entry = Rc::new(Signature { parameters: Vec::new(), result: Type::Unit });
        self.add_function("entry".into(), entry, tree.span);
        self.open_scope(ScopeKind::Functions, tree.span);
        let mut unchecked = FxHashMap::default();
        for function in functions {
            unchecked.insert(function.span, self.declare_function(function)?);
        }

        self.open_scope(ScopeKind::TopLevel, tree.span);
        let mut items = Vec::new();
        for item in &tree.items {
            match item {
                Item::Function(function) => {
                    // A deferred function was not declared, so it has no entry.
                    if let Some(id) = unchecked.remove(&function.span) {
                        self.check_function(id, function)?;
                    }
                }
                Item::Variable(declaration) => {
                    items.push(self.check_declaration(declaration, Self::allocate_global)?)
                }
                Item::Expression(expression) => items.push(self.check_expression(expression)?),
            }
        }
        for resolved in functions {
            if let Some(id) = unchecked.remove(&resolved.span) {
                let help =
                    format!("`{}` was deferred until now; redefine it to fix the error", resolved.name.text);
                self.check_function(id, resolved).map_err(|error| error.with_help(help))?;
            }
        }
        self.finish_entry(tree, items);
        Ok(())
    }

    /// Builds the body of `entry`, which prints the final value in a whole program and returns it in a
    /// session.
    fn finish_entry(&mut self, tree: &ast::Sequence, mut items: Vec<Expression>) {
        let mut ty = Type::Unit;
        if let Some(last) = items.pop_if(|_| tree.yields_last) {
            if self.earlier.is_some() {
                ty = last.ty.clone();
                items.push(last);
            } else {
                let span = last.span;
                items.push(build_print_call(last, span));
            }
        }
        self.functions[ENTRY].signature = Rc::new(Signature { parameters: Vec::new(), result: ty.clone() });
        self.functions[ENTRY].body = Expression { kind: ExprKind::Block(items), ty, span: tree.span };
    }

    /// Adds a function with an empty body, which `check_function` replaces.
    fn add_function(&mut self, name: Rc<str>, signature: Rc<Signature>, span: Span) -> FunctionId {
        let body = Expression { kind: ExprKind::Block(Vec::new()), ty: Type::Unit, span };
        self.functions.push(Function { name, signature, locals: IndexVec::new(), body, cell: None, span })
    }

    fn declare_function(&mut self, function: &ast::Function) -> CheckResult<FunctionId> {
        let name = &function.name;
        if find_built_in(&name.text).is_some() {
            return Err(report_error(
                name.span,
                format!("`{}` is built in, and can't be defined again", name.text),
            ));
        }
        let ty = Type::Function(function.signature.clone());
        let id = self.add_function(name.text.clone(), function.signature.clone(), function.span);
        self.declare_name(name, Binding::Function(id), &ty)?;
        if self.earlier.is_some() {
            self.functions[id].cell = Some(self.define_in_cell(name, ty, true, function.span)?.0);
            self.initialization.record_reference(Dependency::EarlierCode, Dependency::Function(id));
        }
        Ok(id)
    }

    fn check_function(&mut self, id: FunctionId, function: &ast::Function) -> CheckResult<()> {
        self.current_function = id;
        self.open_scope(ScopeKind::Parameters(function.name.text.clone()), function.span);
        for (name, ty) in function.parameters.iter().zip(&function.signature.parameters) {
            let local = self.functions[id].locals.push(name.text.clone());
            self.declare_name(name, Binding::Variable(Variable::Local(local)), ty)?;
        }
        let body = self.check_expression(&function.body)?;
        self.close_scope();
        self.current_function = ENTRY;

        let result = &function.signature.result;
        if *result != Type::Unit && body.ty != Type::Unit {
            let ExprKind::Block(items) = &body.kind else { unreachable!("a function's body is a block") };
            expressions::require_type(&items[items.len() - 1], result, || {
                format!("`{}` returns", function.name.text)
            })?;
        }
        self.functions[id].body = body;
        Ok(())
    }

    fn allocate_global(&mut self, declaration: &ast::Declaration, ty: &Type) -> CheckResult<Variable> {
        let name = &declaration.name;
        let (global, is_initialized) = match self.earlier {
            Some(_) => self.define_in_cell(name, ty.clone(), false, declaration.span)?,
            None => {
                let storage = self.rules.has_static_variables.then_some(GlobalStorage::Data);
                (self.globals.push(Global::new(name.text.clone(), storage, declaration.span)), false)
            }
        };
        if !is_initialized {
            self.initialization.record_declaration(Dependency::Variable(global));
        }
        Ok(Variable::Global(global))
    }

    /// Adds an initialization flag for each global that a function may use before its declaration executes.
    fn add_initialization_flags(&mut self, span: Span) -> CheckResult<()> {
        for dependency in self.initialization.find_early_uses() {
            let Dependency::Variable(variable) = dependency else { continue };
            let storage = Some(if self.earlier.is_some() {
                GlobalStorage::Cell(self.allocate_cell(span)?)
            } else {
                GlobalStorage::Data
            });
            let name = format!("{}.ready", self.globals[variable].name).into();
            let span = self.globals[variable].span;
            self.globals[variable].initialized_flag =
                Some(self.globals.push(Global::new(name, storage, span)));
        }
        Ok(())
    }

    fn open_scope(&mut self, scope: ScopeKind, span: Span) {
        self.scopes.open_scope();
        self.record_symbols(|trace| trace.open_scope(scope, span));
    }

    fn close_scope(&mut self) {
        self.scopes.close_scope();
        self.record_symbols(SymbolTrace::close_scope);
    }

    fn declare_name(&mut self, name: &Name, binding: Binding, ty: &Type) -> CheckResult<()> {
        self.record_type(name.span, ty);
        self.scopes.declare_symbol(name, Symbol { binding, ty: ty.clone() })?;
        self.record_symbols(|trace| trace.record_declaration(name, ty));
        Ok(())
    }

    fn record_type(&mut self, span: Span, ty: &Type) {
        if let Some(view_data) = &mut self.view_data {
            view_data.types.insert(span, ty.clone());
        }
    }

    fn record_symbols(&mut self, record: impl FnOnce(&mut SymbolTrace)) {
        if let Some(view_data) = &mut self.view_data {
            record(&mut view_data.symbols);
        }
    }
}

/// Wraps an Int or Bool `value` in a print call. A value of another type is only evaluated.
fn build_print_call(value: Expression, span: Span) -> Expression {
    let built_in = match value.ty {
        Type::Int => RuntimeFunction::PrintInt,
        Type::Bool => RuntimeFunction::PrintBool,
        _ => return value,
    };
    build_built_in_call(built_in, span, vec![value])
}

fn build_built_in_call(built_in: RuntimeFunction, span: Span, arguments: Vec<Expression>) -> Expression {
    let ty = Type::from_built_in(built_in);
    let Type::Function(signature) = &ty else { unreachable!("a built-in is a function") };
    let result = signature.result.clone();
    let callee = Expression { kind: ExprKind::BuiltIn(built_in), ty, span };
    Expression { kind: ExprKind::Call(callee.into(), arguments), ty: result, span }
}

fn report_error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Stage::TypeChecker, span, message)
}
