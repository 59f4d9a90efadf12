//! Quotation: converts syntax objects to data, and quasiquote templates to the calls that construct them.
//!
//! ```text
//! `(a ,b ,@c d e)   =>   (cons 'a (cons b (append c '(d e))))
//! ```

use super::Expander;
use super::error::{ExpandResult, report_error};
use super::keywords::Keyword;
use super::scope::Denotation;
use crate::compiler::frontend::scheme::core::{ExprKind, Expression, make_constant, make_library_call};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::syntax::{Form, Identifier, Syntax};
use crate::compiler::source::Span;

/// A list with more elements than this limit is built with `list` and `append`, since nested `cons` calls would be
/// too deep.
const MAX_CONSES: usize = 8;

/// Converts an identifier to its datum.
type IdentifierEncoder<'a> = &'a mut dyn FnMut(&Identifier) -> Datum;

impl Expander<'_> {
    pub(super) fn quote_syntax(&mut self, syntax: &Syntax) -> ExpandResult<Datum> {
        self.quote_syntax_with(syntax, &mut |identifier| Datum::Symbol(identifier.name.clone()))
    }

    pub(super) fn quote_syntax_with(
        &mut self,
        syntax: &Syntax,
        encode: IdentifierEncoder,
    ) -> ExpandResult<Datum> {
        self.expand_nested(|this| {
            Ok(match &syntax.form {
                Form::Null => Datum::Null,
                Form::Identifier(identifier) => encode(identifier),
                Form::Literal(value) => value.clone(),
                Form::Pair(_) => Datum::from_elements(
                    this.quote_elements(syntax, encode)?,
                    this.quote_syntax_with(syntax.get_tail(), encode)?,
                ),
                Form::Vector(elements) => Datum::Vector(this.quote_elements(elements, encode)?.into()),
            })
        })
    }

    fn quote_elements(&mut self, list: &Syntax, encode: IdentifierEncoder) -> ExpandResult<Vec<Datum>> {
        list.iter_elements().map(|element| self.quote_syntax_with(element, encode)).collect()
    }

    /// Expands `template`. `level` is the number of enclosing quasiquotes, excluding the outermost.
    pub(super) fn expand_quasiquote(&mut self, template: &Syntax, level: usize) -> ExpandResult<Expression> {
        let span = template.span;
        self.expand_nested(|this| match (this.match_quotation(template), &template.form) {
            (Some((Keyword::Auxiliary("unquote"), operand)), _) if level == 0 => {
                this.expand_expression(operand)
            }
            (Some((Keyword::Auxiliary(_), _)), _) if level == 0 => {
                Err(report_error(span, "`,@` can only splice into a list or a vector"))
            }
            (Some((keyword, _)), Form::Pair(pair)) => {
                let level = if keyword == Keyword::Quasiquote { level + 1 } else { level - 1 };
                let keyword = make_constant(this.quote_syntax(&pair.first)?, span);
                Ok(prepend_elements(vec![keyword], this.expand_quasiquote(&pair.rest, level)?, span))
            }
            (_, Form::Pair(_)) => this.expand_quasiquoted_list(template, level),
            (_, Form::Vector(elements)) => Ok(match this.expand_quasiquote(elements, level)? {
                Expression { kind: ExprKind::Constant(Datum::List(elements, _)), .. } => {
                    make_constant(Datum::Vector(elements), span)
                }
                list => make_library_call("list->vector", vec![list], span),
            }),
            _ => Ok(make_constant(this.quote_syntax(template)?, span)),
        })
    }

    fn expand_quasiquoted_list(&mut self, list: &Syntax, level: usize) -> ExpandResult<Expression> {
        let mut rest = list;
        let span = list.span;
        let mut appended = Vec::new();
        let mut elements = Vec::new();
        // `(a . ,b)` is `(a unquote b)`, so a quotation form can also start in the middle of a list.
        while let (Some(pair), None) = (rest.as_pair(), self.match_quotation(rest)) {
            match self.match_quotation(&pair.first) {
                Some((Keyword::Auxiliary("unquote-splicing"), operand)) if level == 0 => {
                    appended.push((std::mem::take(&mut elements), self.expand_expression(operand)?));
                }
                _ => elements.push(self.expand_quasiquote(&pair.first, level)?),
            }
            rest = &pair.rest;
        }
        let end = prepend_elements(elements, self.expand_quasiquote(rest, level)?, span);
        Ok(appended.into_iter().rfold(end, |end, (before, spliced)| match end.kind {
            ExprKind::Constant(Datum::Null) => prepend_elements(before, spliced, span),
            _ => prepend_elements(before, make_library_call("append", vec![spliced, end], span), span),
        }))
    }

    /// Returns the keyword and operand of `(quasiquote x)`, `(unquote x)` or `(unquote-splicing x)`.
    fn match_quotation<'s>(&self, syntax: &'s Syntax) -> Option<(Keyword, &'s Syntax)> {
        let head = syntax.get_head().filter(|_| syntax.count_pairs() == 2 && syntax.is_list())?;
        match self.scopes.resolve_identifier(head) {
            Denotation::Keyword(
                keyword @ (Keyword::Quasiquote | Keyword::Auxiliary("unquote" | "unquote-splicing")),
            ) => Some((keyword, syntax.iter_elements().nth(1)?)),
            _ => None,
        }
    }
}

/// Builds the list of `elements` followed by `tail`. Its longest constant suffix becomes a literal.
fn prepend_elements(mut elements: Vec<Expression>, mut tail: Expression, span: Span) -> Expression {
    let as_constant = |part: &Expression| {
        if let ExprKind::Constant(datum) = &part.kind { Some(datum.clone()) } else { None }
    };
    if let Some(end) = as_constant(&tail) {
        let mut constants: Vec<Datum> = elements.iter().rev().map_while(as_constant).collect();
        elements.truncate(elements.len() - constants.len());
        constants.reverse();
        tail = make_constant(Datum::from_elements(constants, end), span);
    }
    if elements.len() > MAX_CONSES {
        return make_library_call("append", vec![make_library_call("list", elements, span), tail], span);
    }
    elements.into_iter().rfold(tail, |rest, first| make_library_call("cons", vec![first, rest], span))
}
