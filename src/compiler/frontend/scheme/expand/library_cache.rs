//! Parses library definitions on demand, and caches the macros.

use super::syntax_rules::Macro;
use crate::compiler::frontend::scheme::library::{self, LibraryKind};
use crate::compiler::frontend::scheme::reader;
use crate::compiler::frontend::scheme::syntax::{MacroOrigin, Syntax};
use crate::compiler::source::{Source, SourceId};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

thread_local! {
    static MACROS: RefCell<FxHashMap<&'static str, Rc<Macro>>> = RefCell::default();
}

pub fn find_macro(name: &str) -> Option<Rc<Macro>> {
    let text = library::find_definition(name, LibraryKind::Macro)?;
    let parse_macro = || {
        let definition = read_form(text);
        let rules =
            definition.iter_elements().nth(2).and_then(|rules| Macro::new(rules, MacroOrigin::Library).ok());
        Rc::new(rules.unwrap_or_else(|| panic!("the library's macro `{name}` is malformed")))
    };
    // The first line contains the macro's name, so it is a unique key that is cheaper to hash than `text`.
    let key = text.lines().next()?;
    Some(MACROS.with_borrow_mut(|macros| macros.entry(key).or_insert_with(parse_macro).clone()))
}

pub fn read_definition(name: &str, kind: LibraryKind) -> Option<Syntax> {
    library::find_definition(name, kind).map(read_form)
}

/// Reads the first form of `text`. Its spans belong to no source, so the expander must replace them.
fn read_form(text: &str) -> Syntax {
    let source = Source::new(SourceId(u32::MAX), None, text.into());
    reader::read_forms(&source, &mut Vec::new())
        .expect("the library has been compiled, so it can be read")
        .remove(0)
}
