//! The lexer, expression parser, AST and type checker that mini, toy and bob share.

pub mod ast;
pub mod ast_dump;
mod check;
mod deferred_functions;
pub mod expressions;
mod globals;
pub mod lexer;
mod redefinitions;
mod scopes;
mod symbol_trace;

pub use check::{LanguageRules, check_program};
pub use redefinitions::rewrite_redefinitions;
