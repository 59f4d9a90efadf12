//! Generates `runtime_constants.h`: the constants and error messages that the runtime shares with the Rust code.

use super::files::{get_file_name, write_output};
use super::libc_prototypes;
use crate::compiler::frontend::ValueFormat;
use crate::compiler::ir::scheme::tagged::{self, ObjectType};
use crate::compiler::runtime_abi::messages::{self, Message};
use crate::compiler::runtime_abi::{self, context};
use std::fs;
use std::path::{Path, PathBuf};

/// Each constant's name in C, and its value.
const CONSTANTS: &[(&str, i64)] = &[
    ("STACK_BYTES", runtime_abi::STACK_BYTES as i64),
    ("DEFAULT_HEAP_LIMIT", runtime_abi::DEFAULT_HEAP_LIMIT as i64),
    ("MAX_CELLS", runtime_abi::MAX_CELLS as i64),
    ("ARRAY_OVERHEAD_BYTES", runtime_abi::ARRAY_OVERHEAD_BYTES as i64),
    ("MAX_DISPLAYED_ELEMENTS", runtime_abi::MAX_DISPLAYED_ELEMENTS as i64),
    ("LINE_CAPACITY", runtime_abi::LINE_CAPACITY as i64),
    ("MAX_QUOTED_BYTES", runtime_abi::MAX_QUOTED_BYTES as i64),
    ("LINE_END_OF_INPUT", runtime_abi::LINE_END_OF_INPUT),
    ("LINE_INTERRUPTED", runtime_abi::LINE_INTERRUPTED),
    ("PROTOTYPE_NAME_CAPACITY", libc_prototypes::NAME_CAPACITY as i64),
    // The formats in which the REPL prints a result word.
    ("FORMAT_INT", ValueFormat::Int as i64),
    ("FORMAT_BOOL", ValueFormat::Bool as i64),
    ("FORMAT_UNIT", ValueFormat::Unit as i64),
    ("FORMAT_INT_ARRAY", ValueFormat::IntArray as i64),
    ("FORMAT_FUNCTION", ValueFormat::Function as i64),
    ("FORMAT_SCHEME", ValueFormat::Scheme as i64),
    ("FORMAT_LISP", ValueFormat::Lisp as i64),
    ("FORMAT_REGISTERS", ValueFormat::Registers as i64),
    // Scheme's tags, immediates and object types.
    ("TAG_BITS", tagged::TAG_BITS),
    ("TAG_MASK", tagged::TAG_MASK),
    ("TAG_FIXNUM", tagged::FIXNUM),
    ("TAG_PAIR", tagged::PAIR),
    ("TAG_PROCEDURE", tagged::PROCEDURE),
    ("TAG_FLONUM", tagged::FLONUM),
    ("TAG_SYMBOL", tagged::SYMBOL),
    ("TAG_VECTOR", tagged::VECTOR),
    ("TAG_IMMEDIATE", tagged::IMMEDIATE),
    ("TAG_OBJECT", tagged::OBJECT),
    ("SCHEME_FALSE", tagged::FALSE),
    ("SCHEME_TRUE", tagged::TRUE),
    ("SCHEME_NULL", tagged::NULL),
    ("SCHEME_UNSPECIFIED", tagged::UNSPECIFIED),
    ("SCHEME_UNBOUND", tagged::UNBOUND),
    ("SCHEME_CHARACTER", tagged::CHARACTER),
    ("SCHEME_SYMBOL_PLACEHOLDER", tagged::SYMBOL_PLACEHOLDER),
    ("TYPE_BITS", tagged::TYPE_BITS),
    ("TYPE_VECTOR", ObjectType::Vector as i64),
    ("TYPE_RECORD", ObjectType::Record as i64),
    ("TYPE_FLONUM", ObjectType::Flonum as i64),
    ("TYPE_STRING", ObjectType::String as i64),
    ("TYPE_BYTEVECTOR", ObjectType::Bytevector as i64),
    ("TYPE_POSITIVE_BIGNUM", ObjectType::PositiveBignum as i64),
    ("TYPE_NEGATIVE_BIGNUM", ObjectType::NegativeBignum as i64),
    // The layouts of a symbol and of the context.
    ("SYMBOL_VALUE_INDEX", tagged::SYMBOL_VALUE as i64),
    ("SYMBOL_LIBRARY_VALUE_INDEX", tagged::SYMBOL_LIBRARY_VALUE as i64),
    ("SYMBOL_HASH_INDEX", tagged::SYMBOL_HASH as i64),
    ("SYMBOL_NAME_INDEX", tagged::SYMBOL_NAME as i64),
    ("CONTEXT_LIMIT_OFFSET", context::HEAP_LIMIT_OFFSET as i64),
    ("CONTEXT_NURSERY_OFFSET", context::NURSERY_OFFSET as i64),
    ("CONTEXT_NURSERY_SIZE_OFFSET", context::NURSERY_SIZE_OFFSET as i64),
    ("CONTEXT_FREE_OFFSET", context::FREE_OFFSET as i64),
    ("CONTEXT_STACK_POINTER_OFFSET", context::STACK_POINTER_OFFSET as i64),
    ("CONTEXT_STACK_BASE_OFFSET", context::STACK_BASE_OFFSET as i64),
    ("CONTEXT_CONTINUATION_OFFSET", context::CONTINUATION_OFFSET as i64),
    ("CONTEXT_REMEMBERED_NEXT_OFFSET", context::REMEMBERED_NEXT_OFFSET as i64),
    ("CONTEXT_REMEMBERED_END_OFFSET", context::REMEMBERED_END_OFFSET as i64),
    ("CONTEXT_ARGUMENTS_OFFSET", context::ARGUMENTS_OFFSET as i64),
    ("MAX_ARGUMENTS", context::MAX_ARGUMENTS as i64),
    ("BYTES_PER_HEAP_CHECK", context::BYTES_PER_HEAP_CHECK as i64),
];

