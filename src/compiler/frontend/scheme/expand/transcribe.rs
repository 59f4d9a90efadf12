//! Macro transcription: finds the first rule whose pattern matches a macro use, and instantiates its
//! template.
//!
//! ```text
//! (swap! a b)   =>   (let ((tmp a)) (set! a b) (set! b tmp))     `let`, `tmp` and `set!` are fresh aliases
//! ```

use super::error::{ExpandResult, report_error};
use super::limits::{ExpansionBudget, ensure_stack};
use super::scope::Scopes;
use super::syntax_rules::{Macro, Pattern, Template, TemplateElement};
use crate::compiler::frontend::scheme::syntax::{Form, Identifier, MacroOrigin, Syntax};
use crate::compiler::source::Span;
use std::rc::Rc;

/// The syntax that a pattern variable captured.
#[derive(Clone)]
enum Capture<'a> {
    One(&'a Syntax),
    /// All elements of this proper list, kept as one list so that a template can share it.
    Rest(&'a Syntax),
    Many(Rc<[Capture<'a>]>),
}

pub fn transcribe_macro_use(
    definition: &Macro,
    form: &Syntax,
    scopes: &Scopes,
    budget: &mut ExpansionBudget,
) -> ExpandResult<Syntax> {
    for rule in &definition.rules {
        budget.consume_steps(1 + rule.variable_count)?;
        let variables = vec![Capture::One(form); rule.variable_count];
        let mut matcher = PatternMatcher { scopes, origin: definition.origin, budget, variables };
        if matcher.match_pattern(&rule.pattern, form.skip_elements(1))? {
            let uses = rule.uses.iter().map(|&variable| matcher.variables[variable].clone()).collect();
            let aliases = rule.introduced.iter().map(|name| name.create_alias(definition.origin)).collect();
            return TemplateInstantiator { uses, aliases, span: form.span, budget }
                .instantiate_template(&rule.template);
        }
    }
    let name = form.get_head().map_or("", |head| &head.name);
    Err(report_error(form.span, format!("this matches no rule of the macro `{name}`")))
}

struct PatternMatcher<'a, 'b> {
    scopes: &'b Scopes,
    origin: MacroOrigin,
    budget: &'b mut ExpansionBudget,
    variables: Vec<Capture<'a>>,
}

impl<'a> PatternMatcher<'a, '_> {
    fn match_pattern(&mut self, pattern: &Pattern, syntax: &'a Syntax) -> ExpandResult<bool> {
        self.budget.consume_steps(1)?;
        Ok(match (pattern, &syntax.form) {
            (Pattern::Wildcard, _) | (Pattern::Null, Form::Null) => true,
            (Pattern::Variable(index), _) => {
                self.variables[*index] = Capture::One(syntax);
                true
            }
            (Pattern::Keyword(expected), Form::Identifier(actual)) => self
                .scopes
                .resolve_from_origin(expected, self.origin)
                .is_same(&self.scopes.resolve_identifier(actual)),
            (Pattern::Literal(expected), Form::Literal(actual)) => expected == actual,
            (Pattern::Vector(pattern), Form::Vector(elements)) => self.match_pattern(pattern, elements)?,
            (Pattern::List(patterns, tail), _) if syntax.count_pairs() >= patterns.len() => {
                for (pattern, element) in patterns.iter().zip(syntax.iter_elements()) {
                    if !ensure_stack(|| self.match_pattern(pattern, element))? {
                        return Ok(false);
                    }
                }
                self.match_pattern(tail, syntax.skip_elements(patterns.len()))?
            }
            (Pattern::Repeat { each, variables, reserved, then }, _) if syntax.count_pairs() >= *reserved => {
                if let (Pattern::Variable(index), Pattern::Null) = (&**each, &**then) {
                    self.variables[*index] = Capture::Rest(syntax);
                    return Ok(syntax.is_list());
                }
                let count = syntax.count_pairs() - reserved;
                let mut columns = vec![Vec::new(); variables.len()];
                for element in syntax.iter_elements().take(count) {
                    if !self.match_pattern(each, element)? {
                        return Ok(false);
                    }
                    let row = &self.variables[variables.clone()];
                    columns.iter_mut().zip(row).for_each(|(column, capture)| column.push(capture.clone()));
                }
                for (index, column) in variables.clone().zip(columns) {
                    self.variables[index] = Capture::Many(column.into());
                }
                self.match_pattern(then, syntax.skip_elements(count))?
            }
            _ => false,
        })
    }
}

struct TemplateInstantiator<'a, 'b> {
    /// The capture for each use of a pattern variable, in the current repetition.
    uses: Vec<Capture<'a>>,
    aliases: Vec<Identifier>,
    /// The span of the macro use, which all syntax that the template introduces inherits.
    span: Span,
    budget: &'b mut ExpansionBudget,
}

impl<'a> TemplateInstantiator<'a, '_> {
    fn instantiate_template(&mut self, template: &Template) -> ExpandResult<Syntax> {
        self.budget.consume_steps(1)?;
        let form = match template {
            Template::Use(index) => match self.uses[*index] {
                Capture::One(syntax) => return Ok(syntax.clone()),
                _ => unreachable!("a variable has as many ellipses as in its pattern"),
            },
            Template::Introduced(index) => Form::Identifier(self.aliases[*index].clone()),
            Template::Atom(form) => form.clone(),
            Template::Vector(elements) => Form::Vector(self.instantiate_template(elements)?.into()),
            Template::List(elements, tail) => return ensure_stack(|| self.instantiate_list(elements, tail)),
        };
        Ok(Syntax { form, span: self.span })
    }

    fn instantiate_list(&mut self, elements: &[TemplateElement], tail: &Template) -> ExpandResult<Syntax> {
        let (elements, tail) = match (elements, tail) {
            (
                [leading @ .., TemplateElement { template: Template::Use(index), repeats }],
                Template::Atom(Form::Null),
            ) if let (Capture::Rest(shared), 1) = (&self.uses[*index], repeats.len()) => {
                (leading, (*shared).clone())
            }
            _ => (elements, self.instantiate_template(tail)?),
        };
        let mut output = Vec::new();
        for TemplateElement { template, repeats } in elements {
            self.instantiate_repetition(template, repeats, &mut output)?;
        }
        Ok(Syntax::new_list(output, tail, self.span))
    }

    fn instantiate_repetition(
        &mut self,
        template: &Template,
        repeats: &[Vec<usize>],
        output: &mut Vec<Syntax>,
    ) -> ExpandResult<()> {
        let Some((iterated, inner)) = repeats.split_first() else {
            output.push(self.instantiate_template(template)?);
            return Ok(());
        };
        let columns: Vec<_> = iterated.iter().map(|&index| self.uses[index].list_repetitions()).collect();
        if columns.iter().any(|column| column.len() != columns[0].len()) {
            return Err(report_error(
                self.span,
                "this macro repeats together two lists of different lengths",
            ));
        }
        for row in 0..columns[0].len() {
            self.budget.consume_steps(iterated.len())?;
            iterated.iter().zip(&columns).for_each(|(&index, column)| self.uses[index] = column[row].clone());
            self.instantiate_repetition(template, inner, output)?;
        }
        iterated.iter().zip(columns).for_each(|(&index, column)| self.uses[index] = Capture::Many(column));
        Ok(())
    }
}

impl<'a> Capture<'a> {
    fn list_repetitions(&self) -> Rc<[Capture<'a>]> {
        match self {
            Capture::Many(captures) => captures.clone(),
            Capture::Rest(list) => list.iter_elements().map(Capture::One).collect(),
            Capture::One(_) => unreachable!("an ellipsis iterates only over a repeated capture"),
        }
    }
}
