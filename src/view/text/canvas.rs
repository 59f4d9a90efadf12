//! A grid of terminal cells, on which boxes can be drawn in any order and attached below each other.

use super::styled::{Text, TextStyle};

const BOX_ROWS: usize = 3;

/// Text that is wider than one cell is stored in its first cell, and the other cells that it covers hold empty strings.
#[derive(Default)]
pub struct Canvas {
    rows: Vec<Vec<Option<(String, TextStyle)>>>,
}

impl Canvas {
    pub fn draw_text(&mut self, row: usize, column: usize, text: &str, style: TextStyle) {
        let width = Text::from_plain(text).width();
        if self.rows.len() <= row {
            self.rows.resize(row + 1, Vec::new());
        }
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + width), None);
        for offset in 0..width {
            cells[column + offset] = Some((if offset == 0 { text.into() } else { String::new() }, style));
        }
    }

    /// Draws a box with an empty field for each of `widths`, and returns the column of its right border.
    pub fn draw_frame(&mut self, left: usize, widths: impl Iterator<Item = usize>) -> usize {
        let mut edge = left;
        for width in widths {
            self.draw_frame_column(edge, if edge == left { ["┌", "│", "└"] } else { ["┬", "│", "┴"] });
            for offset in 1..=width {
                self.draw_frame_column(edge + offset, ["─", " ", "─"]);
            }
            edge += width + 1;
        }
        self.draw_frame_column(edge, ["┐", "│", "┘"]);
        edge
    }

    fn draw_frame_column(&mut self, column: usize, characters: [&str; BOX_ROWS]) {
        for (row, character) in characters.iter().enumerate() {
            self.draw_text(row, column, character, TextStyle::Rule);
        }
    }

    /// Copies `child` to the highest row at which it is left of all existing content, and connects it with a vertical
    /// line in `column`.
    pub fn attach_canvas_below(&mut self, child: Canvas, column: usize) {
        let has_no_overlap = |top: &usize| {
            let starts = self.rows.iter().skip(*top).map(|row| row.iter().position(Option::is_some));
            starts.zip(&child.rows).all(|(start, row)| start.is_none_or(|start| row.len() < start))
        };
        let top = (BOX_ROWS..self.rows.len()).find(has_no_overlap).unwrap_or(self.rows.len());
        for row in BOX_ROWS..top {
            self.draw_text(row, column, "│", TextStyle::Mark);
        }
        for (offset, cells) in child.rows.into_iter().enumerate() {
            for (column, cell) in cells.into_iter().enumerate() {
                if let Some((text, style)) = cell {
                    self.draw_text(top + offset, column, &text, style);
                }
            }
        }
    }

    pub fn into_rows(self) -> impl Iterator<Item = Text> {
        self.rows.into_iter().map(|cells| {
            let cells: Vec<_> =
                cells.into_iter().map(|cell| cell.unwrap_or((" ".into(), TextStyle::Plain))).collect();
            let mut row = Text::default();
            for run in cells.chunk_by(|left, right| left.1 == right.1) {
                row.push(&run.iter().map(|(text, _)| text.as_str()).collect::<String>(), run[0].1);
            }
            row
        })
    }
}
