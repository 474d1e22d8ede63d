//! Columns of text.

use std::ops::Range;

use comfy_table::{CellAlignment, Table, presets};

/// Rows under a header. The first `text_columns` are set to the left, and the numbers to the right.
pub(super) fn table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    aligned(header, text_columns..usize::MAX, rows)
}

/// A table with text in its first and last columns, and numbers between them.
pub(super) fn table_with_notes(header: &[&str], rows: Vec<Vec<String>>) -> String {
    aligned(header, 1..header.len() - 1, rows)
}

fn aligned(
    header: &[&str],
    number_columns: Range<usize>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (i, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if number_columns.contains(&i) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
