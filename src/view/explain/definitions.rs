//! Renders the definitions of terms.

use crate::view::text::{Text, TextStyle, wrap_words};

const MAX_PARAGRAPH_WIDTH: usize = 100;
const INDENT: &str = "  ";

/// A heading, and one definition of the term that it names.
pub type TermDefinition = (String, String);

/// Renders each of `definitions` as a heading and an indented paragraph.
pub fn render_definitions(definitions: &[TermDefinition], width: usize) -> Vec<Text> {
    let paragraph_width = width.min(MAX_PARAGRAPH_WIDTH).saturating_sub(INDENT.len());
    let mut rows = Vec::new();
    for (heading, definition) in definitions {
        rows.push(Text::from_styled(heading, TextStyle::Title));
        let paragraph = wrap_words(definition, paragraph_width);
        rows.extend(paragraph.split('\n').map(|line| Text::from_plain(&format!("{INDENT}{line}"))));
    }
    rows
}
