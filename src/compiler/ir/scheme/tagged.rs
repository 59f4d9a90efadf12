//! The representation of Scheme's values as tagged 64-bit words. The runtime's C header has the same constants.
//!
//! The low three bits are a tag. A pointer's tag is added to its address, and the offset of each load subtracts it
//! again. Every object but a pair or a symbol starts with a header, which holds its type and its length.

use crate::compiler::ir::{FunctionId, Operand};
use std::rc::Rc;
use strum::{EnumString, FromRepr, IntoStaticStr};

pub const TAG_BITS: i64 = 3;
pub const TAG_MASK: i64 = 7;
/// The number of bits by which a character's code and a header's length are shifted left, above a type byte.
pub const TYPE_BITS: i64 = 8;

pub const FIXNUM: i64 = 0;
pub const PAIR: i64 = 1;
pub const PROCEDURE: i64 = 2;
pub const FLONUM: i64 = 3;
pub const SYMBOL: i64 = 4;
pub const VECTOR: i64 = 5;
pub const IMMEDIATE: i64 = 6;
/// Any other object. Its header gives its type.
pub const OBJECT: i64 = 7;

/// The name of each tag, indexed by the tag's value.
pub const TAG_NAMES: [&str; 8] =
    ["fixnum", "pair", "procedure", "flonum", "symbol", "vector", "immediate", "object"];

pub const FALSE: i64 = 0x06;
pub const TRUE: i64 = 0x0e;
pub const NULL: i64 = 0x16;
pub const UNSPECIFIED: i64 = 0x1e;
pub const END_OF_FILE: i64 = 0x26;
/// The value of a variable before its definition.
pub const UNBOUND: i64 = 0x2e;
/// The low byte of a character. The code point is in the higher bits.
pub const CHARACTER: i64 = 0x3e;
/// The low byte of a word that the loader replaces with an interned symbol.
pub const SYMBOL_PLACEHOLDER: i64 = 0x7e;

/// The word indices of a symbol's fields.
pub const SYMBOL_VALUE: usize = 0;
pub const SYMBOL_LIBRARY_VALUE: usize = 1;
pub const SYMBOL_HASH: usize = 2;
pub const SYMBOL_NAME: usize = 3;

/// The low byte of a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, FromRepr, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum ObjectType {
    Vector = 0x46,
    Procedure = 0x4e,
    Record = 0x56,
    Box = 0x5e,
    Ratio = 0x66,
    Flonum = 0x86,
    String = 0x8e,
    Bytevector = 0x96,
    PositiveBignum = 0x9e,
    NegativeBignum = 0xa6,
}

impl ObjectType {
    /// `None` for the header of a continuation's stack segment, which only the runtime allocates.
    pub fn from_header(header: i64) -> Option<ObjectType> {
        ObjectType::from_repr(header as u8)
    }

    pub fn get_tag(self) -> i64 {
        match self {
            ObjectType::Vector => VECTOR,
            ObjectType::Procedure => PROCEDURE,
            ObjectType::Flonum => FLONUM,
            _ => OBJECT,
        }
    }

    /// The length is stored as a fixnum, so that one shift extracts it.
    pub fn encode_header(self, length: usize) -> i64 {
        encode_fixnum(length as i64) << TYPE_BITS | self as i64
    }
}

pub fn decode_header_length(header: i64) -> usize {
    (header >> (TYPE_BITS + TAG_BITS)) as usize
}

pub const fn encode_fixnum(value: i64) -> i64 {
    value << TAG_BITS
}

pub fn is_fixnum(word: i64) -> bool {
    word & TAG_MASK == FIXNUM
}

pub const fn encode_character(character: char) -> i64 {
    (character as i64) << TYPE_BITS | CHARACTER
}

pub const FALSE_NAME: &str = "#f";

/// The immediates that are written as a name.
const NAMED_IMMEDIATES: [(i64, &str); 8] = [
    (FALSE, FALSE_NAME),
    (TRUE, "#t"),
    (NULL, "()"),
    (UNSPECIFIED, "unspecified"),
    (END_OF_FILE, "end-of-file"),
    (UNBOUND, "unbound"),
    (encode_character(' '), "#\\space"),
    (encode_character('\n'), "#\\newline"),
];

/// A fixnum or another tagged value that is not a pointer, as Scheme would write it. Any other `word` is in hexadecimal.
pub fn format_immediate(word: i64) -> String {
    match NAMED_IMMEDIATES.iter().find(|(value, _)| *value == word) {
        Some(&(_, name)) => name.into(),
        None if is_fixnum(word) => (word >> TAG_BITS).to_string(),
        None if word & 0xff == CHARACTER => {
            match u32::try_from(word >> TYPE_BITS).ok().and_then(char::from_u32) {
                Some(character) if character.is_ascii_graphic() || character.is_alphanumeric() => {
                    format!("#\\{character}")
                }
                _ => format!("#\\x{:x}", word >> TYPE_BITS),
            }
        }
        None => format!("{word:#x}"),
    }
}

/// The inverse of `format_immediate`, for a named immediate or a character.
pub fn parse_immediate(text: &str) -> Option<i64> {
    if let Some(&(word, _)) = NAMED_IMMEDIATES.iter().find(|(_, name)| *name == text) {
        return Some(word);
    }
    let spelling = text.strip_prefix("#\\")?;
    let from_code = || char::from_u32(u32::from_str_radix(spelling.strip_prefix('x')?, 16).ok()?);
    spelling.parse().ok().or_else(from_code).map(encode_character)
}

/// A constant in memory, whose address is known only once the module is loaded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Symbol(Rc<str>),
    String(Rc<str>),
    Bytevector(Rc<[u8]>),
    /// The bits of a double.
    Flonum(u64),
    /// The `ObjectType` encodes the sign. The least significant limb comes first.
    Bignum(ObjectType, Vec<u64>),
    Pair([Operand; 2]),
    /// A vector or a ratio.
    Object(ObjectType, Vec<Operand>),
    /// A closure with no free variables.
    Procedure(FunctionId),
}

impl Literal {
    pub fn get_tag(&self) -> i64 {
        match self {
            Literal::Symbol(_) => SYMBOL,
            Literal::Flonum(_) => FLONUM,
            Literal::Pair(_) => PAIR,
            Literal::Procedure(_) => PROCEDURE,
            Literal::Object(object_type, _) => object_type.get_tag(),
            Literal::String(_) | Literal::Bytevector(_) | Literal::Bignum(..) => OBJECT,
        }
    }
}
