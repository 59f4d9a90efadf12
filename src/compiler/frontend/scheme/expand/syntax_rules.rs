//! Parses and validates a `syntax-rules` form into patterns and templates with numbered variables.

use super::error::{ExpandResult, report_error};
use super::limits::{ExpansionBudget, ensure_stack};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::syntax::{Form, Identifier, MacroOrigin, Syntax};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Macro {
    pub rules: Vec<SyntaxRule>,
    pub origin: MacroOrigin,
}

pub struct SyntaxRule {
    /// Matches the operands of a macro use, without the keyword.
    pub pattern: Pattern,
    pub template: Template,
    pub variable_count: usize,
    /// The pattern variable of each use in the template. Two uses of the same variable may repeat under different
    /// ellipses.
    pub uses: Vec<usize>,
    /// The template's other identifiers, which each macro use renames.
    pub introduced: Vec<Identifier>,
}

pub enum Pattern {
    Wildcard,
    Variable(usize),
    Keyword(Identifier),
    Literal(Datum),
    Null,
    /// The patterns of the leading elements, and the pattern of the remainder.
    List(Vec<Pattern>, Box<Pattern>),
    /// `each ...`, followed by the pattern `then`, which matches `reserved` elements and the tail.
    Repeat {
        each: Box<Pattern>,
        variables: Range<usize>,
        reserved: usize,
        then: Box<Pattern>,
    },
    Vector(Box<Pattern>),
}

pub enum Template {
    /// An index into `SyntaxRule::uses`.
    Use(usize),
    /// An index into `SyntaxRule::introduced`.
    Introduced(usize),
    Atom(Form),
    List(Vec<TemplateElement>, Box<Template>),
    Vector(Box<Template>),
}

pub struct TemplateElement {
    pub template: Template,
    /// For each ellipsis after the element, outermost first, the uses that it iterates over.
    pub repeats: Vec<Vec<usize>>,
}

impl Macro {
    /// `(syntax-rules [ellipsis] (literal ...) (pattern template) ...)`
    pub fn new(form: &Syntax, origin: MacroOrigin) -> ExpandResult<Macro> {
        let report_malformed = |part: &Syntax| {
            report_error(part.span, "this `syntax-rules` is malformed")
                .with_help("it is written (syntax-rules (literal ...) ((_ pattern ...) template) ...)")
        };
        let ellipsis = form.skip_elements(1).get_head();
        let parts = form.skip_elements(1 + usize::from(ellipsis.is_some())).to_vec().unwrap_or_default();
        let (literals, rules) = parts.split_first().ok_or_else(|| report_malformed(form))?;
        let literals = (literals.to_vec())
            .and_then(|elements| elements.into_iter().map(Syntax::as_identifier).collect::<Option<Vec<_>>>())
            .ok_or_else(|| report_malformed(literals))?;
        let mut budget = ExpansionBudget::new(form.span);
        let rules = rules.iter().map(|rule| match rule.to_vec().as_deref() {
            Some([pattern, template]) if pattern.as_pair().is_some() => {
                let parser = RuleParser {
                    ellipsis,
                    literals: &literals,
                    budget: &mut budget,
                    variables: FxHashMap::default(),
                    introduced: FxHashMap::default(),
                    uses: Vec::new(),
                };
                parser.parse_rule(pattern, template)
            }
            _ => Err(report_malformed(rule)),
        });
        Ok(Macro { rules: rules.collect::<ExpandResult<_>>()?, origin })
    }
}

struct RuleParser<'a> {
    /// A custom ellipsis identifier, or `None` for `...`.
    ellipsis: Option<&'a Identifier>,
    literals: &'a [&'a Identifier],
    budget: &'a mut ExpansionBudget,
    /// The index and the ellipsis depth of each pattern variable.
    variables: FxHashMap<Identifier, (usize, usize)>,
    introduced: FxHashMap<Identifier, usize>,
    /// For each use of a variable in the template so far, its index and its number of unassigned ellipses.
    uses: Vec<(usize, usize)>,
}

