//! The behavior that is specific to one source language.

#[path = "../common/mod.rs"]
mod common;

mod asm;
mod asm_dialects;
mod asm_warnings;
mod ir;
mod scheme_eval;
mod scheme_expansion;
mod scheme_levels;
mod scheme_library;
mod scheme_numbers;
mod scheme_parser_fuzzing;
mod scheme_runtime;
mod scheme_text;
mod toy_and_bob;
