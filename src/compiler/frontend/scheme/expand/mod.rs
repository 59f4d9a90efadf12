//! The macro expander: rewrites macro uses until only core forms remain, and gives each local a unique id.
//!
//! ```text
//! (let ((t 5)) (or #f t))   =>   (let ((t.0 5)) (let ((t.1 #f)) (if t.1 t.1 t.0)))
//! ```
//!
//! No identifier is reserved: `if` is a keyword only where no binding shadows it.

mod definitions;
mod error;
mod forms;
mod keywords;
mod library_cache;
mod limits;
mod quote;
mod scope;
mod syntax_rules;
mod transcribe;

use super::core::{ExprKind, Expression, Local, Name, Program};
use super::datum::Datum;
use super::library::{self, LibraryKind};
use super::reader;
use super::syntax::{Form, Syntax};
use crate::compiler::frontend::common::front_end::TranslationRequest;
use crate::compiler::frontend::common::session_environment::{Environment, SessionEnvironment};
use crate::compiler::source::{Source, Sources, Span};
pub use definitions::list_shadowed_macros;
use error::{ExpandResult, report_error};
use forms::expect_identifier;
use keywords::{KEYWORDS, Keyword, add_usage_help};
use limits::{ExpansionBudget, ensure_stack};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
pub use scope::{BindingKind, TopLevelScope};
use scope::{Denotation, Scopes};
use std::rc::Rc;

/// An identifier in the source, and the category of its binding, for the types view.
pub struct NameReference {
    pub name: Name,
    pub category: &'static str,
    pub span: Span,
}

pub struct Expansion {
    pub program: Program,
    /// The definitions of earlier inputs and of this program.
    pub top_level: Rc<TopLevelScope>,
    pub references: Vec<NameReference>,
    pub loads: LoadedForms,
}

/// The forms of each `(load "literal")` that was expanded inline, keyed by its span.
pub type LoadedForms = FxHashMap<Span, Vec<Syntax>>;

pub fn expand_program(forms: &[Syntax], request: &TranslationRequest) -> ExpandResult<Expansion> {
    let earlier = request.session.map(SessionEnvironment::downcast_or_default).unwrap_or_default();
    let mut scopes = Scopes::new(earlier, false);
    scopes.shadowed_macros = list_shadowed_macros(forms);
    let mut locals = IndexVec::new();
    let mut expander = Expander::new(scopes, &mut locals, request.source.get_full_span());
    expander.sources = Some(request.sources);
    expander.references = request.for_views.then(Vec::new);
    expander.may_eval =
        request.session.is_some() || ["eval", "load"].iter().any(|word| request.source.text.contains(word));
    let forms = expander.expand_forms(forms)?;
    let Expander { scopes, references, loads, .. } = expander;
    let program = Program { forms, locals, ..Program::default() };
    Ok(Expansion { program, top_level: scopes.top_level, references: references.unwrap_or_default(), loads })
}

/// Expands the library itself. `source` holds `library::join_sources()`.
pub fn expand_library(source: &Source) -> ExpandResult<Program> {
    let mut locals = IndexVec::new();
    let forms = reader::read_forms(source, &mut Vec::new())?;
    let forms = Expander::new(Scopes::new(Rc::default(), true), &mut locals, source.get_full_span())
        .expand_forms(&forms)?;
    Ok(Program { forms, locals, ..Program::default() })
}

/// Expands a fresh copy of the inlinable library procedure `name`, with every span set to `span`.
pub fn instantiate_inlinable(
    name: &str,
    span: Span,
    locals: &mut IndexVec<Local, Name>,
) -> Option<Expression> {
    let definition = replace_spans(&library_cache::read_definition(name, LibraryKind::Inlinable)?, span);
    Expander::new(Scopes::new(Rc::default(), true), locals, span).expand_defined_value(&definition).ok()
}

fn replace_spans(syntax: &Syntax, span: Span) -> Syntax {
    match &syntax.form {
        Form::Pair(_) => Syntax::new_list(
            syntax.iter_elements().map(|part| replace_spans(part, span)).collect(),
            replace_spans(syntax.get_tail(), span),
            span,
        ),
        Form::Vector(elements) => Syntax { form: Form::Vector(replace_spans(elements, span).into()), span },
        atom => Syntax { form: atom.clone(), span },
    }
}

/// Returns `forms` as a list datum, unexpanded.
pub fn quote_forms(forms: &[Syntax], source_span: Span) -> ExpandResult<Datum> {
    let list = Syntax::new_list(forms.to_vec(), Syntax::new_null(source_span), source_span);
    Expander::new(Scopes::new(Rc::default(), false), &mut IndexVec::new(), source_span).quote_syntax(&list)
}

/// Returns the public keywords: the core forms and the library's macros.
pub fn iter_keywords() -> impl Iterator<Item = &'static str> {
    let keywords = KEYWORDS.iter().map(|entry| entry.0).chain(library::list_macro_names());
    keywords.filter(|name| !name.starts_with('%') && *name != "define-inlinable")
}

pub fn is_keyword(name: &str) -> bool {
    Keyword::from_name(name).is_some() || library::find_definition(name, LibraryKind::Macro).is_some()
}

struct Expander<'a> {
    scopes: Scopes,
    locals: &'a mut IndexVec<Local, Name>,
    budget: ExpansionBudget,
    sources: Option<&'a Sources>,
    references: Option<Vec<NameReference>>,
    loads: LoadedForms,
    /// Whether this program or a later input may call `eval`, which then needs the top-level macros.
    may_eval: bool,
}

