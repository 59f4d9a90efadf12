//! The core tree: Scheme after macro expansion, with a unique id for every local.
//!
//! Each later step of the front end rewrites this tree. A node kind that a step introduces names that step.

use super::datum::Datum;
use super::primitives::Primitive;
use crate::compiler::source::Span;
use oxc_index::{IndexVec, define_index_type};
use std::rc::Rc;

define_index_type! { pub struct Local = u32; }
define_index_type! { pub struct CodeId = u32; }

pub type Name = Rc<str>;

#[derive(Debug, Default)]
pub struct Program {
    /// The top-level forms. Only these can be definitions.
    pub forms: Vec<Expression>,
    /// The source name of each local.
    pub locals: IndexVec<Local, Name>,
    /// The top-level code of each lambda clause. Filled by closure conversion.
    pub codes: IndexVec<CodeId, Code>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Datum),
    Local(Local),
    SetLocal(Local, Box<Expression>),
    /// A user's top-level name, which has the library's value until the user defines it.
    Global(Name),
    SetGlobal(Name, Box<Expression>),
    Define(Name, Box<Expression>),
    /// The library's binding of a name, regardless of user definitions. Library macros expand to this.
    Library(Name),
    If(Box<[Expression; 3]>),
    /// Expressions that are evaluated in order. Never empty.
    Sequence(Vec<Expression>),
    Lambda(Lambda),
    /// The initializers are evaluated from left to right, outside the scope of the variables.
    Let(Vec<Binding>, Box<Expression>),
    /// `letrec*`, which internal definitions also expand to.
    Letrec(Vec<Binding>, Box<Expression>),
    Call(Box<Expression>, Vec<Expression>),
    /// A call of a primitive. Introduced by simplification.
    Primitive(&'static Primitive, Vec<Expression>),
    /// The code, and the variables that its closure captures. Introduced by closure conversion.
    Closure(CodeId, Vec<Local>),
    CallCode(CodeId, Vec<Expression>),
    /// A call in tail position. Introduced by tail-call marking.
    Tail(Box<Expression>),
}

pub type Binding = (Local, Expression);

#[derive(Clone, Debug)]
pub struct Lambda {
    /// The name that the lambda was defined or bound with, for labels and error messages.
    pub name: Option<Name>,
    /// The clauses, of which there is at least one. A `case-lambda` has several, and a call selects the first whose
    /// arity matches.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub parameters: Vec<Local>,
    pub rest: Option<Local>,
    pub body: Expression,
}

/// One clause of a lambda, moved to the top level.
#[derive(Debug)]
pub struct Code {
    pub name: Option<Name>,
    /// The variable that was bound to the lambda. If there is a closure, this is the last parameter.
    pub variable: Local,
    pub parameters: Vec<Local>,
    /// The variables in the lambda's closure, in ascending order.
    pub free_variables: Vec<Local>,
    /// The arity of each clause of the lambda. Empty if every call is direct.
    pub arities: Vec<Arity>,
    /// The index of this clause in the lambda.
    pub clause_index: usize,
    pub body: Expression,
    pub span: Span,
}

/// The number of arguments that a clause accepts.
#[derive(Clone, Copy, Debug)]
pub struct Arity {
    pub required: usize,
    pub has_rest: bool,
}

impl Arity {
    pub fn can_accept(self, count: usize) -> bool {
        count == self.required || (self.has_rest && count > self.required)
    }
}

impl ExprKind {
    pub fn with_span(self, span: Span) -> Expression {
        Expression { kind: self, span }
    }
}

pub fn make_constant(datum: Datum, span: Span) -> Expression {
    ExprKind::Constant(datum).with_span(span)
}

pub fn make_unspecified(span: Span) -> Expression {
    make_constant(Datum::Unspecified, span)
}

/// Builds a call of the library procedure `name`, regardless of user definitions.
pub fn make_library_call(name: &str, arguments: Vec<Expression>, span: Span) -> Expression {
    ExprKind::Call(ExprKind::Library(name.into()).with_span(span).into(), arguments).with_span(span)
}
