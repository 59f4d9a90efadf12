//! Tables of terms and their definitions, which `:explain` searches.

/// Each row has one or more terms, separated by spaces, and their definition.
pub struct Glossary(pub &'static [(&'static str, &'static str)]);

impl Glossary {
    pub fn find_definition(&self, term: &str) -> Option<&'static str> {
        self.0.iter().find(|(terms, _)| terms.split(' ').any(|known| known == term)).map(|row| row.1)
    }

    pub fn list_terms(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.iter().flat_map(|(terms, _)| terms.split(' '))
    }
}
