//! The language-independent form in which the views receive an AST or a symbol table.

use crate::compiler::source::Span;

/// The nodes of a tree, in preorder.
pub type TreeDump = Vec<DumpNode>;

#[derive(Clone, Debug)]
pub struct DumpNode {
    pub depth: u32,
    pub label: String,
    /// The node's type, if it has been inferred.
    pub annotation: Option<String>,
    pub span: Span,
}
