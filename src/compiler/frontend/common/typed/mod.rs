//! The typed tree: a program after name resolution and type checking.
//!
//! Its consumers never report compile-time errors.

mod lower;
mod types;

use crate::compiler::ir::{
    BinaryOp, Condition, FunctionId, GlobalId, GlobalStorage, RuntimeFunction, UnaryOp,
};
use crate::compiler::source::Span;
pub use lower::lower_program;
use oxc_index::{IndexVec, define_index_type};
use std::rc::Rc;
pub use types::{BUILT_INS, Signature, Type, find_built_in, iter_built_in_names};

define_index_type! { pub struct LocalId = u32; }

#[derive(Debug)]
pub struct Program {
    /// The top level comes first, as the function `entry`.
    pub functions: IndexVec<FunctionId, Function>,
    pub globals: IndexVec<GlobalId, Global>,
}

/// A top-level variable or, in a session, the cell that holds a function.
#[derive(Debug)]
pub struct Global {
    pub name: Rc<str>,
    /// `None` if only the top level uses this global, in which case it is lowered as a local.
    pub storage: Option<GlobalStorage>,
    /// If a function may use this global before its declaration executes, the global that records its initialization.
    pub initialized_flag: Option<GlobalId>,
    /// The static initializer, for a global in the data section.
    pub initial_value: i64,
    pub span: Span,
}

impl Global {
    pub fn new(name: Rc<str>, storage: Option<GlobalStorage>, span: Span) -> Global {
        Global { name, storage, initialized_flag: None, initial_value: 0, span }
    }
}

#[derive(Debug)]
pub struct Function {
    pub name: Rc<str>,
    pub signature: Rc<Signature>,
    /// The name of each local. The parameters come first.
    pub locals: IndexVec<LocalId, Rc<str>>,
    /// The body, whose type is the result type or Unit. Reaching the end of a Unit body is an error unless the result
    /// type is Unit.
    pub body: Expression,
    /// The cell that receives this function before the top level executes.
    pub cell: Option<GlobalId>,
    pub span: Span,
}

impl Function {
    /// Returns the span at which a missing `return` is reported.
    pub fn get_closing_brace(&self) -> Span {
        Span { start: self.body.span.end.saturating_sub(1), ..self.body.span }
    }
}

#[derive(Debug)]
pub struct Expression {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Function(FunctionId),
    /// In a session, the function that this cell holds at run time, since it may be redefined.
    FunctionCell(GlobalId),
    BuiltIn(RuntimeFunction),
    Read(Variable),
    Declare(Variable, Box<Expression>),
    Assign(Variable, Box<Expression>),
    /// `array[index] = value`, which yields the value.
    AssignElement(Box<[Expression; 3]>),
    Unary(UnaryOp, Box<Expression>),
    /// `first op second op third`, left-associative. A flat list bounds the tree depth of a long sum.
    Chain(Box<Expression>, Vec<ChainLink>),
    Call(Box<Expression>, Vec<Expression>),
    If(Box<Expression>, Box<Expression>, Option<Box<Expression>>),
    While(Box<Expression>, Box<Expression>),
    /// Yields its last item, unless its own type is Unit.
    Block(Vec<Expression>),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(BinaryOp),
    Comparison(Condition),
    And,
    Or,
}

impl Operator {
    pub fn get_symbol(self) -> &'static str {
        match self {
            Operator::Arithmetic(op) => op.get_symbol(),
            Operator::Comparison(condition) => condition.get_symbol(),
            Operator::And => "and",
            Operator::Or => "or",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    Global(GlobalId),
}
