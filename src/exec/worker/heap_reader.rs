//! Reads a Scheme value out of the worker's memory.

use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::scheme::tagged::{
    FIXNUM, IMMEDIATE, OBJECT, ObjectType, PAIR, SYMBOL, SYMBOL_NAME, TAG_BITS, TAG_MASK,
};
use crate::trace::{HeapField, HeapObject, HeapSnapshot};
use std::slice;

const MAX_OBJECTS: usize = 48;
const MAX_FIELDS: usize = 8;
const MAX_CHARACTERS: usize = 16;

/// Traverses breadth first, so that the omitted objects are those furthest from the root.
///
/// # Safety
/// `word` is a Scheme value, and no program is running.
pub unsafe fn take_snapshot(word: i64) -> HeapSnapshot {
    let mut reader = HeapReader { visited: Vec::new() };
    let tag = word & TAG_MASK;
    let root = if tag == SYMBOL { reader.visit_pointer(word) } else { reader.read_field(word) };
    let mut objects = Vec::new();
    while let Some(&object) = reader.visited.get(objects.len()) {
        objects.push(reader.read_object(object));
    }
    let bits = if objects.is_empty() { word } else { tag };
    let kind = if tag == OBJECT { "object with a header" } else { tagged::TAG_NAMES[tag as usize] };
    HeapSnapshot { bits: bits as u64, kind: kind.into(), root, objects }
}

/// Every word passed to its methods is reachable from the root that the caller of `take_snapshot` guarantees.
struct HeapReader {
    visited: Vec<i64>,
}

impl HeapReader {
    fn read_field(&mut self, word: i64) -> HeapField {
        match word & TAG_MASK {
            FIXNUM => HeapField::Atom((word >> TAG_BITS).to_string()),
            IMMEDIATE => HeapField::Atom(tagged::format_immediate(word)),
            SYMBOL => HeapField::Atom(self.read_string(self.read_word(word, SYMBOL_NAME))),
            _ => self.visit_pointer(word),
        }
    }

    fn visit_pointer(&mut self, word: i64) -> HeapField {
        match self.visited.iter().position(|&visited| visited == word) {
            Some(index) => HeapField::Pointer(index),
            None if self.visited.len() == MAX_OBJECTS => HeapField::Omitted,
            None => {
                self.visited.push(word);
                HeapField::Pointer(self.visited.len() - 1)
            }
        }
    }

    fn read_object(&mut self, object: i64) -> HeapObject {
        let header = |text: &str| HeapField::Header(text.into());
        let (first, second) = (self.read_word(object, 0), self.read_word(object, 1));
        let length = tagged::decode_header_length(first);
        let sized = |name: &str| HeapField::Header(format!("{name} {length}"));
        match (object & TAG_MASK, ObjectType::from_header(first)) {
            (PAIR, _) => vec![self.read_field(first), self.read_field(second)],
            (SYMBOL, _) => vec![header("symbol"), self.read_field(object)],
            (_, Some(ObjectType::Vector)) => self.append_values(vec![sized("vector")], object, length),
            (_, Some(ObjectType::Procedure)) => {
                self.append_values(vec![header("procedure"), header("code")], object, length)
            }
            (_, Some(ObjectType::Record)) => {
                self.append_values(vec![header("record"), header("type")], object, length)
            }
            (_, Some(ObjectType::Box)) => self.append_values(vec![header("box")], object, length),
            (_, Some(ObjectType::Ratio)) => self.append_values(vec![header("ratio")], object, length),
            (_, Some(ObjectType::Flonum)) => {
                vec![header("flonum"), HeapField::Atom(format!("{:?}", f64::from_bits(second as u64)))]
            }
            (_, Some(ObjectType::String)) => {
                vec![sized("string"), HeapField::Atom(format!("{:?}", self.read_string(object)))]
            }
            (_, Some(ObjectType::Bytevector)) => build_raw_object(
                sized("bytevector"),
                self.read_elements::<u8>(object).iter().map(u8::to_string),
            ),
            (_, Some(sign @ (ObjectType::PositiveBignum | ObjectType::NegativeBignum))) => {
                let limbs = self.read_elements::<u64>(object).iter().map(|limb| format!("{limb:#x}"));
                build_raw_object(
                    sized(if sign == ObjectType::PositiveBignum { "bignum +" } else { "bignum -" }),
                    limbs,
                )
            }
            (_, None) => vec![header("frames"), self.read_field(second), HeapField::Omitted],
        }
    }

    /// Appends the fields of `object` that follow those already in `fields`.
    fn append_values(&mut self, mut fields: HeapObject, object: i64, length: usize) -> HeapObject {
        for index in fields.len()..=length.min(MAX_FIELDS) {
            fields.push(self.read_field(self.read_word(object, index)));
        }
        fields.extend((length > MAX_FIELDS).then_some(HeapField::Omitted));
        fields
    }

    fn read_string(&self, string: i64) -> String {
        let codes = self.read_elements::<u32>(string);
        let shown = codes.iter().take(MAX_CHARACTERS).filter_map(|&code| char::from_u32(code));
        shown.chain((codes.len() > MAX_CHARACTERS).then_some('…')).collect()
    }

    fn read_word(&self, object: i64, index: usize) -> i64 {
        // SAFETY: every object has at least two words, and callers keep any higher `index` within its length.
        unsafe { *((object & !TAG_MASK) as *const i64).add(index) }
    }

    fn read_elements<T>(&self, raw_object: i64) -> &[T] {
        let start = ((raw_object & !TAG_MASK) + 8) as *const T;
        // SAFETY: callers choose `T` by the object's type, and the header counts those elements.
        unsafe { slice::from_raw_parts(start, tagged::decode_header_length(self.read_word(raw_object, 0))) }
    }
}

fn build_raw_object(header: HeapField, elements: impl ExactSizeIterator<Item = String>) -> HeapObject {
    let rest = (elements.len() > MAX_FIELDS).then_some(HeapField::Omitted);
    [header].into_iter().chain(elements.take(MAX_FIELDS).map(HeapField::Atom)).chain(rest).collect()
}
