//! Type-based alias classes, and the addressing of loads and stores.

use super::CallingConvention;
use super::scheme::tagged;
use super::scheme::tagged::ObjectType;

/// The memory at `base + offset + index * scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub class: AliasClass,
    pub offset: i32,
    /// Zero when there is no index.
    pub scale: u8,
}

/// A store to one class never changes the result of a load from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum AliasClass {
    ArrayLength,
    /// The pointer from an array's handle to its elements.
    ArrayElements,
    ArrayElement,
    Header,
    Car,
    Cdr,
    Vector,
    String,
    Bytevector,
    /// The fields of a record, a box or a ratio.
    Field,
    /// A procedure's code and its free variables.
    Closure,
    Flonum,
    /// The fields of a symbol, which `SYMBOL_FIELD_NAMES` lists.
    Symbol,
}

/// The printed name of each word of a symbol.
pub const SYMBOL_FIELD_NAMES: [&str; 4] = ["value", "library_value", "hash", "name"];

impl AliasClass {
    /// The calling convention of the functions that may access this alias class.
    pub fn get_convention(self) -> CallingConvention {
        match self {
            AliasClass::ArrayLength | AliasClass::ArrayElements | AliasClass::ArrayElement => {
                CallingConvention::C
            }
            _ => CallingConvention::Scheme,
        }
    }

    /// Returns the class's name, the offset of its first element from a tagged pointer to the object, and the size of
    /// an element in bytes.
    fn get_layout(self) -> (&'static str, i64, u8) {
        match self {
            AliasClass::ArrayLength => ("length", 0, 8),
            AliasClass::ArrayElements => ("elements", 8, 8),
            AliasClass::ArrayElement => ("element", 0, 8),
            AliasClass::Header => ("header", 0, 8),
            AliasClass::Car => ("car", -tagged::PAIR, 8),
            AliasClass::Cdr => ("cdr", 8 - tagged::PAIR, 8),
            AliasClass::Vector => ("vector", 8 - tagged::VECTOR, 8),
            AliasClass::String => ("string", 8 - tagged::OBJECT, 4),
            AliasClass::Bytevector => ("bytevector", 8 - tagged::OBJECT, 1),
            AliasClass::Field => ("field", 8 - tagged::OBJECT, 8),
            AliasClass::Closure => ("closure", 8 - tagged::PROCEDURE, 8),
            AliasClass::Flonum => ("flonum", 8 - tagged::FLONUM, 8),
            AliasClass::Symbol => ("symbol", -tagged::SYMBOL, 8),
        }
    }

    pub fn get_name(self) -> &'static str {
        self.get_layout().0
    }

    pub fn get_element_size(self) -> u8 {
        self.get_layout().2
    }

    pub fn is_indexed(self) -> bool {
        use AliasClass::*;
        matches!(self, ArrayElement | Vector | String | Bytevector | Field | Closure | Symbol)
    }

    /// Whether no store writes this alias class after its object has been initialized.
    pub fn is_immutable(self) -> bool {
        matches!(self, AliasClass::Header | AliasClass::Closure | AliasClass::Flonum)
    }

    pub fn access_element(self, index: usize) -> MemoryAccess {
        let (_, first_offset, element_size) = self.get_layout();
        MemoryAccess {
            class: self,
            offset: (first_offset + index as i64 * i64::from(element_size)) as i32,
            scale: 0,
        }
    }

    /// An access with an index operand, which is multiplied by `scale` to give a byte offset.
    pub fn access_indexed(self, scale: u8) -> MemoryAccess {
        MemoryAccess { scale, ..self.access_element(0) }
    }
}

impl MemoryAccess {
    /// The two fields of the runtime's `struct array`, and an element.
    pub const LENGTH: MemoryAccess = MemoryAccess { class: AliasClass::ArrayLength, offset: 0, scale: 0 };
    pub const ELEMENTS: MemoryAccess = MemoryAccess { class: AliasClass::ArrayElements, offset: 8, scale: 0 };
    pub const ELEMENT: MemoryAccess = MemoryAccess { class: AliasClass::ArrayElement, offset: 0, scale: 8 };

    pub fn from_header_tag(tag: i64) -> MemoryAccess {
        MemoryAccess { class: AliasClass::Header, offset: -tag as i32, scale: 0 }
    }

    /// The access to word `index` of a new object of type `object`, counting the header. `None` is a pair.
    pub fn from_object_word(object: Option<ObjectType>, index: usize) -> MemoryAccess {
        match (object, index) {
            (None, 0) => AliasClass::Car.access_element(0),
            (None, _) => AliasClass::Cdr.access_element(0),
            (Some(object_type), 0) => MemoryAccess::from_header_tag(object_type.get_tag()),
            (Some(ObjectType::Vector), _) => AliasClass::Vector.access_element(index - 1),
            (Some(ObjectType::Procedure), _) => AliasClass::Closure.access_element(index - 1),
            (Some(ObjectType::Flonum), _) => AliasClass::Flonum.access_element(0),
            (Some(_), _) => AliasClass::Field.access_element(index - 1),
        }
    }

    /// The inverse of `get_displacement`. `None` if the offset does not fit 32 bits.
    pub fn from_displacement(class: AliasClass, displacement: i64, has_index: bool) -> Option<MemoryAccess> {
        let (_, first_offset, element_size) = class.get_layout();
        let offset =
            displacement.checked_mul(element_size.into())?.checked_add(first_offset)?.try_into().ok()?;
        // Scheme indexes words with a fixnum, which is a multiple of 8 already.
        let is_prescaled = class.get_convention() == CallingConvention::Scheme && element_size == 8;
        let scale = if is_prescaled { 1 } else { element_size };
        Some(MemoryAccess { class, offset, scale: if has_index { scale } else { 0 } })
    }

    /// The constant part of the index, in elements.
    pub fn get_displacement(self) -> i64 {
        let (_, first_offset, element_size) = self.class.get_layout();
        if self.class.is_indexed() {
            (i64::from(self.offset) - first_offset) / i64::from(element_size)
        } else {
            0
        }
    }
}