pub fn generate_header() -> String {
    let constants: String =
        CONSTANTS.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
    let messages: String = messages::ALL.iter().map(|(name, message)| format_macros(name, message)).collect();
    format!(
        "/* Generated from the compiler's definitions by build/runtime_constants.rs. */\n\
         #pragma once\n\n{constants}\n\
         /* Each MESSAGE_ is a `printf` format, and its parameters are conversions, such as \"%ld\". */\n{messages}"
    )
}

/// Defines `MESSAGE_name`, with a parameter for each placeholder, and `HELP_name` if the message has help.
fn format_macros(name: &str, message: &Message) -> String {
    let (mut parameters, mut body) = (Vec::new(), String::new());
    for (index, segment) in message.template.split(['{', '}']).enumerate() {
        if index % 2 == 1 {
            parameters.push(segment);
            body += &format!(" {segment}");
        } else if !segment.is_empty() {
            body += &format!(" {:?}", segment.replace('%', "%%"));
        }
    }
    let parameters =
        if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
    let help = message.help.map(|help| format!("#define HELP_{name} {help:?}\n"));
    format!("#define MESSAGE_{name}{parameters}{body}\n{}", help.unwrap_or_default())
}

/// Writes a copy of the assembly file `source`, preceded by the constants that it names, and returns its path.
///
/// `cc DIR/*.[cs]` does not preprocess `.s` files, and `.include` would search the current directory instead of `DIR`.
pub fn write_assembly_with_constants(source: &Path) -> PathBuf {
    let text = fs::read_to_string(source).expect("the file is part of the package");
    let used = CONSTANTS.iter().filter(|(name, _)| text.contains(name));
    let directives: String = used.map(|(name, value)| format!("        .set    {name}, {value}\n")).collect();
    write_output(get_file_name(source), &(directives + &text))
}
