//! Expands the core expression forms. Every derived form is a macro in `runtime/scheme/lib/syntax.scm`.

use super::error::{ExpandResult, report_error};
use super::keywords::{Keyword, add_usage_help, report_malformed};
use super::scope::Denotation;
use super::{Expander, library_cache};
use crate::compiler::frontend::scheme::core::{
    Clause, ExprKind, Expression, Lambda, Local, make_unspecified,
};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::library::{self, LibraryKind};
use crate::compiler::frontend::scheme::syntax::{Form, Identifier, Syntax};
use crate::compiler::source::{Diagnostic, Span};

/// `bindings = "(" { "(" name value ")" } ")"`, a part of `form`
pub fn parse_bindings<'a>(list: &'a Syntax, form: &Syntax) -> ExpandResult<Vec<(&'a Syntax, &'a Syntax)>> {
    let parse_binding = |binding: &'a Syntax| match binding.to_vec().as_deref() {
        Some(&[name, value]) => Ok((name, value)),
        _ => Err(report_malformed(form, binding.span).with_label("expected (name value)")),
    };
    list.to_vec().ok_or_else(|| report_malformed(form, list.span))?.into_iter().map(parse_binding).collect()
}

pub fn expect_identifier(syntax: &Syntax) -> ExpandResult<&Identifier> {
    syntax.as_identifier().ok_or_else(|| report_error(syntax.span, "expected a name here"))
}

/// Names `value` after `name` if it is an anonymous lambda.
pub fn name_lambda(mut value: Expression, name: &Syntax) -> Expression {
    if let (ExprKind::Lambda(Lambda { name: unnamed @ None, .. }), Some(name)) =
        (&mut value.kind, name.as_identifier())
    {
        *unnamed = Some(name.name.clone());
    }
    value
}

