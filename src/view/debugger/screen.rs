//! The screen layout that `:step` and `:explore` share: a status line, a body, a caption and a footer.

use crate::view::text::{Text, TextStyle};

const MIN_COLUMNS: usize = 60;
const MIN_ROWS: usize = 18;
/// The minimum screen width, in columns, at which all panes fit side by side.
const MIN_WIDE_COLUMNS: usize = 130;
const CAPTION_ROWS: usize = 2;
/// The number of rows for the status line, the rule above the caption, and the footer.
const FRAME_ROWS: usize = 3;

pub struct DebuggerScreen {
    pub columns: usize,
    pub rows: usize,
    /// The last row: the key bindings, or the input that is being typed.
    pub footer: Text,
}

impl DebuggerScreen {
    pub(super) fn is_wide(&self) -> bool {
        self.columns >= MIN_WIDE_COLUMNS
    }

    /// Renders the screen. `render_body` receives the number of rows between `status` and `caption`.
    pub(super) fn render_frame(
        &self,
        status: Text,
        caption: Text,
        render_body: impl FnOnce(usize) -> Vec<Text>,
    ) -> Vec<Text> {
        if self.columns < MIN_COLUMNS || self.rows < MIN_ROWS {
            let message =
                format!("This screen needs {MIN_COLUMNS}×{MIN_ROWS}. Enlarge the window, or leave with q.");
            return Text::from_plain(&message).wrap_code(self.columns.max(1));
        }
        let height = self.rows - CAPTION_ROWS - FRAME_ROWS;
        let mut rows = vec![status];
        rows.extend(render_body(height));
        rows.resize(1 + height, Text::default());
        // A caption longer than `CAPTION_ROWS` replaces the rule above it.
        let caption = caption.wrap_code(self.columns);
        if caption.len() <= CAPTION_ROWS {
            rows.push(Text::from_styled(&"─".repeat(self.columns), TextStyle::Rule));
        }
        rows.extend(caption);
        rows.resize(self.rows - 1, Text::default());
        rows.push(self.footer.clone());
        rows.into_iter().map(|row| row.truncate_with_ellipsis(self.columns)).collect()
    }
}
