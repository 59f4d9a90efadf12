//! The terms in which a language displays tagged values. The front end supplies them, so the IR defines only
//! Scheme's.

use super::tagged;

/// Pairs of a Scheme term and its replacement. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DisplayNames(pub &'static [(&'static str, &'static str)]);

impl DisplayNames {
    pub fn translate_term(self, term: &str) -> &str {
        self.0.iter().find(|(original, _)| *original == term).map_or(term, |(_, replacement)| replacement)
    }

    /// The Scheme term that `name` replaces, if there is one.
    pub fn find_original_term(self, name: &str) -> Option<&'static str> {
        self.0.iter().find(|(_, replacement)| *replacement == name).map(|&(original, _)| original)
    }

    pub fn format_immediate(self, word: i64) -> String {
        self.translate_term(&tagged::format_immediate(word)).into()
    }
}
