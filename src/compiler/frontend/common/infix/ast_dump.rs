//! Dumps the AST in preorder for the AST view, annotated with the inferred types.

use super::ast::*;
use crate::compiler::frontend::common::tree_dump::{DumpNode, TreeDump};
use crate::compiler::frontend::common::typed::Type;
use crate::compiler::source::Span;
use rustc_hash::FxHashMap;

/// The type of each expression and declared name, for the AST view.
pub type TypeAnnotations = FxHashMap<Span, Type>;

pub struct AstDumper<'a> {
    pub(super) nodes: &'a mut TreeDump,
    pub(super) types: &'a TypeAnnotations,
}

impl AstDumper<'_> {
    /// Dumps `program`, with a root node only if it has several items.
    pub fn dump_program(&mut self, program: &Sequence) {
        let has_root = program.items.len() > 1;
        if has_root {
            self.add_heading(0, "program", program.span);
        }
        program.items.iter().for_each(|item| self.dump_item(item, has_root.into()));
    }

    /// Adds a node without a type annotation.
    pub fn add_heading(&mut self, depth: u32, label: &str, span: Span) {
        self.nodes.push(DumpNode { depth, label: label.into(), annotation: None, span });
    }

    fn add_node(&mut self, depth: u32, label: impl Into<String>, span: Span) {
        self.add_typed_node(depth, label.into(), span, span);
    }

    fn add_typed_node(&mut self, depth: u32, label: String, span: Span, type_span: Span) {
        let annotation = self.types.get(&type_span).map(ToString::to_string);
        self.nodes.push(DumpNode { depth, label, annotation, span });
    }

    fn dump_item(&mut self, item: &Item, depth: u32) {
        match item {
            Item::Expression(expression) => return self.dump_expression(expression, depth),
            Item::Variable(Declaration { name, span, .. }) => {
                self.add_typed_node(depth, format!("var {}", name.text), *span, name.span);
            }
            Item::Function(function) => {
                let name = &function.name;
                self.add_typed_node(depth, format!("fun {}", name.text), function.span, name.span);
                for parameter in &function.parameters {
                    self.add_node(depth + 1, format!("param {}", parameter.text), parameter.span);
                }
            }
        }
        self.dump_expression(item.get_expression(), depth + 1);
    }

    pub fn dump_expression(&mut self, expression: &Expression, depth: u32) {
        let label = match &expression.kind {
            ExprKind::Chain(first, links) => return self.dump_chain(first, links, depth),
            ExprKind::Block(sequence) => {
                self.add_node(depth, "block", expression.span);
                return sequence.items.iter().for_each(|item| self.dump_item(item, depth + 1));
            }
            ExprKind::Int(value) => value.to_string(),
            ExprKind::Bool(boolean) => boolean.to_string(),
            ExprKind::Name(name) => name.text.to_string(),
            ExprKind::Call(name, _) => format!("{}()", name.text),
            ExprKind::Index(name, _) => format!("{}[]", name.text),
            ExprKind::Unary(op, _) => op.get_symbol().into(),
            ExprKind::Assign(..) => "=".into(),
            ExprKind::CompoundAssign(name, op, _) => format!("{} {}=", name.text, op.get_symbol()),
            ExprKind::Print(_) => "print".into(),
            ExprKind::PrintChar(_) => "printchar".into(),
            ExprKind::If(..) => "if".into(),
            ExprKind::While(..) => "while".into(),
            ExprKind::Break => "break".into(),
            ExprKind::Continue => "continue".into(),
            ExprKind::Return(_) => "return".into(),
        };
        self.add_node(depth, label, expression.span);
        for child in expression.list_children() {
            self.dump_expression(child, depth + 1);
        }
    }

    /// Dumps a chain as the equivalent left-associative tree, whose root is the last operator.
    fn dump_chain(&mut self, first: &Expression, links: &[ChainLink], depth: u32) {
        let max_depth = depth + links.len() as u32;
        for (link, depth) in links.iter().rev().zip(depth..) {
            self.add_node(depth, link.operator.get_symbol(), link.span);
        }
        self.dump_expression(first, max_depth);
        for (link, index) in links.iter().zip(0..) {
            self.dump_expression(&link.operand, max_depth - index);
        }
    }
}
