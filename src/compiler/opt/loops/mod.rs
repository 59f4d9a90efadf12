//! Loop optimizations, and the induction-variable analysis that several of them share. Each works on natural loops, to
//! which `Function::prepare_loops` has given preheaders.

pub mod global_promotion;
pub mod induction_variables;
pub mod invariant_code_motion;
pub mod load_elimination;
pub mod peeling;
pub mod rotation;
pub mod strength_reduction;
pub mod unrolling;
pub mod versioning;
