//! Turns the spelling of a constant into an operand.

use super::{ModuleLowering, report_unresolved};
use crate::compiler::ir::parse::ParseResult;
use crate::compiler::ir::parse::ast::Atom;
use crate::compiler::ir::parse::lexer::{starts_with_number, unescape_text, unquote_name};
use crate::compiler::ir::scheme::tagged::{self, Literal, ObjectType};
use crate::compiler::ir::{Callee, CallingConvention, Operand};
use crate::compiler::source::{Diagnostic, Stage};

impl ModuleLowering<'_> {
    /// Returns the constant operand for `atom`, or `None` if `atom` is a name that does not denote a constant.
    pub(super) fn lower_constant(&mut self, atom: &Atom) -> ParseResult<Option<Operand>> {
        let text = &*atom.text;
        let original_term = self.module.get_display_names().find_original_term(text);
        let operand = match text {
            _ if let Some(word) = tagged::parse_immediate(original_term.unwrap_or(text)) => {
                Operand::Immediate(word)
            }
            // Python, the course's language, capitalizes a Bool.
            "true" | "True" => Operand::Bool(true),
            "false" | "False" => Operand::Bool(false),
            "unit" | "None" => Operand::Int(0),
            _ if starts_with_number(text) || is_non_finite(text) => self.lower_number(atom)?,
            _ if let Some(fixnum) = text.strip_prefix('\'').and_then(parse_fixnum) => {
                Operand::Immediate(fixnum)
            }
            _ if text.starts_with(['\'', '"', '#']) => {
                let literal = self.lower_literal(atom)?;
                Operand::Literal(self.intern_literal(literal))
            }
            _ => return Ok(None),
        };
        let is_untagged = matches!(operand, Operand::Int(_) | Operand::Bool(_));
        self.require_convention((!is_untagged).then_some(CallingConvention::Scheme), atom.span);
        Ok(Some(operand))
    }

    fn lower_number(&self, atom: &Atom) -> ParseResult<Operand> {
        let text = &*atom.text;
        let is_integer = text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let operand = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| match self.convention {
                CallingConvention::C => Operand::Int(bits.cast_signed()),
                CallingConvention::Scheme => Operand::Immediate(bits.cast_signed()),
            }),
            None if is_integer => text.parse().ok().map(Operand::Int),
            None => text.parse().ok().map(|value: f64| Operand::Float(value.to_bits())),
        };
        let problem = if is_integer { "does not fit a signed 64-bit integer" } else { "is not a number" };
        operand.ok_or_else(|| Diagnostic::new(Stage::Parser, atom.span, format!("`{text:.40}` {problem}")))
    }

    /// If `atom` omits the contents of its constant, the literal contains placeholders.
    fn lower_literal(&self, atom: &Atom) -> ParseResult<Literal> {
        let one = Operand::Immediate(tagged::encode_fixnum(1));
        Ok(match &*atom.text {
            "'(…)" => Literal::Pair([one, one]),
            "#(…)" => Literal::Object(ObjectType::Vector, vec![one]),
            "#u8(…)" => Literal::Bytevector([1].into()),
            text if text.len() > 1 && text.starts_with('"') && text.ends_with('"') => {
                Literal::String(unescape_text(text).into())
            }
            text if let Some(quoted) = text.strip_prefix('\'') => match quoted.parse::<f64>() {
                Ok(value) if format!("{value:?}") == quoted => Literal::Flonum(value.to_bits()),
                _ => Literal::Symbol(unquote_name(quoted).into()),
            },
            text if let Some(name) = text.strip_prefix("#<").and_then(|rest| rest.strip_suffix('>')) => {
                match (name, self.find_function(name, None)) {
                    (_, Some(Callee::Function(id))) => Literal::Procedure(id),
                    ("ratio", _) => Literal::Object(ObjectType::Ratio, vec![one, one]),
                    ("bignum", _) => Literal::Bignum(ObjectType::PositiveBignum, vec![0, 1]),
                    _ => return Err(report_unresolved(atom.span, format!("there is no function `{name}`"))),
                }
            }
            text => {
                return Err(Diagnostic::new(
                    Stage::Parser,
                    atom.span,
                    format!("`{text:.40}` is not a constant"),
                ));
            }
        })
    }
}

fn is_non_finite(text: &str) -> bool {
    matches!(text, "inf" | "-inf" | "NaN")
}

/// Parses `digits` only in the printer's canonical spelling of a fixnum: `'007` is a symbol.
fn parse_fixnum(digits: &str) -> Option<i64> {
    let value: i64 = digits.parse().ok()?;
    value.checked_mul(tagged::encode_fixnum(1)).filter(|_| value.to_string() == digits)
}
