//! Passes that replace calls, and the call-graph analyses that order the functions and summarize their effects.

pub mod call_graph;
pub mod inlining;
pub mod recursive_inlining;
pub mod tail_recursion;
