//! Types, and the types of the built-in functions.

use crate::compiler::frontend::common::value_format::ValueFormat;
use crate::compiler::ir::RuntimeFunction;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Bool,
    Unit,
    IntArray,
    Function(Rc<Signature>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

/// Each built-in, with its parameter types and its result type.
pub const BUILT_INS: [(RuntimeFunction, &[Type], &Type); 8] = [
    (RuntimeFunction::PrintInt, &[Type::Int], &Type::Unit),
    (RuntimeFunction::PrintBool, &[Type::Bool], &Type::Unit),
    (RuntimeFunction::ReadInt, &[], &Type::Int),
    (RuntimeFunction::ArrayCreate, &[Type::Int], &Type::IntArray),
    (RuntimeFunction::ArrayGet, &[Type::IntArray, Type::Int], &Type::Int),
    (RuntimeFunction::ArraySet, &[Type::IntArray, Type::Int, Type::Int], &Type::Unit),
    (RuntimeFunction::ArrayLength, &[Type::IntArray], &Type::Int),
    (RuntimeFunction::ArrayDelete, &[Type::IntArray], &Type::Unit),
];

/// Only bob's `printchar` statement calls this, so it has no name and is never a first-class value.
const PRINT_CHAR: (RuntimeFunction, &[Type], &Type) = (RuntimeFunction::PrintChar, &[Type::Int], &Type::Unit);

pub fn find_built_in(name: &str) -> Option<RuntimeFunction> {
    BUILT_INS.iter().map(|&(built_in, ..)| built_in).find(|built_in| built_in.get_name() == name)
}

pub fn iter_built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_INS.iter().map(|(built_in, ..)| built_in.get_name())
}

impl Type {
    pub fn from_built_in(built_in: RuntimeFunction) -> Type {
        let (_, parameters, result) = BUILT_INS
            .into_iter()
            .chain([PRINT_CHAR])
            .find(|entry| entry.0 == built_in)
            .expect("every built-in has a signature");
        Type::Function(Rc::new(Signature { parameters: parameters.to_vec(), result: result.clone() }))
    }

    pub fn get_value_format(&self) -> ValueFormat {
        match self {
            Type::Int => ValueFormat::Int,
            Type::Bool => ValueFormat::Bool,
            Type::Unit => ValueFormat::Unit,
            Type::IntArray => ValueFormat::IntArray,
            Type::Function(_) => ValueFormat::Function,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Int => out.write_str("Int"),
            Type::Bool => out.write_str("Bool"),
            Type::Unit => out.write_str("Unit"),
            Type::IntArray => out.write_str("IntArray"),
            Type::Function(signature) => signature.fmt(out),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("(")?;
        for (index, parameter) in self.parameters.iter().enumerate() {
            write!(out, "{}{parameter}", if index == 0 { "" } else { ", " })?;
        }
        write!(out, ") => {}", self.result)
    }
}
