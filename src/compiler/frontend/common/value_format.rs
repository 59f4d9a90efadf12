//! Describes how the word that an input yields is printed.

/// The interpretation of a word. The runtime's C enum of formats has the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ValueFormat {
    Int,
    Bool,
    Unit,
    IntArray,
    Function,
    /// A tagged word, in Scheme's notation.
    Scheme,
    /// A tagged word, in lisp's notation.
    Lisp,
    /// The word is ignored, and the registers that handwritten assembly changed are printed instead.
    Registers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResultType {
    pub format: ValueFormat,
    /// The type's name, or empty in a language without static types.
    pub name: String,
}