impl Expander<'_> {
    /// A form that reduces to its body, such as `(let () body)`, yields that expression with its own span.
    pub(super) fn expand_core_form(&mut self, keyword: Keyword, form: &Syntax) -> ExpandResult<Expression> {
        let operands = form.skip_elements(1).to_vec().ok_or_else(|| report_malformed(form, form.span))?;
        let kind = match (keyword, &operands[..]) {
            (Keyword::Quote, [datum]) => self.quote_syntax(datum).map(ExprKind::Constant),
            (Keyword::Quasiquote, [template]) => self.expand_quasiquote(template, 0).map(|value| value.kind),
            (Keyword::If, [test, then_branch]) => self.expand_if(test, then_branch, None, form.span),
            (Keyword::If, [test, then_branch, else_branch]) => {
                self.expand_if(test, then_branch, Some(else_branch), form.span)
            }
            (Keyword::Set, [name, value]) => self.expand_assignment(name, value),
            (Keyword::Lambda, [_, _, ..]) => self.expand_lambda(&[form.skip_elements(1)], form),
            (Keyword::CaseLambda, []) => Ok(ExprKind::Library("%without-clauses".into())),
            (Keyword::CaseLambda, clauses) => self.expand_lambda(clauses, form),
            (Keyword::Begin, _) => {
                return Ok(make_sequence(self.expand_expressions(form.skip_elements(1))?, form.span));
            }
            (Keyword::Let, [name, list, _, ..]) if name.as_identifier().is_some() => {
                self.expand_named_let(name, list, form)
            }
            (Keyword::Let, [list, _, ..]) if list.is_list() => return self.expand_let(list, form),
            (Keyword::Letrec, [list, _, ..]) => return self.expand_letrec(list, form),
            (Keyword::LetSyntax | Keyword::LetrecSyntax, [list, _, ..]) => {
                return self.expand_let_syntax(keyword, list, form);
            }
            (Keyword::SyntaxError, [message, irritants @ ..]) => {
                Err(report_syntax_error(message, irritants, form))
            }
            (Keyword::LibraryMacros, []) => self.quote_library_macros(),
            (Keyword::Define | Keyword::DefineSyntax, _) => {
                Err(report_error(form.span, "a definition cannot stand where a value is needed")
                    .with_help("define at the top level, or in the body of a `lambda` or a `let`"))
            }
            (Keyword::Auxiliary(_) | Keyword::SyntaxRules | Keyword::Import, _) => {
                let name = form.get_head().map_or("", |head| &head.name);
                Err(add_usage_help(report_error(form.span, format!("`{name}` cannot stand here")), name))
            }
            _ => Err(report_malformed(form, form.span)),
        };
        Ok(kind?.with_span(form.span))
    }

    fn expand_if(
        &mut self,
        test: &Syntax,
        then_branch: &Syntax,
        else_branch: Option<&Syntax>,
        span: Span,
    ) -> ExpandResult<ExprKind> {
        let (test, then_branch) = (self.expand_expression(test)?, self.expand_expression(then_branch)?);
        let else_branch = else_branch
            .map_or(Ok(make_unspecified(span)), |else_branch| self.expand_expression(else_branch))?;
        Ok(ExprKind::If(Box::new([test, then_branch, else_branch])))
    }

    fn expand_assignment(&mut self, name: &Syntax, value: &Syntax) -> ExpandResult<ExprKind> {
        let identifier = expect_identifier(name)?;
        let value = Box::new(name_lambda(self.expand_expression(value)?, name));
        match self.scopes.resolve_identifier(identifier) {
            Denotation::Local(local) => Ok(ExprKind::SetLocal(local, value)),
            Denotation::Global(name) | Denotation::Library(name) => Ok(ExprKind::SetGlobal(name, value)),
            _ => Err(report_error(
                name.span,
                format!("`{}` is syntax, so it cannot be assigned", identifier.name),
            )),
        }
    }

    /// Expands a lambda. Each of `clauses` is `(parameters body ...)`.
    fn expand_lambda(&mut self, clauses: &[&Syntax], form: &Syntax) -> ExpandResult<ExprKind> {
        let clauses = clauses.iter().map(|clause| match clause.as_pair() {
            Some(pair) if clause.is_list() => self.expand_clause(&pair.first, &pair.rest, form.span),
            _ => Err(report_malformed(form, clause.span)),
        });
        Ok(ExprKind::Lambda(Lambda { name: None, clauses: clauses.collect::<ExpandResult<_>>()? }))
    }

    pub(super) fn expand_clause(
        &mut self,
        formals: &Syntax,
        body: &Syntax,
        span: Span,
    ) -> ExpandResult<Clause> {
        self.scopes.open_scope();
        let parameters =
            formals.iter_elements().map(|name| self.declare_local(name)).collect::<ExpandResult<_>>()?;
        let rest = if formals.is_list() { None } else { Some(self.declare_local(formals.get_tail())?) };
        self.scopes.lambda_depth += 1;
        let body = self.expand_body(body, span)?;
        self.scopes.lambda_depth -= 1;
        self.scopes.close_scope();
        Ok(Clause { parameters, rest, body })
    }

    fn expand_let(&mut self, list: &Syntax, form: &Syntax) -> ExpandResult<Expression> {
        let bindings = parse_bindings(list, form)?;
        let values = self.expand_initializers(&bindings)?;
        self.scopes.open_scope();
        let locals = self.declare_locals(&bindings)?;
        let body = self.expand_body(form.skip_elements(2), form.span)?;
        self.scopes.close_scope();
        Ok(if locals.is_empty() {
            body
        } else {
            ExprKind::Let(locals.into_iter().zip(values).collect(), body.into()).with_span(form.span)
        })
    }

    /// `(let loop ((name value) ...) body ...)` is `(letrec* ((loop (lambda (name ...) body ...))) (loop value
    /// ...))`, except that `loop` is not in scope in the values.
    fn expand_named_let(&mut self, name: &Syntax, list: &Syntax, form: &Syntax) -> ExpandResult<ExprKind> {
        let bindings = parse_bindings(list, form)?;
        let span = form.span;
        let values = self.expand_initializers(&bindings)?;
        self.scopes.open_scope();
        let local = self.declare_local(name)?;
        let parameters = bindings.iter().map(|&(name, _)| name.clone()).collect();
        let clause = self.expand_clause(
            &Syntax::new_list(parameters, Syntax::new_null(span), span),
            form.skip_elements(3),
            span,
        )?;
        self.scopes.close_scope();
        let lambda = ExprKind::Lambda(Lambda { name: None, clauses: vec![clause] }).with_span(span);
        let callee = ExprKind::Local(local).with_span(name.span);
        let call = ExprKind::Call(callee.into(), values).with_span(span);
        Ok(ExprKind::Letrec(vec![(local, name_lambda(lambda, name))], call.into()))
    }

    fn expand_letrec(&mut self, list: &Syntax, form: &Syntax) -> ExpandResult<Expression> {
        let bindings = parse_bindings(list, form)?;
        self.scopes.open_scope();
        let locals = self.declare_locals(&bindings)?;
        let values = self.expand_initializers(&bindings)?;
        let body = self.expand_body(form.skip_elements(2), form.span)?;
        self.scopes.close_scope();
        Ok(if locals.is_empty() {
            body
        } else {
            ExprKind::Letrec(locals.into_iter().zip(values).collect(), body.into()).with_span(form.span)
        })
    }

    fn expand_let_syntax(
        &mut self,
        keyword: Keyword,
        list: &Syntax,
        form: &Syntax,
    ) -> ExpandResult<Expression> {
        let depth = self.scopes.get_depth() + u32::from(keyword == Keyword::LetrecSyntax);
        self.scopes.open_scope();
        for (name, rules) in parse_bindings(list, form)? {
            let definition = self.parse_transformer(rules, depth)?;
            self.bind_name(name, Denotation::Macro(definition))?;
        }
        let body = self.expand_body(form.skip_elements(2), form.span)?;
        self.scopes.close_scope();
        Ok(body)
    }

    fn expand_initializers(&mut self, bindings: &[(&Syntax, &Syntax)]) -> ExpandResult<Vec<Expression>> {
        bindings.iter().map(|(name, value)| Ok(name_lambda(self.expand_expression(value)?, name))).collect()
    }

    fn declare_locals(&mut self, bindings: &[(&Syntax, &Syntax)]) -> ExpandResult<Vec<Local>> {
        bindings.iter().map(|(name, _)| self.declare_local(name)).collect()
    }

    /// Quotes the library's macro definitions, so that `eval` supports the same derived forms.
    fn quote_library_macros(&mut self) -> ExpandResult<ExprKind> {
        let definitions = library::list_macro_names()
            .into_iter()
            .filter_map(|name| library_cache::read_definition(name, LibraryKind::Macro));
        let data =
            definitions.map(|definition| self.quote_syntax(&definition)).collect::<ExpandResult<_>>()?;
        Ok(ExprKind::Constant(Datum::from_elements(data, Datum::Null)))
    }
}

fn report_syntax_error(message: &Syntax, irritants: &[&Syntax], form: &Syntax) -> Diagnostic {
    let Form::Literal(Datum::String(message)) = &message.form else {
        return report_malformed(form, form.span);
    };
    report_error(irritants.first().map_or(form.span, |offender| offender.span), &**message)
}

pub fn make_sequence(mut expressions: Vec<Expression>, span: Span) -> Expression {
    match expressions.len() {
        0 | 1 => expressions.pop().unwrap_or(make_unspecified(span)),
        _ => ExprKind::Sequence(expressions).with_span(span),
    }
}
