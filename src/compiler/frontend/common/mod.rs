//! The `FrontEnd` interface, and the code that several front ends share. Nothing here imports a language.

pub mod confusables;
pub mod dialect;
pub mod front_end;
pub(super) mod infix;
pub(super) mod initialization_order;
pub mod program_writer;
pub(super) mod scanner;
pub mod session_environment;
pub mod token;
pub(super) mod token_cursor;
pub mod tree_dump;
pub mod typed;
pub mod value_format;
