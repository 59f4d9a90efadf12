//! The size that is available to panes, and the layout mode.

use crate::compiler::source::find_by_name;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum LayoutMode {
    #[default]
    Auto,
    /// Panes are side by side, regardless of how many lines must wrap.
    Columns,
    Stacked,
}

impl LayoutMode {
    pub const ALL: [LayoutMode; 3] = [LayoutMode::Auto, LayoutMode::Columns, LayoutMode::Stacked];

    pub fn get_name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for LayoutMode {
    type Err = String;

    fn from_str(name: &str) -> Result<LayoutMode, String> {
        find_by_name("layout", name, &LayoutMode::ALL, LayoutMode::get_name)
    }
}

/// The available size, and the options that save rows.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub layout: LayoutMode,
    pub width: usize,
    /// Lines beyond this height are not visible, so they do not affect a column's width.
    pub height: Option<usize>,
    /// Whether titles are inside their rule, which saves a row.
    pub has_inline_titles: bool,
    /// Whether a horizontal pane omits its captions and its rule.
    pub hides_captions: bool,
}
