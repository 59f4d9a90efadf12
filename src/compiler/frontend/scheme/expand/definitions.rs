//! Expands the definition contexts: the top level and bodies.

use super::Expander;
use super::error::{ExpandResult, report_error};
use super::forms::{expect_identifier, make_sequence, name_lambda};
use super::keywords::{Keyword, report_malformed};
use super::scope::{BindingKind, Denotation};
use super::syntax_rules::Macro;
use crate::compiler::frontend::common::session_environment::Environment;
use crate::compiler::frontend::scheme::core::{
    ExprKind, Expression, Lambda, Local, Name, make_constant, make_library_call, make_unspecified,
};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::library::{self, LibraryKind};
use crate::compiler::frontend::scheme::reader;
use crate::compiler::frontend::scheme::syntax::{Form, Identifier, MacroOrigin, Syntax};
use crate::compiler::source::{Source, Span};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The accepted library prefixes. Imports have no effect: the whole library is always in scope.
const STANDARD_LIBRARIES: [&str; 3] = ["scheme", "srfi", "rnrs"];

impl Expander<'_> {
    /// Appends the expansion of `form` to `expanded`. A macro is in scope from its definition onward.
    pub(super) fn expand_top_level(
        &mut self,
        form: &Syntax,
        expanded: &mut Vec<Expression>,
    ) -> ExpandResult<()> {
        let (form, keyword) = self.expand_head(form)?;
        let kind = match keyword {
            Some(Keyword::Begin) if form.is_list() => {
                return form
                    .iter_elements()
                    .skip(1)
                    .try_for_each(|part| self.expand_nested(|this| this.expand_top_level(part, expanded)));
            }
            Some(Keyword::Define) => self.expand_global_definition(&form)?,
            // The library's macros are looked up in its index instead.
            Some(Keyword::DefineSyntax) if self.scopes.in_library => return Ok(()),
            Some(Keyword::DefineSyntax) => {
                let (name, definition) = self.parse_macro_definition(&form)?;
                self.record_reference(name, &Denotation::Macro(definition.clone()));
                self.scopes.define_global(
                    expect_identifier(name)?,
                    BindingKind::Macro(definition),
                    form.span,
                );
                if self.may_eval {
                    expanded.push(self.export_macro_to_eval(&form)?);
                }
                ExprKind::Constant(Datum::Unspecified)
            }
            Some(Keyword::Import) => {
                form.iter_elements().skip(1).try_for_each(check_import)?;
                ExprKind::Constant(Datum::Unspecified)
            }
            _ if let Some(file) = self.find_loaded_file(&form) => {
                self.expand_load(&form, file, expanded)?;
                ExprKind::Constant(Datum::Unspecified)
            }
            _ => {
                expanded.push(self.expand_expression(&form)?);
                return Ok(());
            }
        };
        expanded.push(Expression { kind, span: form.span });
        Ok(())
    }

    fn expand_load(
        &mut self,
        form: &Syntax,
        file: &Source,
        expanded: &mut Vec<Expression>,
    ) -> ExpandResult<()> {
        let parts = reader::read_forms(file, &mut Vec::new())?;
        for part in &parts {
            self.budget.reset(part.span);
            self.expand_top_level(part, expanded)?;
        }
        // A macro-generated `load` has the span of the macro use, which may contain other forms.
        if form.get_head().is_some_and(|head| head.alias.is_none()) {
            self.loads.insert(form.span, parts);
        }
        Ok(())
    }

    fn expand_global_definition(&mut self, form: &Syntax) -> ExpandResult<ExprKind> {
        let name = parse_defined_name(form)?;
        let global = self.scopes.define_global(expect_identifier(name)?, BindingKind::Variable, form.span);
        let value = self.expand_defined_value(form)?;
        if matches!(value.kind, ExprKind::Lambda(_)) {
            Rc::make_mut(&mut self.scopes.top_level).define_name(
                global.clone(),
                BindingKind::Procedure,
                form.span,
            );
        }
        self.record_reference(name, &Denotation::Global(global.clone()));
        Ok(ExprKind::Define(global, value.into()))
    }

    /// Passes a `define-syntax` as data to `eval`, which has its own expander. An alias that another macro
    /// introduced is encoded as `#(<unspecified> number name)`, a vector that has no literal syntax.
    fn export_macro_to_eval(&mut self, definition: &Syntax) -> ExpandResult<Expression> {
        let mut numbers = FxHashMap::<Identifier, i64>::default();
        let mut encode = |identifier: &Identifier| {
            let name = Datum::Symbol(identifier.name.clone());
            if identifier.alias.is_none() {
                return name;
            }
            let next = numbers.len() as i64;
            let number = *numbers.entry(identifier.clone()).or_insert(next);
            Datum::Vector([Datum::Unspecified, Datum::Fixnum(number), name].into())
        };
        let parts = self.quote_syntax_with(definition.skip_elements(1), &mut encode)?;
        Ok(make_library_call("%define-macro", vec![make_constant(parts, definition.span)], definition.span))
    }

    /// Expands a body in two passes, since its definitions are mutually recursive.
    ///
    /// ```text
    /// (define a 1) (f a) (define b 2) (+ a b)   =>   (letrec* ((a 1) (_ (f a)) (b 2)) (+ a b))
    /// ```
    pub(super) fn expand_body(&mut self, forms: &Syntax, span: Span) -> ExpandResult<Expression> {
        self.scopes.open_scope();
        let mut parts = Vec::new();
        forms.iter_elements().try_for_each(|form| self.find_definitions(form, &mut parts))?;
        match parts.last() {
            None => return Err(report_error(span, "this body has no expression")),
            Some((Some(_), last)) => {
                return Err(report_error(last.span, "this body ends with a definition, so it has no value")
                    .with_help("add an expression after it, or check the brackets"));
            }
            Some((None, _)) => {}
        }
        let mut bindings = Vec::new();
        let mut expressions = Vec::new();
        for (local, form) in parts {
            let Some(local) = local else {
                expressions.push(self.expand_expression(&form)?);
                continue;
            };
            bindings.extend(expressions.drain(..).map(|effect| (self.locals.push("_".into()), effect)));
            bindings.push((local, self.expand_nested(|this| this.expand_defined_value(&form))?));
        }
        self.scopes.close_scope();
        let value = make_sequence(expressions, span);
        Ok(if bindings.is_empty() { value } else { ExprKind::Letrec(bindings, value.into()).with_span(span) })
    }

    /// Appends the definitions and expressions that `form` expands to, each definition with its local.
    fn find_definitions(
        &mut self,
        form: &Syntax,
        parts: &mut Vec<(Option<Local>, Syntax)>,
    ) -> ExpandResult<()> {
        match self.expand_head(form)? {
            (form, Some(Keyword::Begin)) if form.count_pairs() > 1 && form.is_list() => {
                for part in form.iter_elements().skip(1) {
                    self.expand_nested(|this| this.find_definitions(part, parts))?;
                }
            }
            (form, Some(Keyword::Define)) => {
                parts.push((Some(self.declare_local(parse_defined_name(&form)?)?), form))
            }
            (form, Some(Keyword::DefineSyntax)) => {
                let (name, definition) = self.parse_macro_definition(&form)?;
                self.bind_name(name, Denotation::Macro(definition))?;
            }
            (form, _) => parts.push((None, form)),
        }
        Ok(())
    }

    pub(super) fn expand_defined_value(&mut self, form: &Syntax) -> ExpandResult<Expression> {
        let name = parse_defined_name(form)?;
        let span = form.span;
        let value = match form.iter_elements().nth(1).and_then(Syntax::as_pair) {
            Some(header) => {
                let clauses = vec![self.expand_clause(&header.rest, form.skip_elements(2), span)?];
                ExprKind::Lambda(Lambda { name: None, clauses }).with_span(span)
            }
            None => form
                .iter_elements()
                .nth(2)
                .map_or(Ok(make_unspecified(span)), |value| self.expand_expression(value))?,
        };
        Ok(name_lambda(value, name))
    }

    /// `macro_definition = "(" "define-syntax" name transformer ")"`
    fn parse_macro_definition<'s>(&mut self, form: &'s Syntax) -> ExpandResult<(&'s Syntax, Rc<Macro>)> {
        match form.to_vec().as_deref() {
            Some(&[_, name, rules]) if name.as_identifier().is_some() => {
                Ok((name, self.parse_transformer(rules, self.scopes.get_depth())?))
            }
            _ => Err(report_malformed(form, form.span)),
        }
    }

    /// Parses `rules` into a macro whose templates resolve in the outermost `depth` scopes.
    pub(super) fn parse_transformer(&mut self, rules: &Syntax, depth: u32) -> ExpandResult<Rc<Macro>> {
        match self.expand_head(rules)? {
            (rules, Some(Keyword::SyntaxRules)) => {
                Ok(Rc::new(Macro::new(&rules, MacroOrigin::Depth(depth))?))
            }
            _ => Err(report_error(
                rules.span,
                "expected `(syntax-rules ...)`, the only way to write a macro here",
            )),
        }
    }
}

