//! Translates expressions from the reader's syntax objects to Scheme's core tree.
//!
//! ```text
//! (do (print (left p)) (zero? n))   =>   (begin (%lisp-print (car p)) (eq? n 0))
//! ```

use super::environment::LispEnvironment;
use super::forms::{
    TranslateResult, is_keyword, iter_built_in_names, mangle_global_name, report_error, report_malformed,
};

use super::primitives::{self, LispPrimitive};
use crate::compiler::frontend::common::session_environment::Environment;
use crate::compiler::frontend::scheme::core::{
    Clause, ExprKind, Expression, Lambda, Local, Name, make_constant, make_library_call,
};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::expand::NameReference;
use crate::compiler::frontend::scheme::syntax::{Form, Syntax};
use crate::compiler::source::{Diagnostic, Span, Stage};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Translator {
    pub environment: LispEnvironment,
    pub locals: IndexVec<Local, Name>,
    pub references: Vec<NameReference>,
    /// Whether `print` or `newline` has been translated.
    pub has_output: bool,
    pub is_interactive: bool,
    /// Whether an undefined callee is accepted as a function that a later input will define.
    pub allows_forward_references: bool,
    /// The top-level functions that the current form references.
    pub callees: Vec<(Name, Span)>,
    /// The variables in scope for each name, innermost last.
    visible_locals: FxHashMap<Name, Vec<Local>>,
}

impl Translator {
    pub fn new(environment: LispEnvironment, is_interactive: bool) -> Translator {
        Translator { environment, is_interactive, ..Translator::default() }
    }

    /// `expression = INTEGER | CHARACTER | "(" ")" | name | "(" expression { expression } ")"`
    pub fn translate_expression(&mut self, syntax: &Syntax) -> TranslateResult<Expression> {
        let span = syntax.span;
        let kind = match &syntax.form {
            Form::Null => ExprKind::Constant(Datum::Null),
            Form::Literal(value) if is_integer(value) || matches!(value, Datum::Character(_)) => {
                ExprKind::Constant(value.clone())
            }
            Form::Identifier(identifier) => self.translate_variable(&identifier.name, span)?,
            Form::Pair(pair) if let Some(operands) = pair.rest.to_vec() => {
                self.translate_list(&pair.first, &operands, span)?
            }
            _ => return Err(report_scheme_notation(span)),
        };
        Ok(Expression { kind, span })
    }

    fn translate_expressions(&mut self, forms: &[&Syntax]) -> TranslateResult<Vec<Expression>> {
        forms.iter().map(|syntax| self.translate_expression(syntax)).collect()
    }

    /// `variable = name | "true" | "false"`
    fn translate_variable(&mut self, name: &Name, span: Span) -> TranslateResult<ExprKind> {
        match (self.find_local(name), &**name) {
            (Some(local), _) => Ok(ExprKind::Local(local)),
            _ if self.is_function(name) => Ok(self.reference_function(name, span)),
            (_, "true" | "false") => Ok(ExprKind::Constant(Datum::Boolean(&**name == "true"))),
            _ if iter_built_in_names().any(|known| known == &**name) => {
                Err(report_error(span, format!("`{name}` is built in, so it is not a value"))
                    .with_help("to pass a primitive around, wrap it in a `lambda`"))
            }
            _ => Err(self.report_unbound(name, span)),
        }
    }

    /// Translates a list. `head` resolves to a top-level function first, then a variable, then a built-in.
    fn translate_list(
        &mut self,
        head: &Syntax,
        operands: &[&Syntax],
        span: Span,
    ) -> TranslateResult<ExprKind> {
        let callee = match head.as_identifier().map(|identifier| &identifier.name) {
            Some(name) if self.is_function(name) => self.reference_function(name, head.span),
            Some(name) if let Some(local) = self.find_local(name) => ExprKind::Local(local),
            Some(name) if is_keyword(name) => {
                return self.translate_special_form(name, operands, span);
            }
            Some(name) if let Some(primitive) = primitives::find_primitive(name) => {
                self.record_reference(name, "primitive", head.span);
                return self.translate_primitive(primitive, operands, span);
            }
            Some(name) if &**name == "quote" => return Err(report_scheme_notation(span)),
            Some(name) if self.allows_forward_references => self.reference_function(name, head.span),
            _ => self.translate_expression(head)?.kind,
        };
        Ok(ExprKind::Call(callee.with_span(head.span).into(), self.translate_expressions(operands)?))
    }

