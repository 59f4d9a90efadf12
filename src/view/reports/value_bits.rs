//! The 64 bits of a Scheme value, with its payload and tag labeled.
//!
//! ```text
//!  00000000 00000000 00000000 00000000 00000000 00000000 00000001 01010 000
//!  └─────────────────────────────── 42 ───────────────────────────────┘ └┬┘
//!                                                                   fixnum
//! ```

use crate::compiler::ir::scheme::tagged::{CHARACTER, IMMEDIATE, TAG_BITS, TAG_MASK};
use crate::trace::{HeapField, HeapSnapshot};
use crate::view::text::{Text, TextStyle};
use unicode_width::UnicodeWidthStr;

/// The combined width of the margin, eight bytes, and the gaps between them and before the tag.
const FULL_WIDTH: usize = 73;
const NARROW_BYTE_COUNT: usize = 3;

/// An address differs between runs, so its bits are drawn as `a`.
pub fn render_value_bits(snapshot: &HeapSnapshot, width: usize) -> Vec<Text> {
    let is_immediate = snapshot.bits as i64 & TAG_MASK == IMMEDIATE;
    // An immediate's type is encoded in its whole low byte.
    let tag_bits = if is_immediate { 8 } else { TAG_BITS as usize };
    let mut digits = format!("{:064b}", snapshot.bits);
    let tag = digits.split_off(64 - tag_bits);
    let (description, kind) = match &snapshot.root {
        HeapField::Atom(atom) if is_immediate && snapshot.bits as u8 == CHARACTER as u8 => {
            (format!("{}, the code of {atom}", snapshot.bits >> 8), "character")
        }
        HeapField::Atom(atom) if is_immediate => ("unused".into(), atom.as_str()),
        HeapField::Atom(atom) => (atom.clone(), snapshot.kind.as_str()),
        _ => {
            digits = "a".repeat(digits.len());
            ("address, a multiple of 8".into(), snapshot.kind.as_str())
        }
    };

    let mut bytes: Vec<&str> =
        (0..digits.len()).step_by(8).map(|start| &digits[start..digits.len().min(start + 8)]).collect();
    if width < FULL_WIDTH {
        bytes.splice(..bytes.len() - NARROW_BYTE_COUNT, ["…"]);
    }
    let payload = bytes.join(" ");
    let payload_role = if snapshot.objects.is_empty() { TextStyle::Value } else { TextStyle::Dim };

    let mut bits = Text::from_plain(" ");
    bits.push(&payload, payload_role)
        .push(" ", TextStyle::Plain)
        .append(Text::from_styled(&tag, TextStyle::Note).into_bold());
    let mut braces = Text::from_plain(" ");
    braces.append(render_brace(&description, payload.width())).push(" ", TextStyle::Plain);
    braces.push(&format!("└{}┬┘", "─".repeat(tag_bits - 3)), TextStyle::Rule);
    let mut name = Text::default();
    let label = format!("tag: {kind}");
    name.pad_to_width(bits.width().saturating_sub(label.width())).push(&label, TextStyle::Note);
    vec![bits, braces, name]
}

fn render_brace(label: &str, width: usize) -> Text {
    let rule = width.saturating_sub(label.width() + 4);
    let mut brace = Text::from_styled(&format!("└{} ", "─".repeat(rule / 2)), TextStyle::Rule);
    brace.push(label, TextStyle::Plain).push(&format!(" {}┘", "─".repeat(rule - rule / 2)), TextStyle::Rule);
    brace
}
