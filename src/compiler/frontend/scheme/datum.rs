//! The compile-time representation of Scheme data: the value of a quotation or a literal.

use dashu_ratio::RBig;
use std::rc::Rc;

/// The integers that fit in a tagged word.
pub const FIXNUM_RANGE: std::ops::Range<i64> = -(1 << 60)..1 << 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// An integer in `FIXNUM_RANGE`.
    Fixnum(i64),
    /// An exact number that is not a fixnum.
    Rational(Rc<RBig>),
    Flonum(f64),
    Boolean(bool),
    Character(char),
    Null,
    Unspecified,
    Symbol(Rc<str>),
    String(Rc<str>),
    /// At least one element, and then the tail, which is `Null` in a proper list and never a list itself.
    List(Rc<[Datum]>, Rc<Datum>),
    Vector(Rc<[Datum]>),
    Bytevector(Rc<[u8]>),
}

impl Datum {
    /// Returns the list of `elements` that ends in `tail`.
    pub fn from_elements(mut elements: Vec<Datum>, tail: Datum) -> Datum {
        match tail {
            _ if elements.is_empty() => tail,
            Datum::List(tail_elements, end) => {
                elements.extend_from_slice(&tail_elements);
                Datum::List(elements.into(), end)
            }
            _ => Datum::List(elements.into(), tail.into()),
        }
    }

    /// Whether the datum has no identity, so that constant propagation may duplicate it.
    pub fn is_atom(&self) -> bool {
        !matches!(
            self,
            Datum::String(_) | Datum::List(..) | Datum::Vector(_) | Datum::Bytevector(_) | Datum::Rational(_)
        )
    }
}
