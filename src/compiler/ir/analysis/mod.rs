//! Analyses of a function. A pass computes the ones that it needs when it starts, so none is ever stale.

mod cfg;
mod dominators;
mod frequencies;
mod liveness;
mod loops;
mod single_entry_regions;
mod union_find;

pub use cfg::ControlFlowGraph;
pub use dominators::{Dominators, TreeVisit};
pub use frequencies::estimate_frequencies;
pub use liveness::{LiveRange, Liveness, ProgramPoint};
pub use loops::{LoopId, Loops};
pub use union_find::find_representative;