    /// `primitive_call = "(" PRIMITIVE { expression } ")"`
    fn translate_primitive(
        &mut self,
        primitive: LispPrimitive,
        operands: &[&Syntax],
        span: Span,
    ) -> TranslateResult<ExprKind> {
        let LispPrimitive { name, operand_count, procedure } = primitive;
        if operands.len() != operand_count {
            let plural = if operand_count == 1 { "" } else { "s" };
            return Err(report_error(
                span,
                format!("`{name}` takes {operand_count} argument{plural}, but is given {}", operands.len()),
            ));
        }
        let mut arguments = self.translate_expressions(operands)?;
        if name == "zero?" {
            arguments.push(make_constant(Datum::Fixnum(0), span));
        }
        self.has_output |= matches!(name, "print" | "newline");
        Ok(make_library_call(procedure, arguments, span).kind)
    }

    /// `special_form = "(" KEYWORD { operand } ")"`, with the operands that `FORMS` lists for `keyword`
    fn translate_special_form(
        &mut self,
        keyword: &str,
        operands: &[&Syntax],
        span: Span,
    ) -> TranslateResult<ExprKind> {
        Ok(match (keyword, operands) {
            ("if", [test, then_branch, else_branch]) => make_if(
                self.translate_expression(test)?,
                self.translate_expression(then_branch)?,
                self.translate_expression(else_branch)?,
            ),
            ("do", [_, ..]) => ExprKind::Sequence(self.translate_expressions(operands)?),
            ("let", [bindings, body]) if bindings.is_list() => self.translate_let(bindings, body)?,
            ("lambda", [parameters, body]) => self.translate_lambda(None, parameters, body)?,
            ("and", [left, right]) => make_if(
                self.translate_expression(left)?,
                self.translate_expression(right)?,
                make_constant(Datum::Boolean(false), span),
            ),
            ("or", [left, right]) => {
                let local = self.locals.push("t".into());
                let left = self.translate_expression(left)?;
                let temporary = ExprKind::Local(local).with_span(left.span);
                let conditional =
                    make_if(temporary.clone(), temporary, self.translate_expression(right)?).with_span(span);
                ExprKind::Let(vec![(local, left)], conditional.into())
            }
            ("case", [key, clauses @ ..]) => self.translate_case(key, clauses, span)?,
            _ => return Err(report_malformed(keyword, span)),
        })
    }

    /// `bindings = "(" { "(" name expression ")" } ")"`
    fn translate_let(&mut self, list: &Syntax, body: &Syntax) -> TranslateResult<ExprKind> {
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for binding in list.iter_elements() {
            let Some(&[name, value]) = binding.to_vec().as_deref() else {
                return Err(report_malformed("let", binding.span));
            };
            names.push(name);
            values.push(self.translate_expression(value)?);
        }
        let (locals, body) = self.translate_in_scope(&names, body)?;
        Ok(ExprKind::Let(locals.into_iter().zip(values).collect(), body.into()))
    }

    /// `parameters = { name } [ name "..." ]`
    pub fn translate_lambda(
        &mut self,
        name: Option<Name>,
        parameters: &Syntax,
        body: &Syntax,
    ) -> TranslateResult<ExprKind> {
        let mut names = parameters.to_vec().ok_or_else(|| report_malformed("lambda", parameters.span))?;
        let has_rest = names.len() > 1
            && names.pop_if(|last| last.as_identifier().is_some_and(|last| &*last.name == "...")).is_some();
        let (mut parameters, body) = self.translate_in_scope(&names, body)?;
        let rest = parameters.pop_if(|_| has_rest);
        Ok(ExprKind::Lambda(Lambda { name, clauses: vec![Clause { parameters, rest, body }] }))
    }

