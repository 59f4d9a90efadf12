//! The front ends. Each translates the source text of one language, and dumps its tokens and AST for the views.
//!
//! `common` defines the `FrontEnd` interface and the shared parts. Each language is a directory that imports
//! `common`, and `language` is the registry that imports the languages.

pub mod asm;
mod bob;
pub mod common;
pub mod ir;
mod language;
mod lisp;
mod mini;
pub mod scheme;
mod toy;

pub use common::dialect::Dialect;
pub use common::front_end::{FrontEndArtifacts, InterpreterKind, Symbols, TranslationRequest};
pub use common::program_writer::{Redefinitions, SessionInput};
pub use common::session_environment::{Definition, DefinitionKind, SessionEnvironment};
pub use common::token::{Token, TokenClass};
pub use common::token_cursor::MAX_NESTING_DEPTH;
pub use common::tree_dump::{DumpNode, TreeDump};
pub use common::value_format::{ResultType, ValueFormat};
pub use language::{Language, Translation};
