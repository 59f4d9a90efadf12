//! Lowers the syntax tree of IR text to a module: resolves names, builds basic blocks, and restores what the printer
//! leaves out.
//!
//! The text does not state its calling convention. It is Scheme's if the text has a tagged constant or an operation
//! that only Scheme has, and otherwise C's. Scheme's printed IR omits the contents of constants and the operands of
//! errors, so its module gets placeholders for those: it can be shown and optimized, but not compiled further.

mod blocks;
mod constants;
mod instructions;
mod scheme_metadata;
mod unit_results;

use super::ast::{Atom, FunctionAst, ModuleAst, StatementForm};
use super::lexer::unquote_name;
use super::{IrTokenKind, ParseResult};
use crate::compiler::ir::scheme::tagged::{self, Literal};
use crate::compiler::ir::*;
use crate::compiler::source::{Diagnostic, Span, Stage};
use blocks::FunctionLowering;
use rustc_hash::FxHashMap;

pub struct LoweredModule {
    pub module: Module,
    /// The first construct that needs Scheme's calling convention, if one does.
    pub scheme_construct: Option<Span>,
}

/// Lowers and verifies `ast`. `span` is the whole text. `lisp_names` are accepted in place of Scheme's own.
pub fn lower_module(ast: &ModuleAst, span: Span, lisp_names: DisplayNames) -> ParseResult<LoweredModule> {
    let functions = order_functions(ast, span)?;
    let operands =
        || functions.iter().flat_map(|function| &function.body).flat_map(|statement| &statement.operands);
    let mut scheme_construct =
        operands().find(|atom| atom.kind == IrTokenKind::TaggedConstant).map(|atom| atom.span);
    let mut module = loop {
        let mut lowering = ModuleLowering::new(&functions, scheme_construct, lisp_names);
        let outcome = lowering.lower_definitions(ast, &functions);
        // Lowering restarts at the first Scheme construct, because the calling convention affects name resolution.
        if std::mem::replace(&mut scheme_construct, lowering.scheme_construct) == scheme_construct {
            break outcome.map(|()| lowering.module)?;
        }
    };
    match scheme_construct {
        Some(_) => scheme_metadata::infer_metadata(&mut module),
        None => unit_results::define_unit_results(&mut module),
    }
    for function in &module.functions {
        verify_function(&module, function, IrForm::Mutable)
            .map_err(|error| Diagnostic::new(Stage::Verifier, error.origin.span, error.message))?;
    }
    Ok(LoweredModule { module, scheme_construct })
}

fn report_unresolved(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Stage::Resolver, span, message)
}

/// Orders the functions of `ast` with `entry` first. If `ast` has no `entry`, generates one that calls `main()`, or
/// that does nothing if there is no such function.
fn order_functions(ast: &ModuleAst, span: Span) -> ParseResult<Vec<Rc<FunctionAst>>> {
    let (mut entries, others): (Vec<_>, Vec<_>) =
        ast.functions.iter().cloned().partition(|function| function.get_name() == "entry");
    if let Some(name) = entries.get(1).and_then(|second| second.name.as_ref()) {
        return Err(report_unresolved(name.span, "`entry` is defined twice")
            .with_help("instructions before the first function header are the body of `entry`"));
    }
    if entries.is_empty() {
        let is_main = |function: &&Rc<FunctionAst>| {
            function.get_name() == "main" && function.parameters.is_empty() && span.contains(function.span)
        };
        let call = others.iter().find(is_main).and_then(|main| main.name.clone()).map(|name| {
            super::ast::IrStatement {
                span: name.span,
                form: StatementForm::Call(name),
                operands: Vec::new(),
                result: None,
            }
        });
        entries.push(
            FunctionAst { name: None, parameters: Vec::new(), body: call.into_iter().collect(), span }.into(),
        );
    }
    Ok([entries, others].concat())
}

struct ModuleLowering<'a> {
    module: Module,
    convention: CallingConvention,
    scheme_construct: Option<Span>,
    lisp_names: DisplayNames,
    /// The functions, keyed by name and then by parameter count. Scheme may have several functions of one name, such
    /// as `lambda`.
    functions: FxHashMap<&'a str, FxHashMap<usize, FunctionId>>,
    globals: FxHashMap<Rc<str>, GlobalId>,
    literals: FxHashMap<Literal, LiteralId>,
    /// How many more unused blocks may be created so that the label `L7` can stay block 7.
    padding_block_budget: usize,
}

const BASE_PADDING_BLOCK_COUNT: usize = 50_000;
const PADDING_BLOCKS_PER_STATEMENT: usize = 8;

impl<'a> ModuleLowering<'a> {
    fn new(
        functions: &'a [Rc<FunctionAst>],
        scheme_construct: Option<Span>,
        lisp_names: DisplayNames,
    ) -> Self {
        let scheme = scheme_construct.map(|_| SchemeModule {
            display_names: if is_lisp(functions, lisp_names) { lisp_names } else { DisplayNames::default() },
            is_library: false,
            is_single_shot: false,
        });
        let statement_count: usize = functions.iter().map(|function| function.body.len()).sum();
        ModuleLowering {
            module: Module { scheme, ..Module::default() },
            convention: if scheme.is_some() { CallingConvention::Scheme } else { CallingConvention::C },
            scheme_construct,
            lisp_names,
            functions: FxHashMap::default(),
            globals: FxHashMap::default(),
            literals: FxHashMap::default(),
            padding_block_budget: BASE_PADDING_BLOCK_COUNT + PADDING_BLOCKS_PER_STATEMENT * statement_count,
        }
    }

