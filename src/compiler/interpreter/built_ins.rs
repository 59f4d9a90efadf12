//! The interpreter's implementation of the built-in functions.

use super::heap::{Heap, Word};
use super::host::Host;
use super::runtime_error::RuntimeError;
use crate::compiler::ir::RuntimeFunction;
use crate::compiler::runtime_abi::LINE_CAPACITY;

/// The arguments of a built-in call. No built-in takes more than three.
pub type Arguments = [Word; 3];

#[inline(never)]
pub fn call_built_in(
    built_in: RuntimeFunction,
    [first, second, third]: Arguments,
    heap: &mut Heap,
    host: &mut dyn Host,
) -> Result<Word, RuntimeError> {
    match built_in {
        RuntimeFunction::ReadInt => return parse_int(&host.read_line()?.ok_or(RuntimeError::EndOfInput)?),
        RuntimeFunction::ArrayCreate => return heap.create_array(first),
        RuntimeFunction::ArrayGet => return heap.get_element(first, second),
        RuntimeFunction::ArrayLength => return Ok(heap.get_elements(first)?.len() as Word),
        RuntimeFunction::ArraySet => heap.set_element(first, second, third)?,
        RuntimeFunction::ArrayDelete => heap.delete_array(first)?,
        RuntimeFunction::PrintInt => {
            host.write_output(first.format_into(&mut core::fmt::NumBuffer::new()).as_bytes())?;
            host.write_output(b"\n")?;
        }
        RuntimeFunction::PrintChar => host.write_output(&[first as u8])?,
        RuntimeFunction::PrintBool => host.write_output(if first != 0 { b"true\n" } else { b"false\n" })?,
    }
    Ok(0)
}

fn parse_int(line: &[u8]) -> Result<Word, RuntimeError> {
    if line.len() >= LINE_CAPACITY {
        return Err(RuntimeError::LineTooLong);
    }
    let line = String::from_utf8_lossy(line);
    let text = trim_line(&line).as_bytes();
    let digits = text.trim_prefix(b"-");
    if text.is_empty() {
        return Err(RuntimeError::EmptyLine);
    }
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return Err(RuntimeError::NotAnInteger(text.into()));
    }
    String::from_utf8_lossy(text).parse().map_err(|_| RuntimeError::IntegerTooLarge(text.into()))
}

/// Drops a byte order mark, no-break spaces and C's white space, which includes the vertical tab.
fn trim_line(line: &str) -> &str {
    line.trim_prefix('\u{feff}').trim_matches(|next| matches!(next, ' ' | '\t'..='\r' | '\u{a0}'))
}
