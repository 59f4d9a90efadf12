//! The abstract syntax tree (AST), before name resolution and type checking.
//!
//! It is the union of the constructs of mini, toy and bob. Each parser builds only its own subset.

use crate::compiler::frontend::common::typed::{Operator, Signature, Type};
use crate::compiler::ir::{BinaryOp, UnaryOp};
use crate::compiler::source::Span;
use std::rc::Rc;

/// The items of a block or of a whole program.
#[derive(Debug)]
pub struct Sequence {
    pub items: Vec<Item>,
    /// Whether the last item is an expression without a trailing `;`.
    pub yields_last: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    /// Reference-counted, because a deferred function outlives its input.
    Function(Rc<Function>),
    Variable(Declaration),
    Expression(Expression),
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub signature: Rc<Signature>,
    pub body: Expression,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    pub annotation: Option<Type>,
    pub value: Expression,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Name(Name),
    Call(Name, Vec<Expression>),
    Index(Name, Box<Expression>),
    Unary(UnaryOp, Box<Expression>),
    /// Left-associative operators of equal precedence. A flat list bounds the tree depth of a long sum.
    Chain(Box<Expression>, Vec<ChainLink>),
    Assign(Box<Expression>, Box<Expression>),
    /// `name += value`, or the same with another arithmetic operator.
    CompoundAssign(Name, BinaryOp, Box<Expression>),
    Print(Box<Expression>),
    PrintChar(Box<Expression>),
    Block(Sequence),
    If(Box<Expression>, Box<Expression>, Option<Box<Expression>>),
    While(Box<Expression>, Box<Expression>),
    Break,
    Continue,
    Return(Option<Box<Expression>>),
}

#[derive(Debug)]
pub struct ChainLink {
    pub operator: Operator,
    pub operand: Expression,
    /// The span from the start of the chain to the end of this operand.
    pub span: Span,
}

impl Item {
    pub fn as_function(&self) -> Option<&Rc<Function>> {
        if let Item::Function(function) = self { Some(function) } else { None }
    }

    pub fn get_expression(&self) -> &Expression {
        match self {
            Item::Function(function) => &function.body,
            Item::Variable(declaration) => &declaration.value,
            Item::Expression(expression) => expression,
        }
    }
}

impl Expression {
    /// Returns the direct subexpressions, from left to right.
    pub fn list_children(&self) -> Vec<&Expression> {
        match &self.kind {
            ExprKind::Int(_)
            | ExprKind::Bool(_)
            | ExprKind::Name(_)
            | ExprKind::Break
            | ExprKind::Continue => Vec::new(),
            ExprKind::Call(_, arguments) => arguments.iter().collect(),
            ExprKind::Index(_, operand)
            | ExprKind::Unary(_, operand)
            | ExprKind::CompoundAssign(_, _, operand)
            | ExprKind::Print(operand)
            | ExprKind::PrintChar(operand) => vec![operand],
            ExprKind::Chain(first, links) => {
                [&**first].into_iter().chain(links.iter().map(|link| &link.operand)).collect()
            }
            ExprKind::Assign(left, right) | ExprKind::While(left, right) => vec![left, right],
            ExprKind::Block(sequence) => sequence.items.iter().map(Item::get_expression).collect(),
            ExprKind::If(condition, then_branch, else_branch) => {
                [&**condition, then_branch].into_iter().chain(else_branch.as_deref()).collect()
            }
            ExprKind::Return(value) => value.as_deref().into_iter().collect(),
        }
    }
}
