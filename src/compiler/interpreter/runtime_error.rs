//! The interpreter's run-time errors. Their messages are shared with the C runtime.

use super::host::Halt;
use crate::compiler::runtime_abi::messages::{self, Message};
use crate::compiler::runtime_abi::{LINE_CAPACITY, MAX_QUOTED_BYTES, STACK_BYTES};
use crate::compiler::source::{Diagnostic, Span, Stage};
use std::fmt::Display;

pub enum RuntimeError {
    DivisionByZero,
    DivisionOverflow,
    UninitializedVariable,
    MissingReturn,
    StackOverflow,
    Interrupted,
    NegativeSize(i64),
    IndexOutOfBounds { index: i64, length: usize },
    DeletedArray,
    HeapLimitExceeded { limit: u64 },
    OutOfMemory { byte_count: usize },
    StackAllocationFailed { byte_count: usize },
    EndOfInput,
    EmptyLine,
    LineTooLong,
    NotAnInteger(Vec<u8>),
    IntegerTooLarge(Vec<u8>),
}

impl RuntimeError {
    pub fn to_diagnostic(&self, span: Option<Span>) -> Diagnostic {
        let (message, arguments): (Message, &[&dyn Display]) = match self {
            Self::DivisionByZero => (messages::DIVISION_BY_ZERO, &[]),
            Self::DivisionOverflow => (messages::DIVISION_OVERFLOW, &[]),
            Self::UninitializedVariable => (messages::UNINITIALIZED_VARIABLE, &[]),
            Self::MissingReturn => (messages::MISSING_RETURN, &[]),
            Self::StackOverflow => (messages::STACK_OVERFLOW, &[&(STACK_BYTES >> 20)]),
            Self::Interrupted => (messages::INTERRUPTED, &[]),
            Self::NegativeSize(size) => (messages::NEGATIVE_SIZE, &[size]),
            Self::IndexOutOfBounds { index, length } => (messages::INDEX_OUT_OF_BOUNDS, &[index, length]),
            Self::DeletedArray => (messages::DELETED_ARRAY, &[]),
            Self::HeapLimitExceeded { limit } => {
                (messages::HEAP_LIMIT_EXCEEDED, &[&format_byte_count(*limit)])
            }
            Self::OutOfMemory { byte_count } => (messages::OUT_OF_MEMORY, &[byte_count]),
            Self::StackAllocationFailed { byte_count } => (messages::STACK_ALLOCATION_FAILED, &[byte_count]),
            Self::EndOfInput => (messages::END_OF_INPUT, &[]),
            Self::EmptyLine => (messages::EMPTY_LINE, &[]),
            Self::LineTooLong => (messages::LINE_TOO_LONG, &[&LINE_CAPACITY]),
            Self::NotAnInteger(line) => (messages::NOT_AN_INTEGER, &[&quote_line(line)]),
            Self::IntegerTooLarge(line) => (messages::INTEGER_TOO_LARGE, &[&quote_line(line)]),
        };
        let help = message.help.map(String::from);
        Diagnostic { help, ..Diagnostic::new(Stage::RunTime, span, message.format_text(arguments)) }
    }
}

impl From<Halt> for RuntimeError {
    fn from(_: Halt) -> RuntimeError {
        RuntimeError::Interrupted
    }
}

fn format_byte_count(bytes: u64) -> String {
    let unit = (bytes.trailing_zeros() / 10).min(3);
    format!("{} {}", bytes >> (10 * unit), ["bytes", "KiB", "MiB", "GiB"][unit as usize])
}

fn quote_line(line: &[u8]) -> String {
    let start = String::from_utf8_lossy(&line[..line.len().min(MAX_QUOTED_BYTES)]);
    let ellipsis = if line.len() > MAX_QUOTED_BYTES { "..." } else { "" };
    start.replace(|character: char| character.is_ascii_control(), "?") + ellipsis
}