impl<'a> Expander<'a> {
    /// Returns the source that `(load "literal")` names, if it was read before compilation.
    fn find_loaded_file(&self, form: &Syntax) -> Option<&'a Source> {
        let [_, Syntax { form: Form::Literal(Datum::String(path)), span }] = form.to_vec()?[..] else {
            return None;
        };
        let Denotation::Global(name) = self.scopes.resolve_identifier(form.get_head()?) else { return None };
        let is_load = &*name == "load" && !self.scopes.top_level.has_variable(&name);
        self.sources.filter(|_| is_load)?.find_loaded_source(span.source, path)
    }
}

/// Returns the name in `(define name [value])` or `(define (name . parameters) body ...)`.
fn parse_defined_name(form: &Syntax) -> ExpandResult<&Syntax> {
    let target = form
        .iter_elements()
        .nth(1)
        .filter(|_| form.is_list())
        .ok_or_else(|| report_malformed(form, form.span))?;
    match (&target.form, form.iter_elements().nth(3)) {
        (Form::Identifier(_), None) => Ok(target),
        (Form::Identifier(_), Some(extra)) => {
            Err(report_malformed(form, extra.span).with_label("one value too many"))
        }
        (Form::Pair(header), _) if header.first.as_identifier().is_some() => Ok(&header.first),
        _ => Err(report_malformed(form, target.span).with_label("expected a name")),
    }
}

/// Returns the library macros that `forms` redefine as procedures, as far as is known before expansion.
pub fn list_shadowed_macros(forms: &[Syntax]) -> Vec<Name> {
    let definitions = forms.iter().filter(|form| form.get_head().is_some_and(|head| &*head.name == "define"));
    let procedures = definitions.filter_map(|form| Some(&form.iter_elements().nth(1)?.get_head()?.name));
    let is_macro = |name: &str| {
        library::find_definition(name, LibraryKind::Macro).is_some() && Keyword::from_name(name).is_none()
    };
    procedures.filter(|name| is_macro(name)).cloned().collect()
}

fn check_import(set: &Syntax) -> ExpandResult<()> {
    match (set.get_head().map(|head| &*head.name), set.iter_elements().nth(1)) {
        (Some(first), _) if STANDARD_LIBRARIES.contains(&first) => Ok(()),
        (Some("only" | "except"), Some(inner)) => check_import(inner),
        (Some("prefix" | "rename"), _) => {
            Err(report_error(set.span, "an import cannot rename the library's names"))
        }
        _ => Err(report_error(set.span, "only standard libraries, such as `(scheme base)`, can be imported")
            .with_help("to use a file of your own, write (load \"file.scm\")")),
    }
}