impl RuleParser<'_> {
    /// `rule = "(" pattern template ")"`
    fn parse_rule(mut self, pattern: &Syntax, template: &Syntax) -> ExpandResult<SyntaxRule> {
        let pattern = self.parse_pattern(pattern.skip_elements(1), 0)?;
        let template = self.parse_template(template, 0, false)?;
        let mut introduced: Vec<_> = self.introduced.into_iter().collect();
        introduced.sort_by_key(|(_, index)| *index);
        let introduced = introduced.into_iter().map(|(identifier, _)| identifier).collect();
        let uses = self.uses.iter().map(|(variable, _)| *variable).collect();
        Ok(SyntaxRule { pattern, template, variable_count: self.variables.len(), uses, introduced })
    }

    fn is_ellipsis(&self, syntax: &Syntax) -> bool {
        syntax.as_identifier().is_some_and(|identifier| {
            self.ellipsis.map_or(&*identifier.name == "...", |custom| custom == identifier)
                && !self.literals.contains(&identifier)
        })
    }

    /// `pattern = "_" | identifier | literal | list_pattern | vector_pattern`, under `depth` ellipses
    fn parse_pattern(&mut self, syntax: &Syntax, depth: usize) -> ExpandResult<Pattern> {
        self.budget.consume_steps(1)?;
        Ok(match &syntax.form {
            _ if self.is_ellipsis(syntax) => {
                return Err(report_error(syntax.span, "this ellipsis follows no pattern"));
            }
            Form::Identifier(name) if self.literals.contains(&name) => Pattern::Keyword(name.clone()),
            Form::Identifier(name) if &*name.name == "_" => Pattern::Wildcard,
            Form::Identifier(name) => {
                let index = self.variables.len();
                if self.variables.insert(name.clone(), (index, depth)).is_some() {
                    return Err(report_error(syntax.span, format!("this pattern has `{}` twice", name.name)));
                }
                Pattern::Variable(index)
            }
            Form::Literal(value) => Pattern::Literal(value.clone()),
            Form::Null => Pattern::Null,
            Form::Vector(elements) => Pattern::Vector(self.parse_pattern(elements, depth)?.into()),
            Form::Pair(_) => ensure_stack(|| self.parse_list_pattern(syntax, depth))?,
        })
    }

    /// `list_pattern = "(" { pattern } [ pattern ELLIPSIS { pattern } ] [ "." pattern ] ")"`
    fn parse_list_pattern(&mut self, list: &Syntax, depth: usize) -> ExpandResult<Pattern> {
        let repeated = list.iter_elements().skip(1).position(|next| self.is_ellipsis(next));
        let leading = list.iter_elements().take(repeated.unwrap_or(list.count_pairs()));
        let elements =
            leading.map(|element| self.parse_pattern(element, depth)).collect::<ExpandResult<Vec<_>>>()?;
        let rest = list.skip_elements(elements.len());
        let Some(pair) = rest.as_pair() else {
            return Ok(Pattern::List(elements, self.parse_pattern(rest, depth)?.into()));
        };

        let remainder = rest.skip_elements(2);
        if let Some(second) = remainder.iter_elements().find(|element| self.is_ellipsis(element)) {
            return Err(report_error(second.span, "a list in a pattern can have only one ellipsis"));
        }
        let first_variable = self.variables.len();
        let each = self.parse_pattern(&pair.first, depth + 1)?.into();
        let variables = first_variable..self.variables.len();
        let then = self.parse_pattern(remainder, depth)?.into();
        Ok(Pattern::List(
            elements,
            Pattern::Repeat { each, variables, reserved: remainder.count_pairs(), then }.into(),
        ))
    }

    /// `template = identifier | literal | "(" ELLIPSIS template ")" | list_template | vector_template`
    ///
    /// `depth` is the number of enclosing ellipses. If `is_escaped`, an ellipsis is an ordinary identifier.
    fn parse_template(&mut self, syntax: &Syntax, depth: usize, is_escaped: bool) -> ExpandResult<Template> {
        self.budget.consume_steps(1)?;
        Ok(match &syntax.form {
            _ if !is_escaped && self.is_ellipsis(syntax) => {
                return Err(report_error(syntax.span, "this ellipsis follows no template"));
            }
            Form::Identifier(name) => match self.variables.get(name) {
                Some(&(_, variable_depth)) if variable_depth > depth => {
                    let message = format!("`{}` needs as many ellipses here as in the pattern", name.name);
                    return Err(report_error(syntax.span, message));
                }
                Some(&(index, variable_depth)) => {
                    self.uses.push((index, variable_depth));
                    Template::Use(self.uses.len() - 1)
                }
                None => {
                    let next = self.introduced.len();
                    Template::Introduced(*self.introduced.entry(name.clone()).or_insert(next))
                }
            },
            Form::Literal(_) | Form::Null => Template::Atom(syntax.form.clone()),
            Form::Vector(elements) => {
                Template::Vector(self.parse_template(elements, depth, is_escaped)?.into())
            }
            Form::Pair(pair) => match pair.rest.as_pair() {
                Some(operand) if !is_escaped && self.is_ellipsis(&pair.first) && operand.rest.is_null() => {
                    self.parse_template(&operand.first, depth, true)?
                }
                _ => ensure_stack(|| self.parse_list_template(syntax, depth, is_escaped))?,
            },
        })
    }

    /// `list_template = "(" { template { ELLIPSIS } } [ "." template ] ")"`
    fn parse_list_template(
        &mut self,
        mut rest: &Syntax,
        depth: usize,
        is_escaped: bool,
    ) -> ExpandResult<Template> {
        let mut elements = Vec::new();
        while let Some(pair) = rest.as_pair() {
            let count =
                pair.rest.iter_elements().take_while(|next| !is_escaped && self.is_ellipsis(next)).count();
            let first_use = self.uses.len();
            let template = self.parse_template(&pair.first, depth + count, is_escaped)?;
            let mut repeats: Vec<_> = (0..count).map(|_| self.claim_ellipsis(first_use)).collect();
            if repeats.iter().any(Vec::is_empty) {
                return Err(report_error(
                    pair.first.span,
                    "an ellipsis follows this, but nothing in it repeats",
                )
                .with_help("it must hold a variable that has as many ellipses in the pattern"));
            }
            repeats.reverse();
            elements.push(TemplateElement { template, repeats });
            rest = pair.rest.skip_elements(count);
        }
        Ok(Template::List(elements, self.parse_template(rest, depth, is_escaped)?.into()))
    }

    /// Assigns an ellipsis to each use from `first_use` on that still needs one, innermost first, and returns
    /// those uses.
    fn claim_ellipsis(&mut self, first_use: usize) -> Vec<usize> {
        let unassigned: Vec<usize> =
            (first_use..self.uses.len()).filter(|&index| self.uses[index].1 > 0).collect();
        unassigned.iter().for_each(|&index| self.uses[index].1 -= 1);
        unassigned
    }
}
