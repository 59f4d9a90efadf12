//! The parts of the IR that only Scheme and lisp use: tagged values, closures, generic arithmetic and floats.

pub mod abi;
pub mod display_names;
pub mod tagged;
