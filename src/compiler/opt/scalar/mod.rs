//! Scalar optimizations: passes that rewrite or delete single instructions, using the SSA definitions of their
//! operands.

pub mod address_folding;
pub mod algebraic_simplification;
pub mod constant_propagation;
pub mod copy_propagation;
pub mod dead_code_elimination;
pub mod definition_map;
pub mod division_by_constant;
pub mod value_numbering;
pub mod value_ranges;
