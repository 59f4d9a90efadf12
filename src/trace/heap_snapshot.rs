//! The memory representation of a Scheme value, with object indices in place of addresses.

use crate::compiler::frontend::Dialect;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeapSnapshot {
    /// The value's word. If it is a pointer, only its tag is kept.
    pub bits: u64,
    /// The name of the word's tag.
    pub kind: String,
    pub root: HeapField,
    pub objects: Vec<HeapObject>,
}

impl HeapSnapshot {
    pub fn into_dialect(mut self, dialect: Dialect) -> HeapSnapshot {
        self.kind = dialect.translate_term(&self.kind).into();
        for field in self.objects.iter_mut().flatten().chain([&mut self.root]) {
            if let HeapField::Header(word) | HeapField::Atom(word) = field {
                *word = dialect.translate_term(word).into();
            }
        }
        self
    }
}

/// An object's fields, in address order.
pub type HeapObject = Vec<HeapField>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HeapField {
    /// The object's type and length, or a word that is not a Scheme value.
    Header(String),
    /// A value that is displayed inside the field.
    Atom(String),
    /// An index into the snapshot's objects.
    Pointer(usize),
    /// Fields beyond the snapshot's limits.
    Omitted,
}
