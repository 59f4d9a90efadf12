//! Control-flow optimizations: passes that merge, duplicate or remove basic blocks and branches.

pub mod if_conversion;
pub mod jump_threading;
pub mod simplification;
pub mod store_sinking;
pub mod tail_duplication;
