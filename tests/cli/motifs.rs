//! `koga motifs`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const FEN: &str = "3rk3/7p/8/3N4/8/8/7P/2K5 b - - 0 1";
const MOVES: &str = "d8a8 d5c7 e8d7 c7a8";

fn tag(csv: &str) -> (Vec<Value>, String) {
    let sandbox = Sandbox::new();
    sandbox.write("puzzles.csv", csv);
    let output = sandbox.koga("motifs puzzles.csv");
    (output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), output.stderr)
}

#[test]
fn a_puzzle_gets_lichess_themes_and_our_motifs_with_their_squares() {
    let (rows, _) = tag(&format!("PuzzleId,FEN,Moves,Rating\none,{FEN},{MOVES},1500\n"));
    assert_eq!((&rows[0]["id"], &rows[0]["themes"]), (&json!("one"), &json!(["fork"])));
    let expected = json!({
        "motif": "fork", "pattern": null, "actor": "c7", "targets": ["e8", "a8"], "depth": 1,
        "pays_at": 3, "explains": true, "pawn_target": false,
    });
    assert_eq!(rows[0]["motifs"][0], expected);
}

#[test]
fn as_cards_gives_what_explains_the_line_and_the_motif_that_leads() {
    let sandbox = Sandbox::new();
    let rows = [
        // Lichess has no theme for a pin to the queen.
        "pin,3q3k/6p1/5n2/6B1/4P3/8/8/6K1 b - - 0 1,h8g8 e4e5 d8e8 e5f6 g7f6 g5f6",
        "hanging,4k3/8/5n2/8/8/8/8/3RK3 b - - 0 1,f6d5 d1d5",
        // The rules switch promotions off.
        "promotion,7k/P7/8/8/8/8/8/4K3 b - - 0 1,h8h7 a7a8q",
    ];
    sandbox.write("puzzles.csv", rows.join("\n"));
    let output = sandbox.koga("motifs --as-cards puzzles.csv").stdout;
    let rows: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let leaders: Vec<_> = rows.iter().map(|row| row["leader"]["motif"].as_str()).collect();
    assert_eq!(leaders, [Some("pin"), Some("hanging_piece"), None]);
    assert_eq!((&rows[0]["motifs"][0], &rows[2]["motifs"]), (&rows[0]["leader"], &json!([])));
}

#[test]
fn a_file_reads_the_same_as_a_spreadsheet_saves_it() {
    let plain = tag(&format!("one,{FEN},{MOVES}"));
    assert_eq!(plain.0.len(), 1);
    let saved =
        format!("\u{feff}Moves;Note;puzzleid;FEN\r\n;;;\r\n\"{MOVES}\";x;\"one\";{FEN}\r\n");
    assert_eq!(tag(&saved), plain);
}

#[test]
fn a_bad_row_is_named_and_the_rest_are_tagged() {
    let csv = format!(
        "a,{FEN},d8a8 d5d6\n\"b,no fen,{MOVES}\nc,{FEN}\nd,{FEN},d8a8\n{}\ngood,{FEN},{MOVES}\n",
        "x".repeat(20_000),
    );
    let (rows, stderr) = tag(&csv);
    assert_eq!(rows.iter().map(|row| &row["id"]).collect::<Vec<_>>(), ["good"]);
    let complaints = [
        "puzzles.csv:1: move 2, `d5d6`, is not legal",
        "puzzles.csv:2: the FEN `no fen`",
        "puzzles.csv:3: ",
        "puzzles.csv:4: Moves needs",
        "puzzles.csv:5: the row is longer",
        "passed over 5 bad rows",
    ];
    for complaint in complaints {
        assert!(stderr.contains(complaint), "{stderr}");
    }
}