    /// `clause = "(" INTEGER expression ")"`
    ///
    /// The last clause is also the default, so its integer is never tested.
    fn translate_case(&mut self, key: &Syntax, clauses: &[&Syntax], span: Span) -> TranslateResult<ExprKind> {
        let local = self.locals.push("key".into());
        let key = make_library_call("%lisp-case-key", vec![self.translate_expression(key)?], key.span);
        let mut arms = Vec::new();
        for clause in clauses {
            match clause.to_vec().as_deref() {
                Some([Syntax { form: Form::Literal(label), span }, value]) if is_integer(label) => {
                    let operands =
                        vec![ExprKind::Local(local).with_span(*span), make_constant(label.clone(), *span)];
                    arms.push((
                        make_library_call("eqv?", operands, *span),
                        self.translate_expression(value)?,
                    ));
                }
                _ => return Err(report_malformed("case", clause.span)),
            }
        }
        let (_, default) = arms.pop().ok_or_else(|| report_malformed("case", span))?;
        let conditional = (arms.into_iter())
            .rfold(default, |else_branch, (test, value)| make_if(test, value, else_branch).with_span(span));
        Ok(ExprKind::Let(vec![(local, key)], conditional.into()))
    }

    /// Translates `body` in a scope that binds each of `names` to a new local.
    fn translate_in_scope(
        &mut self,
        names: &[&Syntax],
        body: &Syntax,
    ) -> TranslateResult<(Vec<Local>, Expression)> {
        let mut locals = Vec::new();
        for syntax in names {
            let name =
                syntax.as_identifier().map(|identifier| &identifier.name).filter(|name| &***name != "...");
            let name =
                name.ok_or_else(|| Diagnostic::new(Stage::Parser, syntax.span, "expected a name here"))?;
            let local = self.locals.push(name.clone());
            self.record_reference(name, "local", syntax.span);
            self.visible_locals.entry(name.clone()).or_default().push(local);
            locals.push(local);
        }
        let body = self.translate_expression(body)?;
        for &local in &locals {
            self.visible_locals.get_mut(&self.locals[local]).and_then(Vec::pop);
        }
        Ok((locals, body))
    }

    fn find_local(&self, name: &str) -> Option<Local> {
        self.visible_locals.get(name)?.last().copied()
    }

    fn is_function(&self, name: &str) -> bool {
        self.environment.functions.has_variable(name)
    }

    fn reference_function(&mut self, name: &Name, span: Span) -> ExprKind {
        self.record_reference(name, if self.is_function(name) { "global" } else { "not defined yet" }, span);
        self.callees.push((name.clone(), span));
        ExprKind::Global(mangle_global_name(name))
    }

    pub fn record_reference(&mut self, name: &Name, category: &'static str, span: Span) {
        self.references.push(NameReference { name: name.clone(), category, span });
    }

    fn report_unbound(&self, name: &str, span: Span) -> Diagnostic {
        let error = report_error(span, format!("`{name}` is not defined"));
        if let Some(lisp_name) = primitives::find_lisp_name(name) {
            return error.with_help(format!("that is Scheme's word; lisp has `{lisp_name}`"));
        }
        let locals =
            self.visible_locals.iter().filter(|(_, locals)| !locals.is_empty()).map(|(name, _)| &**name);
        let functions = self.environment.functions.iter().map(|(name, _)| &**name);
        error.with_suggestion(
            name,
            locals.chain(functions).chain(iter_built_in_names().map(|name| -> &str { name })),
        )
    }
}

fn report_scheme_notation(span: Span) -> Diagnostic {
    Diagnostic::new(Stage::Parser, span, "this is Scheme's notation, which lisp does not have")
        .with_help("lisp's literals are integers, `true`, `false`, `()` and characters such as `#\\a`")
}

fn is_integer(value: &Datum) -> bool {
    matches!(value, Datum::Fixnum(_)) || matches!(value, Datum::Rational(value) if value.is_int())
}

fn make_if(test: Expression, then_branch: Expression, else_branch: Expression) -> ExprKind {
    ExprKind::If(Box::new([test, then_branch, else_branch]))
}
