//! Aligns the cells of a table in columns.

use super::styled::Text;

const COLUMN_GAP: usize = 2;

/// Joins the cells of each of `rows`, left-aligned in columns that are as wide as their widest cell.
pub fn align_columns(rows: Vec<Vec<Text>>) -> Vec<Text> {
    let measure_column = |index| rows.iter().filter_map(|row| row.get(index)).map(Text::width).max();
    let widths: Vec<usize> = (0..).map_while(measure_column).collect();
    let join_cells = |cells: Vec<Text>| {
        let (mut row, mut column_start) = (Text::default(), 0);
        for (cell, width) in cells.into_iter().zip(&widths) {
            row.pad_to_width(column_start).append(cell);
            column_start += width + COLUMN_GAP;
        }
        row.trim_end()
    };
    rows.into_iter().map(join_cells).collect()
}
