//! The languages that share Scheme's tagged values, and the terminology that each uses to display them.

use crate::compiler::ir::DisplayNames;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Scheme,
    Lisp,
}

const LISP_NAMES: DisplayNames = DisplayNames(&[
    ("#t", "true"),
    ("#f", "false"),
    ("car", "left"),
    ("cdr", "right"),
    ("fixnum", "number"),
    ("procedure", "function"),
]);

impl Dialect {
    pub fn get_display_names(self) -> DisplayNames {
        match self {
            Dialect::Scheme => DisplayNames::default(),
            Dialect::Lisp => LISP_NAMES,
        }
    }

    /// Returns this dialect's equivalent of the Scheme term `term`.
    pub fn translate_term(self, term: &str) -> &str {
        self.get_display_names().translate_term(term)
    }

    pub fn format_immediate(self, word: i64) -> String {
        self.get_display_names().format_immediate(word)
    }
}
