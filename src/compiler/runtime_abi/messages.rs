//! The run-time error messages that both the C runtime and Rust code report.
//!
//! A `{name}` in a message is a placeholder. Rust fills it with [`Message::format_text`]. In C it is a parameter of
//! the generated macro, whose argument is a `printf` conversion: `MESSAGE_NEGATIVE_SIZE("%ld")`.

use std::fmt::{Display, Write};

pub struct Message {
    pub template: &'static str,
    pub help: Option<&'static str>,
}

impl Message {
    /// Replaces the placeholders by `arguments`, in order.
    pub fn format_text(&self, arguments: &[&dyn Display]) -> String {
        debug_assert_eq!(self.template.matches('{').count(), arguments.len(), "{}", self.template);
        let mut text = String::new();
        for (index, literal) in self.template.split(['{', '}']).step_by(2).enumerate() {
            text.push_str(literal);
            if let Some(argument) = arguments.get(index) {
                _ = write!(text, "{argument}");
            }
        }
        text
    }
}

macro_rules! define_messages {
    ($($name:ident: $template:literal $(, help: $help:literal)?;)*) => {
        $(pub const $name: Message = Message { template: $template, help: [$($help,)?].first().copied() };)*

        /// Every message, with the name of its constant.
        pub const ALL: &[(&str, Message)] = &[$((stringify!($name), $name)),*];
    };
}

define_messages! {
    DIVISION_BY_ZERO: "division by zero";
    DIVISION_OVERFLOW: "division overflows: the minimum Int divided by -1 does not fit 64 bits";
    UNINITIALIZED_VARIABLE: "this variable is used before its declaration has run",
        help: "call the function after the variable's `var`";
    MISSING_RETURN: "the function reached its end without returning a value",
        help: "every path through it needs a `return`";
    STACK_OVERFLOW: "stack overflow: the calls in progress fill all {mebibytes} MiB of the stack",
        help: "check that the recursion reaches its base case";
    STACK_ALLOCATION_FAILED: "out of memory: allocation of {byte_count} bytes for the stack failed",
        help: "raise `ulimit -v`";
    INTERRUPTED: "interrupted";
    OUTPUT_FAILED: "cannot write the program's output: {cause}";

    NEGATIVE_SIZE: "an array cannot have the negative size {size}";
    INDEX_OUT_OF_BOUNDS: "index {index} is out of bounds: the array has length {length}";
    DELETED_ARRAY: "this array has been deleted";
    HEAP_LIMIT_EXCEEDED: "the heap is full: this would exceed its limit of {limit}",
        help: "delete arrays that are no longer needed, or raise `--heap-limit`";
    OUT_OF_MEMORY: "out of memory: allocation of {byte_count} bytes for the heap failed";

    END_OF_INPUT: "read_int reached the end of input";
    EMPTY_LINE: "read_int needs an integer, but the line is empty";
    LINE_TOO_LONG: "read_int needs an integer, but the line has {byte_count} bytes or more";
    NOT_AN_INTEGER: "read_int needs an integer, but the line is `{line}`";
    INTEGER_TOO_LARGE: "read_int read {line}, which does not fit 64 bits";
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_placeholders_in_order_without_expanding_arguments() {
        let text = INDEX_OUT_OF_BOUNDS.format_text(&[&"{length}", &3]);
        assert_eq!(text, "index {length} is out of bounds: the array has length 3");
    }
}
