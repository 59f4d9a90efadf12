//! The content of the bytes view: each instruction's offset and machine code, and the bytes of the user's data.

use super::assembly;
use super::content::{PaneContent, RenderContext};
use crate::compiler::codegen::{AssemblyLineKind, LineRole};
use crate::view::text::{Text, TextStyle};

/// Padding or data longer than this number of bytes is truncated.
const MAX_DATA_BYTES: usize = 8;

/// Builds a line for each assembly line that emits bytes. Without an adjacent assembly pane, each also shows its
/// instruction.
pub(super) fn build_bytes_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let code = context.compilation.get_machine_code()?;
    let lines = &context.compilation.get_listing()?.lines;
    let PaneContent { mut entries, render_item: render_assembly, .. } =
        assembly::build_assembly_content(context)?;
    let is_standalone = !context.has_adjacent_assembly;
    entries.retain(|entry| match lines[entry.item].get_kind() {
        AssemblyLineKind::Function | AssemblyLineKind::Label => {
            is_standalone && lines[entry.item].role != LineRole::Directive
        }
        _ => !code.get_bytes(entry.item).is_empty() || code.get_data(entry.item).is_some(),
    });
    let digit_count = format!("{:x}", code.text().len()).len();
    // Only instructions determine the column's width, since padding and data can be arbitrarily long.
    let is_instruction = move |item: usize| lines[item].get_kind() == AssemblyLineKind::Instruction;
    let instructions = entries.iter().filter(|entry| is_instruction(entry.item));
    let max_byte_count = instructions.map(|entry| code.get_bytes(entry.item).len()).max().unwrap_or(0);
    let has_data = entries.iter().any(|entry| code.get_data(entry.item).is_some());
    let max_byte_count = if has_data { max_byte_count.max(MAX_DATA_BYTES) } else { max_byte_count };
    let assembly_column = digit_count + 2 + context.radix.format_bytes(&vec![0; max_byte_count]).len() + 1;
    let render_item = move |item: usize| {
        // Data lies in another section, so it has no offset from the start of the code.
        let is_data_label = code.get_bytes(item).is_empty() && code.get_data(item + 1).is_some();
        let offset = match is_data_label || code.get_data(item).is_some() {
            true => " ".repeat(digit_count),
            false => format!("{:0digit_count$x}", code.get_offset(item)),
        };
        let bytes = code.get_data(item).unwrap_or(code.get_bytes(item));
        let is_complete = bytes.len() <= MAX_DATA_BYTES || is_instruction(item) || context.is_unbounded;
        let shown = if is_complete { bytes } else { &bytes[..MAX_DATA_BYTES / 2] };
        let mut text = Text::from_styled(&format!("{offset}  "), TextStyle::Dim);
        text.push(&context.radix.format_bytes(shown), assembly::get_assembly_style(context, &lines[item]));
        if !is_complete {
            text.push(&format!(" … {} more", bytes.len() - shown.len()), TextStyle::Dim);
        }
        if is_standalone {
            text.pad_to_width(assembly_column.max(text.width() + 1)).append(render_assembly(item));
        }
        text
    };
    Some(PaneContent::new(entries, render_item))
}
