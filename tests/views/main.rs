//! The views: panes, colors, `:explain`, the stepper and exported pages.

#[path = "../common/mod.rs"]
mod common;

mod accuracy;
mod colors;
mod explain;
mod explain_cpu;
mod explain_terms;
mod export;
mod export_paths;
mod optimizer;
mod screens;
mod stepper;
