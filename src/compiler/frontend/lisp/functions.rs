//! Translates the top level: mutually recursive functions which, in a session, may have forward references.

use super::forms::{TranslateResult, mangle_global_name, report_error, report_malformed};
use super::translate::Translator;
use crate::compiler::frontend::scheme::core::{ExprKind, Expression, Name};
use crate::compiler::frontend::scheme::expand::BindingKind;
use crate::compiler::frontend::scheme::syntax::Syntax;

use crate::compiler::source::Span;
use rustc_hash::FxHashSet;

pub fn is_definition(form: &Syntax) -> bool {
    form.get_head().is_some_and(|head| &*head.name == "define")
}

struct FunctionDefinition<'a> {
    name: &'a Name,
    parameters: &'a Syntax,
    body: &'a Syntax,
    span: Span,
}

/// `definition = "(" "define" "(" name parameters ")" expression ")"`
fn parse_definition(form: &Syntax) -> TranslateResult<FunctionDefinition<'_>> {
    match form.to_vec().as_deref() {
        Some(&[_, header, body]) if let Some(name) = header.get_head() => Ok(FunctionDefinition {
            name: &name.name,
            parameters: header.skip_elements(1),
            body,
            span: form.span,
        }),
        _ => Err(report_malformed("define", form.span)),
    }
}

impl Translator {
    /// `top_level = { definition | expression }`
    pub fn translate_top_level(&mut self, forms: &[Syntax]) -> TranslateResult<Vec<Expression>> {
        let (definitions, expressions): (Vec<_>, Vec<_>) = forms.iter().partition(|form| is_definition(form));
        let definitions =
            definitions.into_iter().map(parse_definition).collect::<TranslateResult<Vec<_>>>()?;
        let mut seen = FxHashSet::default();
        for &FunctionDefinition { name, span, .. } in &definitions {
            if !seen.insert(name) {
                return Err(report_error(span, format!("`{name}` is defined twice")));
            }
            self.environment.functions.define_name(name.clone(), BindingKind::Procedure, span);
        }

        let mut translated = Vec::new();
        self.allows_forward_references = self.is_interactive;
        for FunctionDefinition { name, parameters, body, span } in definitions {
            self.record_reference(name, "global", span);
            let lambda = self.translate_lambda(Some(name.clone()), parameters, body)?.with_span(span);
            translated.push(ExprKind::Define(mangle_global_name(name), lambda.into()).with_span(span));
            self.environment.call_graph.insert_mut(name.clone(), std::mem::take(&mut self.callees).into());
        }
        // In a session, only the expressions of this input determine whether its value is printed.
        self.has_output &= !self.is_interactive;
        self.allows_forward_references = false;
        for expression in expressions {
            translated.push(self.translate_expression(expression)?);
        }
        self.check_callees_defined()?;
        Ok(translated)
    }

    /// Checks that every function reachable from the input's expressions in the call graph is defined.
    fn check_callees_defined(&self) -> TranslateResult<()> {
        let mut seen = FxHashSet::default();
        for (first, span) in &self.callees {
            let mut worklist = vec![(first, first)];
            while let Some((name, caller)) = worklist.pop() {
                let Some(callees) = self.environment.call_graph.get(name) else {
                    return Err(report_error(
                        *span,
                        format!("`{caller}` calls `{name}`, which is not defined yet"),
                    ));
                };
                if seen.insert(name) {
                    worklist.extend(callees.iter().map(|(callee, _)| (callee, name)));
                }
            }
        }
        Ok(())
    }
}
