//! `koga export parquet`.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, game, python};

fn exported(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.koga(&format!("export parquet --output out.parquet {flags}"));
    format!("'{}'", sandbox.path("out.parquet").display())
}

#[test]
fn each_position_is_the_one_that_another_program_replays() {
    let sandbox = Sandbox::with_format_1();
    let file = exported(&sandbox, "--run released --table positions");
    let script = "import chess, duckdb, sys
rows = duckdb.sql(f'select ply, fen, move, san from {sys.argv[1]}').fetchall()
for ply, fen, move, san in rows:
    board = chess.Board() if ply == 1 else board
    assert (board.fen(), board.san(chess.Move.from_uci(move))) == (fen, san)
    board.push_uci(move)
print(len(rows))";
    assert_eq!(Output::of(python().args(["-c", script, &file])).exits(0).json(), 634);
    let agreeing = format!(
        "{file} p join released_moves m using (game_id, ply, analysis)
         join evals e on (e.game_id, e.analysis, e.ply) = (p.game_id, p.analysis, p.ply - 1)
         where (p.cp_before, p.mate_before, p.cp_after, p.mark, p.motif, p.blunders_tab)
           is not distinct from (e.cp, e.mate, m.cp_after, m.mark, m.motif, m.blunders_tab)"
    );
    assert_eq!(sandbox.count(&agreeing), 634);
    sandbox.attempt("export parquet --run released --table chances").exits(1).warns("classify");
}

#[test]
fn the_time_spent_counts_the_increment_unless_a_player_went_berserk() {
    let moves = "1. e4 { [%eval 0.2] [%clk 0:05:00] } e5 { [%clk 0:02:30] }
        2. Nf3 { [%clk 0:04:50] } Nc6 { [%clk 0:02:26] } 3. Bc4 { [%clk 0:05:30] }";
    let sandbox = Sandbox::with_games(&game("berserk1", moves).replace("300+0", "300+3"));
    sandbox.koga("run games.pgn --no-engine");
    let spent =
        sandbox.sql(&format!("select list(seconds_spent) as s from {}", exported(&sandbox, "")));
    assert_eq!(spent[0]["s"], json!([null, null, 13.0, 4.0, null]));
}

#[test]
fn the_other_tables_have_the_runs_rows_of_the_chosen_player() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let rows = |from: &str| -> Vec<Value> { sandbox.sql(&format!("from {from} order by all")) };
    for table in ["cards", "chances", "moves", "sides"] {
        assert_eq!(rows(&exported(&sandbox, &format!("--table {table}"))), rows(table));
    }
    let own = rows(&exported(&sandbox, "--table sides --player meridyan"));
    assert_eq!(own, rows("sides where player = 'Meridyan'"));
    assert!(!own.is_empty());
    assert_eq!(sandbox.count(&exported(&sandbox, "--since 2100-01-01")), 0);
}

#[test]
fn a_position_has_its_games_opening_and_result() {
    let moves = "1. e4 { [%eval 0.2] } e5 2. Nf3 d6";
    let tagged =
        game("withtags", moves).replace("[Result", "[ECO \"C40\"]\n[Opening \"Mine\"]\n[Result");
    let sandbox = Sandbox::with_games(&(tagged + &game("untagged", moves).replace('*', "0-1")));
    sandbox.koga("run games.pgn --no-engine");
    let file = exported(&sandbox, "");
    assert_eq!(
        sandbox.sql(&format!(
            "select distinct eco, opening, result as ending from {file} order by eco"
        )),
        [
            json!({"eco": "C40", "opening": "Mine", "ending": "*"}),
            json!({"eco": "C41", "opening": "Philidor Defense", "ending": "0-1"})
        ]
    );
}
