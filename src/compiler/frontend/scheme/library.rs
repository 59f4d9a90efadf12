//! The source of Scheme's library, and an index that finds a definition without parsing the others.
//!
//! The index examines only the start of each line, so every definition must start in the first column.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(include_str!(concat!("../../../../runtime/scheme/lib/", $name, ".scm"))),*]
    };
}

/// The library's files, in initialization order.
#[rustfmt::skip]
const FILES: &[&str] = files![
    "syntax",
    "records",
    "checks",
    "lists",
    "list-iteration",
    "vectors",
    "bytevectors",
    "chars",
    "strings",
    "equality",
    "hashtable-core",
    "hashtables",
    "sort",
    "control",
    "errors",
    "promises",
    "arithmetic",
    "integers",
    "numbers",
    "inexact",
    "number-syntax",
    "ports",
    "output",
    "input",
    "write",
    "tokens",
    "read",
    "eval-scopes",
    "eval-macros",
    "eval-nodes",
    "eval-forms",
    "eval",
    "toplevel",
    "lisp",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LibraryKind {
    Variable,
    /// A procedure that the simplifier may inline.
    Inlinable,
    Macro,
}

static INDEX: LazyLock<FxHashMap<&str, (LibraryKind, &str)>> =
    LazyLock::new(|| FILES.iter().flat_map(|file| split_forms(file)).filter_map(parse_index_entry).collect());

/// Splits `file` into top-level forms, each with the comments that follow it.
fn split_forms(file: &'static str) -> impl Iterator<Item = &'static str> {
    let later_lines = file.match_indices('\n').map(|(offset, _)| offset + 1);
    let mut starts =
        [0].into_iter().chain(later_lines).filter(|&offset| file[offset..].starts_with('(')).peekable();
    std::iter::from_fn(move || Some(&file[starts.next()?..*starts.peek().unwrap_or(&file.len())]))
}

fn parse_index_entry(form: &'static str) -> Option<(&'static str, (LibraryKind, &'static str))> {
    let mut words = form.split(['(', ')', ' ', '\r', '\n']).filter(|word| !word.is_empty());
    let kind = match words.next()? {
        "define" => LibraryKind::Variable,
        "define-inlinable" => LibraryKind::Inlinable,
        "define-syntax" => LibraryKind::Macro,
        _ => return None,
    };
    Some((words.next()?, (kind, form)))
}

/// Whether the library defines `name` as a value, as opposed to a macro.
pub fn is_defined(name: &str) -> bool {
    INDEX.get(name).is_some_and(|&(kind, _)| kind != LibraryKind::Macro)
}

/// Whether the library defines `name` as a public value. Private names start with `%`.
pub fn is_exported(name: &str) -> bool {
    !name.starts_with('%') && is_defined(name)
}

/// Whether `name` is defined as a quoted datum, like `the-empty-stream`. Every other export is a procedure.
pub fn is_datum(name: &str) -> bool {
    let value = find_definition(name, LibraryKind::Variable)
        .and_then(|text| text.strip_prefix("(define ")?.strip_prefix(name));
    value.is_some_and(|value| value.trim_start().starts_with('\''))
}

/// Returns the source of the definition of `name`, if it is of this `kind`.
pub fn find_definition(name: &str, kind: LibraryKind) -> Option<&'static str> {
    INDEX.get(name).filter(|entry| entry.0 == kind).map(|entry| entry.1)
}

/// Returns the names of the public values, in alphabetical order.
pub fn list_public_names() -> Vec<&'static str> {
    list_names(|name, kind| kind != LibraryKind::Macro && !name.starts_with('%'))
}

/// Returns the names of the macros, in alphabetical order.
pub fn list_macro_names() -> Vec<&'static str> {
    list_names(|_, kind| kind == LibraryKind::Macro)
}

fn list_names(filter: fn(&str, LibraryKind) -> bool) -> Vec<&'static str> {
    let mut names: Vec<&str> =
        INDEX.iter().filter(|(name, (kind, _))| filter(name, *kind)).map(|(name, _)| *name).collect();
    names.sort_unstable();
    names
}

pub fn join_sources() -> String {
    FILES.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compiler::frontend::scheme::reader;
    use crate::compiler::source::{Source, SourceId};

    #[test]
    fn indexes_every_form_once() {
        let source = Source::new(SourceId(0), None, join_sources());
        let forms = reader::read_forms(&source, &mut Vec::new()).unwrap();
        assert_eq!(forms.len(), FILES.iter().flat_map(|file| split_forms(file)).count());

        let mut names: Vec<&str> = FILES
            .iter()
            .flat_map(|file| split_forms(file))
            .filter_map(|form| Some(parse_index_entry(form)?.0))
            .collect();
        names.sort_unstable();
        let duplicates: Vec<&str> =
            names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        assert_eq!(duplicates, [""; 0]);
    }
}
