//! The HTML document around a page's body, with the style sheets and scripts of `assets/`.

use super::markup::{Escaped, Markup};
use crate::compiler::source::sanitize_text;

/// A comment near the top of every exported page and SVG file.
pub const SIGNATURE: &str = "<!-- exported by cutaway -->";

pub(super) const PALETTE_CSS: &str = include_str!("assets/palette.css");
pub(super) const GRAPHS_CSS: &str = include_str!("assets/graphs.css");
const STYLES: [&str; 4] =
    [PALETTE_CSS, GRAPHS_CSS, include_str!("assets/panes.css"), include_str!("assets/page.css")];
const SCRIPTS: [&str; 6] = [
    include_str!("assets/focus.js"),
    include_str!("assets/graph.js"),
    include_str!("assets/highlight.js"),
    include_str!("assets/passes.js"),
    include_str!("assets/replay.js"),
    include_str!("assets/theme.js"),
];

pub(super) fn render_document(kind: &str, title: &str, settings: &[String], body: &Markup) -> String {
    format!(
        include_str!("assets/page.html"),
        signature = SIGNATURE,
        kind = kind,
        title = Escaped(&sanitize_text(title)),
        settings =
            settings.iter().map(|setting| format!("<li>{}</li>", Escaped(setting))).collect::<String>(),
        style = STYLES.concat(),
        body = body.0,
        scripts = SCRIPTS.map(|script| format!("<script type=\"module\">\n{script}</script>\n")).concat(),
    )
}
