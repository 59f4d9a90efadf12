//! The entries of the glossary of textbook terms.

/// A term of compiler textbooks, as opposed to a word that cutaway prints in code.
pub struct Term {
    /// The title, then synonyms, abbreviations and the related terms that `definition` covers, separated by `, `.
    names: &'static str,
    /// The definition of the term, in one sentence.
    pub definition: &'static str,
    pub example: &'static str,
}

impl Term {
    pub const fn new(names: &'static str, definition: &'static str, example: &'static str) -> Term {
        Term { names, definition, example }
    }

    pub fn get_title(&self) -> &'static str {
        self.names.split_once(", ").map_or(self.names, |(title, _)| title)
    }

    pub fn iterate_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(", ")
    }
}
