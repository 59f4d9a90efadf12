//! Explains why a requested view has no pane.

use super::registry::View;
use crate::compiler::pipeline::Compilation;
use crate::view::text::word_list::format_list;

/// Returns `None` if `absent` is empty, or if compilation failed, since its diagnostic is then the explanation.
pub fn describe_missing_panes(compilation: &Compilation, absent: &[View]) -> Option<String> {
    if absent.is_empty() || compilation.error.is_some() {
        return None;
    }
    let is_handwritten = compilation.get_handwritten().is_some();
    let (mut skipped, mut reasons) = (Vec::new(), Vec::new());
    for view in absent {
        match view {
            View::Types if is_handwritten && compilation.frontend.symbols.is_none() => skipped.push("types"),
            View::Cfg | View::Ir if is_handwritten => skipped.push(view.get_title()),
            View::Live if is_handwritten => skipped.push("live ranges"),
            View::Asm | View::Bytes | View::Live
                if compilation.get_ir().is_some() && compilation.get_listing().is_none() =>
            {
                reasons
                    .push(format!("no {}: typed-in IR with tagged values is not compiled", view.get_title()))
            }
            View::Types if compilation.frontend.symbols.is_none() => {
                reasons.push("no types: this language has no symbol table".into())
            }
            View::Types => reasons.push("no types: it has no name or operator to look up".into()),
            View::Bytes => reasons.push("no bytes: cc made none".into()),
            _ => reasons.push(format!("no {}: the program is empty", view.get_title())),
        }
    }
    if !skipped.is_empty() {
        reasons.insert(0, format!("no {}: this assembly was written by hand", format_list(&skipped, "or")));
    }
    Some(reasons.join("; "))
}
