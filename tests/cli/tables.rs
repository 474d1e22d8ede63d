//! The dataset as other tools read it.

use serde_json::Value;

use crate::support::{Output, SAMPLE, Sandbox, game, python};

/// Each table's folder, and the columns that users' queries rely on.
const TABLES: [(&str, &str); 6] = [
    (
        "games",
        "game_id white black white_elo black_elo result date time_control speed rated variant \
         start_fen moves plies",
    ),
    ("evals", "game_id analysis ply source engine cp mate line depth nodes rechecked"),
    ("rejects", "file line reason text"),
    (
        "runs/default/moves",
        "game_id ply color san eval_source analysis win_before win_after mark rule reason lost \
         missed blunders_tab tactics_tab motif punished clock phase",
    ),
    (
        "runs/default/cards",
        "game_id ply tab player date speed fen played_move best_move best_line reply_line \
         reply_played motif motif_depth motif_actor motif_targets mate_pattern lost missed clock \
         link confirmed",
    ),
    (
        "runs/default/sides",
        "game_id color player date speed accuracy acpl best excellent good inaccuracy mistake \
         blunder book forced",
    ),
];

/// Reads every table with both tools, checks its columns, and returns the numbers of rows.
fn rows_of_each_table(sandbox: &Sandbox) -> Vec<u64> {
    let mut read = python();
    read.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/support/shapes.py"));
    read.args(TABLES.map(|(folder, _)| folder)).current_dir(sandbox.path("koga-data"));
    let shapes = Output::of(&mut read).exits(0).json();
    let rows = TABLES.map(|(folder, columns)| {
        let Value::Object(shape) = &shapes[folder] else { panic!("{folder} was not read") };
        assert_eq!(shape["duckdb"], shape["polars"], "{folder}");
        let found = shape["duckdb"]["columns"].as_array().unwrap();
        for column in columns.split_whitespace() {
            assert!(found.contains(&column.into()), "{folder} has no column {column}");
        }
        shape["duckdb"]["rows"].as_u64().unwrap()
    });
    rows.to_vec()
}

#[test]
fn duckdb_and_polars_read_every_table() {
    let sandbox = Sandbox::with_games(&(game("illegal1", "1. e5") + SAMPLE));
    sandbox.koga("run games.pgn --no-engine");
    let rows = rows_of_each_table(&sandbox);
    assert!(!rows.contains(&0), "{rows:?}");
}

#[test]
fn a_table_of_no_rows_has_its_columns() {
    let sandbox = Sandbox::with_games("");
    sandbox.koga("run games.pgn --no-engine");
    assert_eq!(rows_of_each_table(&sandbox), [0; 6]);
}