impl<'a> Expander<'a> {
    fn new(scopes: Scopes, locals: &'a mut IndexVec<Local, Name>, source_span: Span) -> Expander<'a> {
        Expander {
            scopes,
            locals,
            budget: ExpansionBudget::new(source_span),
            sources: None,
            references: None,
            loads: LoadedForms::default(),
            may_eval: false,
        }
    }

    fn expand_forms(&mut self, forms: &[Syntax]) -> ExpandResult<Vec<Expression>> {
        let mut expanded = Vec::new();
        for form in forms {
            self.budget.reset(form.span);
            self.expand_top_level(form, &mut expanded)?;
        }
        Ok(expanded)
    }

    fn expand_expression(&mut self, syntax: &Syntax) -> ExpandResult<Expression> {
        self.expand_nested(|this| {
            let (syntax, keyword) = this.expand_head(syntax)?;
            let kind = match (&syntax.form, keyword) {
                (_, Some(keyword)) => return this.expand_core_form(keyword, &syntax),
                (Form::Identifier(_), _) => this.expand_variable(&syntax)?,
                (Form::Pair(call), _) if syntax.is_list() => ExprKind::Call(
                    this.expand_expression(&call.first)?.into(),
                    this.expand_expressions(&call.rest)?,
                ),
                (Form::Pair(_), _) => {
                    return Err(report_error(syntax.span, "a call cannot have a dot")
                        .with_help("to make a pair, quote it"));
                }
                _ => ExprKind::Constant(this.quote_syntax(&syntax)?),
            };
            Ok(Expression { kind, span: syntax.span })
        })
    }

    fn expand_expressions(&mut self, list: &Syntax) -> ExpandResult<Vec<Expression>> {
        list.iter_elements().map(|element| self.expand_expression(element)).collect()
    }

    /// Expands `form` until its head is not a macro, and returns it with its core keyword, if any.
    fn expand_head(&mut self, form: &Syntax) -> ExpandResult<(Syntax, Option<Keyword>)> {
        let mut form = form.clone();
        while let (Some(pair), Some(head)) = (form.as_pair(), form.get_head()) {
            match self.scopes.resolve_identifier(head) {
                Denotation::Keyword(keyword) => return Ok((form, Some(keyword))),
                ref denotation @ Denotation::Macro(ref definition) => {
                    self.record_reference(&pair.first, denotation);
                    form =
                        transcribe::transcribe_macro_use(definition, &form, &self.scopes, &mut self.budget)?;
                }
                _ => break,
            }
        }
        Ok((form, None))
    }

    fn expand_variable(&mut self, name: &Syntax) -> ExpandResult<ExprKind> {
        let identifier = expect_identifier(name)?;
        let denotation = self.scopes.resolve_identifier(identifier);
        self.record_reference(name, &denotation);
        match denotation {
            Denotation::Local(local) => Ok(ExprKind::Local(local)),
            Denotation::Global(name) => Ok(ExprKind::Global(name)),
            Denotation::Library(name) => Ok(ExprKind::Library(name)),
            Denotation::Keyword(_) | Denotation::Macro(_) => {
                let message = format!("`{}` is syntax, so it has no value", identifier.name);
                Err(add_usage_help(report_error(name.span, message), &identifier.name))
            }
        }
    }

    /// Declares a new local for `name` in the innermost scope.
    fn declare_local(&mut self, name: &Syntax) -> ExpandResult<Local> {
        let local = self.locals.push(expect_identifier(name)?.name.clone());
        self.bind_name(name, Denotation::Local(local))?;
        Ok(local)
    }

    fn bind_name(&mut self, name: &Syntax, denotation: Denotation) -> ExpandResult<()> {
        let identifier = expect_identifier(name)?;
        self.budget.consume_steps(1)?;
        self.record_reference(name, &denotation);
        match self.scopes.bind_identifier(identifier, denotation) {
            true => Ok(()),
            false => {
                Err(report_error(name.span, format!("`{}` is bound twice in one scope", identifier.name)))
            }
        }
    }

    fn record_reference(&mut self, name: &Syntax, denotation: &Denotation) {
        let (Some(references), Some(identifier)) = (&mut self.references, name.as_identifier()) else {
            return;
        };
        let category = match denotation {
            Denotation::Local(_) => "local",
            Denotation::Global(name) if self.scopes.top_level.has_variable(name) => "global",
            Denotation::Global(_) | Denotation::Library(_) => "free",
            Denotation::Keyword(_) | Denotation::Macro(_) => "macro",
        };
        if identifier.alias.is_none() {
            references.push(NameReference { name: identifier.name.clone(), category, span: name.span });
        }
    }

    fn expand_nested<T>(&mut self, callback: impl FnOnce(&mut Self) -> ExpandResult<T>) -> ExpandResult<T> {
        self.budget.enter_nesting()?;
        let result = ensure_stack(|| callback(self));
        self.budget.exit_nesting();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::source::SourceId;

    #[test]
    fn expands_library_without_errors() {
        let source = Source::new(SourceId(0), None, library::join_sources());
        if let Err(error) = expand_library(&source) {
            panic!("{}: {}", error.message, source.get_text(error.span.unwrap()));
        }
    }
}
