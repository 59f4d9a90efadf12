//! The literal pool: encodes each constant as an immediate word or as an object in static data.

use crate::compiler::frontend::scheme::datum::{Datum, FIXNUM_RANGE};
use crate::compiler::ir::scheme::tagged::{self, Literal, ObjectType};
use crate::compiler::ir::{LiteralId, Operand};
use dashu_int::{IBig, Sign};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct LiteralPool {
    pub entries: IndexVec<LiteralId, Literal>,
    interned: FxHashMap<Literal, LiteralId>,
}

impl LiteralPool {
    pub fn add_datum(&mut self, datum: &Datum) -> Operand {
        let literal = match datum {
            Datum::Fixnum(value) => return Operand::Immediate(tagged::encode_fixnum(*value)),
            Datum::Boolean(boolean) => {
                return Operand::Immediate(if *boolean { tagged::TRUE } else { tagged::FALSE });
            }
            Datum::Character(character) => return Operand::Immediate(tagged::encode_character(*character)),
            Datum::Null => return Operand::Immediate(tagged::NULL),
            Datum::Unspecified => return Operand::Immediate(tagged::UNSPECIFIED),
            Datum::Symbol(name) => return self.intern_symbol(name),
            Datum::Flonum(value) => return self.intern_literal(Literal::Flonum(value.to_bits())),
            Datum::Rational(ratio) if ratio.is_int() => return self.intern_integer(ratio.numerator()),
            Datum::Rational(ratio) => Literal::Object(
                ObjectType::Ratio,
                vec![
                    self.intern_integer(ratio.numerator()),
                    self.intern_integer(ratio.denominator().as_ibig()),
                ],
            ),
            Datum::String(text) => Literal::String(text.clone()),
            Datum::Bytevector(bytes) => Literal::Bytevector(bytes.clone()),
            Datum::Vector(items) => {
                Literal::Object(ObjectType::Vector, items.iter().map(|item| self.add_datum(item)).collect())
            }
            Datum::List(items, tail) => {
                return items.iter().rfold(self.add_datum(tail), |rest, item| {
                    let pair = Literal::Pair([self.add_datum(item), rest]);
                    Operand::Literal(self.entries.push(pair))
                });
            }
        };
        Operand::Literal(self.entries.push(literal))
    }

    pub fn intern_symbol(&mut self, name: &str) -> Operand {
        self.intern_literal(Literal::Symbol(name.into()))
    }

    /// Returns the single shared instance of `literal`, which must be immutable.
    pub fn intern_literal(&mut self, literal: Literal) -> Operand {
        Operand::Literal(
            *self.interned.entry(literal).or_insert_with_key(|literal| self.entries.push(literal.clone())),
        )
    }

    fn intern_integer(&mut self, integer: &IBig) -> Operand {
        if let Some(fixnum) = i64::try_from(integer).ok().filter(|value| FIXNUM_RANGE.contains(value)) {
            return Operand::Immediate(tagged::encode_fixnum(fixnum));
        }
        let (sign, limbs) = integer.as_sign_words();
        self.intern_literal(Literal::Bignum(
            if sign == Sign::Negative { ObjectType::NegativeBignum } else { ObjectType::PositiveBignum },
            limbs.to_vec(),
        ))
    }
}