    fn lower_definitions(&mut self, ast: &ModuleAst, functions: &'a [Rc<FunctionAst>]) -> ParseResult<()> {
        for (index, function) in functions.iter().enumerate().skip(1) {
            let name = function.get_name();
            if self.convention == CallingConvention::C && self.functions.contains_key(name) {
                let span = function.name.as_ref().map_or(function.span, |name| name.span);
                return Err(report_unresolved(span, format!("the function `{name}` is defined twice")));
            }
            self.functions.entry(name).or_default().insert(function.parameters.len(), FunctionId::new(index));
        }
        for (name, value) in &ast.data {
            if self.globals.contains_key(&name.text) {
                return Err(report_unresolved(name.span, format!("`{}` has two initial values", name.text)));
            }
            let initial_value = self.lower_constant(value)?.and_then(Operand::as_constant);
            let global = self.declare_global(name);
            self.module.globals[global].initial_value = initial_value.ok_or_else(|| {
                report_unresolved(value.span, "an initial value must be an integer or a Bool")
            })?;
        }
        for function in functions {
            let function = FunctionLowering::new(self, function)?.lower_function()?;
            self.module.functions.push(function);
        }
        Ok(())
    }

    /// Records that the construct at `span` occurs only in functions of `convention`.
    fn require_convention(&mut self, convention: Option<CallingConvention>, span: Span) {
        if convention == Some(CallingConvention::Scheme) {
            self.scheme_construct.get_or_insert(span);
        }
    }

    /// A global is declared by its first use.
    fn declare_global(&mut self, name: &Atom) -> GlobalId {
        let initial_value = self.module.get_default_global_value();
        *self.globals.entry(name.text.clone()).or_insert_with(|| {
            self.module.globals.push(Global {
                name: unquote_name(&name.text).into(),
                duplicate_index: 0,
                storage: GlobalStorage::Data,
                initial_value,
                origin: name.span.into(),
                may_be_uninitialized: false,
            })
        })
    }

    fn intern_literal(&mut self, literal: Literal) -> LiteralId {
        *self.literals.entry(literal).or_insert_with_key(|literal| self.module.literals.push(literal.clone()))
    }

    /// The function of the module or of the runtime that is called `name`. If several have that name, prefers one
    /// with `argument_count` parameters.
    fn find_function(&self, name: &str, argument_count: Option<usize>) -> Option<Callee> {
        if let Some(by_arity) = self.functions.get(name) {
            let id =
                argument_count.and_then(|count| by_arity.get(&count)).or_else(|| by_arity.values().min());
            return id.copied().map(Callee::Function);
        }
        match operation_table::find_operator_by_name(name)?.op {
            Op::Call(callee @ Callee::Runtime(_)) if self.convention == CallingConvention::C => Some(callee),
            _ => None,
        }
    }

    fn report_unknown_function(&self, name: &Atom) -> Diagnostic {
        let text = name.get_callee_name();
        if text == "entry" {
            return report_unresolved(name.span, "`entry` starts the program, and cannot be called");
        }
        let operators = operation_table::OPERATORS.iter().map(|operator| operator.name);
        report_unresolved(name.span, format!("there is no function or operator `{text}`"))
            .with_suggestion(text, self.functions.keys().copied().chain(operators))
    }
}

/// Whether `functions` use `lisp_names` unambiguously, and never use the Scheme names that those replace.
fn is_lisp(functions: &[Rc<FunctionAst>], lisp_names: DisplayNames) -> bool {
    let false_name = lisp_names.translate_term(tagged::FALSE_NAME);
    let mut has_lisp_name = false;
    for statement in functions.iter().flat_map(|function| &function.body) {
        let class = statement.get_class_name();
        let is_renamed = |term: &str| lisp_names.translate_term(term) != term;
        let is_tagged_and_renamed =
            |atom: &Atom| atom.kind == IrTokenKind::TaggedConstant && is_renamed(&atom.text);
        if class.is_some_and(is_renamed) || statement.operands.iter().any(is_tagged_and_renamed) {
            return false;
        }
        let is_lisp_name = |atom: &Atom| lisp_names.find_original_term(&atom.text).is_some();
        has_lisp_name |= class.is_some_and(|class| lisp_names.find_original_term(class).is_some())
            || match &statement.form {
                StatementForm::LoadTaggedConstant => statement.operands.iter().any(is_lisp_name),
                // A test of an untagged Bool is printed without `!= false`.
                StatementForm::Branch(Some(test), ..)
                | StatementForm::Select(Some(test))
                | StatementForm::Check(Some(test), _) => {
                    &*test.text == "!=" && &*statement.operands[1].text == false_name
                }
                _ => false,
            };
    }
    has_lisp_name
}
