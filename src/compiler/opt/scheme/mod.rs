//! Passes for tagged values, which only Scheme and lisp have. They use the same IR as the other passes, and rely on
//! the scalar passes to remove the copies and dead code that they leave.

pub mod known_calls;
pub mod scalar_replacement;
pub mod tag_check_elimination;
pub mod type_prediction;
pub mod type_specialization;
pub mod unboxing;
