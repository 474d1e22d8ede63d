//! `--syzygy`, with the real tables in `tests/fixtures/syzygy`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Output, QUICK, Sandbox, game_from};

const BISHOP_AND_KNIGHT: &str = "8/8/8/4k3/8/8/8/1NB1K3 w - - 0 1";

/// The results after each move were looked up with python-chess.
fn endings() -> String {
    [
        ("shuffles", BISHOP_AND_KNIGHT, "1. Na3 Kd5 2. Kd1 Ke5 3. Nb1 Kd5"),
        ("whitegvs", BISHOP_AND_KNIGHT, "1. Kd1 Ke4 2. Bf4"),
        ("blackgvs", "1nb1k3/8/8/8/4K3/8/8/8 b - - 0 1", "1... Kd8 2. Ke5 Bf5"),
        ("pawnends", "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1", "1. Ke4 Kd6 2. e3 Ke6 3. Kd4 Kf6 4. Kd5"),
    ]
    .map(|(id, fen, moves)| game_from(id, fen, moves))
    .concat()
}

/// A sandbox with `games.pgn`, and a copy of the tables in the folder `tables`.
fn with_tables(pgn: &str) -> Sandbox {
    let sandbox = Sandbox::with_games(pgn);
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/syzygy");
    Output::of(Command::new("cp").arg("-R").arg(tables).arg(sandbox.path("tables"))).exits(0);
    sandbox
}

fn analysed(pgn: &str) -> Sandbox {
    let sandbox = with_tables(pgn);
    sandbox.koga(&format!("run games.pgn {QUICK} --workers 1 --syzygy tables"));
    sandbox
}

/// Each game's moves with White's result after them, and the mark of any that is an error.
fn results(sandbox: &Sandbox) -> Value {
    sandbox.sql(
        "select map_from_entries(list((game_id, moves))) as games from (
            select game_id, string_agg(concat_ws(' ', san, coalesce(tablebase_after, cp_after::text),
                case when mark in ('inaccuracy', 'mistake', 'blunder') then mark end
            ), ', ' order by ply) as moves from moves group by game_id)",
    )[0]["games"]
        .clone()
}

#[test]
fn only_a_move_that_changes_the_result_is_an_error() {
    let sandbox = analysed(&endings());
    let expected = json!({
        "shuffles": "Na3 win, Kd5 win, Kd1 win, Ke5 win, Nb1 win, Kd5 win",
        "whitegvs": "Kd1 win, Ke4 win, Bf4 draw blunder",
        "blackgvs": "Kd8 loss, Ke5 loss, Bf5 draw blunder",
        "pawnends": "Ke4 win, Kd6 win, e3 draw blunder, Ke6 draw, Kd4 draw, Kf6 win blunder, Kd5 win",
    });
    assert_eq!(results(&sandbox), expected);
    let cards = "select game_id, reason, tablebase_before, tablebase_after from cards \
        where tab = 'blunders' order by game_id";
    let card = |game, before| json!({"game_id": game, "reason": "hung_piece", "tablebase_before": before, "tablebase_after": "draw"});
    assert_eq!(sandbox.sql(cards), [card("blackgvs", "loss"), card("whitegvs", "win")]);
}

#[test]
fn a_win_that_the_fifty_move_rule_spoils_is_a_draw() {
    let rook =
        |id, clock| game_from(id, &format!("8/8/8/4k3/8/8/8/R3K3 w - - {clock} 80"), "80. Ra4");
    let sandbox = analysed(&(rook("goodtime", 0) + &rook("verylate", 90)));
    assert_eq!(results(&sandbox), json!({"goodtime": "Ra4 win", "verylate": "Ra4 draw"}));
}

#[test]
fn a_win_that_the_engine_finds_from_outside_the_tables_is_no_number() {
    let five_pieces = "8/8/8/3k4/8/2n5/8/1NB1K3 w - - 0 1";
    let sandbox = analysed(&game_from("captures", five_pieces, "1. Nxc3+ Kd4"));
    let start = sandbox.sql("select cp, first_cp, tablebase from evals where ply = 0");
    assert_eq!(start, [json!({"cp": null, "first_cp": null, "tablebase": "win"})]);
}

#[test]
fn every_view_shows_a_result_in_words() {
    let sandbox = analysed(&endings());
    sandbox.koga("review whitegvs").prints("White wins").prints("draw");
    sandbox.koga("review blackgvs").prints("Black wins");
    sandbox
        .koga("explain blackgvs#3")
        .prints("tablebase win (98%) to tablebase draw (50%) for black");
    sandbox
        .koga("cards blunders")
        .prints("2.Bf4 allows a draw with too little left to mate after 2...Kxf4")
        .prints("98% to 50%");
    assert_eq!(sandbox.json("explain blackgvs#2")["tablebase_after"], "loss");

    let pgn = sandbox.koga("export pgn --game whitegvs").prints("White wins by the tablebases.");
    let evals: Vec<_> = pgn.stdout.split("[%eval ").skip(1).map(|rest| &rest[..5]).collect();
    assert_eq!(evals, ["0.00]"]);

    let page = sandbox.koga("export html --game blackgvs").stdout;
    let evals = page.split("data-eval=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let evals: Vec<_> = evals.filter(|eval| !eval.is_empty()).collect();
    assert_eq!(evals, ["Black wins", "Black wins", "draw"]);

    let csv = sandbox.koga("export csv --table moves --game blackgvs").stdout;
    let column = |name| {
        let place = csv.lines().next().unwrap().split(',').position(|head| head == name).unwrap();
        csv.lines().skip(1).map(|row| row.split(',').nth(place).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(column("tablebase_after"), ["loss", "loss", "draw"]);
    assert_eq!(column("cp_after"), ["", "", "0"]);
}

#[test]
fn results_stay_in_the_store_when_the_tables_are_gone() {
    let sandbox = analysed(&endings());
    let as_documented = "evals where tablebase = first_tablebase and mate is null \
        and cp is not distinct from (case when tablebase = 'draw' then 0 end)";
    assert_eq!([sandbox.count("evals"), sandbox.count(as_documented)], [23, 23]);
    let before = sandbox.results();

    fs::remove_dir_all(sandbox.path("tables")).unwrap();
    fs::remove_dir_all(sandbox.path("koga-data/runs")).unwrap();
    for command in ["compact", "classify", "verify"] {
        sandbox.koga(command);
    }
    assert_eq!(sandbox.results(), before);
}

#[test]
fn the_tables_name_the_analysis_and_their_folder_does_not() {
    let sandbox = with_tables(&endings());
    sandbox.koga("import games.pgn");
    let name =
        |flags: &str| sandbox.json(&format!("analyze --dry-run {flags}"))["analysis"].clone();
    let with_all = name("--syzygy tables");
    assert_ne!(name(""), with_all);
    fs::rename(sandbox.path("tables"), sandbox.path("moved")).unwrap();
    assert_eq!(name("--syzygy moved"), with_all);
    fs::remove_file(sandbox.path("moved/KRvK.rtbz")).unwrap();
    assert_ne!(name("--syzygy moved"), with_all);
}

#[test]
fn a_tablebase_win_agrees_with_lichess_mate_in_the_mix() {
    let moves = "1. Kd1 { [%eval #29] } Ke4 { [%eval #28] } 2. Bf4 { [%eval #30] }";
    let sandbox = analysed(&game_from("withevls", BISHOP_AND_KNIGHT, moves));
    // The tables contradict only the last of these mates.
    let mates = &sandbox.json("mix")["lone_mates"];
    assert_eq!([&mates["total"], &mates["positions"][0]["ply"]], [1, 3]);
}

#[test]
fn a_missing_folder_or_a_damaged_table_is_an_error_that_names_it() {
    let sandbox = with_tables(&endings());
    sandbox.koga("import games.pgn");
    let analyze = |folder| sandbox.attempt(&format!("analyze {QUICK} --syzygy {folder}")).exits(2);
    analyze("nowhere").warns("cannot use the tablebases in `nowhere`");
    analyze("koga-data").warns("holds no Syzygy table");

    let table = fs::read(sandbox.path("tables/KBNvK.rtbw")).unwrap();
    sandbox.write("tables/KBNvK.rtbw", &table[..4_000]);
    analyze("tables").warns("KBNvK.rtbw: unexpected file size");
    // A table's size is 16 more than a multiple of 64, so this cut shows only on a lookup.
    sandbox.write("tables/KBNvK.rtbw", &table[..4_048]);
    analyze("tables").warns("KBNvK.rtbw is damaged; download that file again");
}

#[test]
fn a_win_that_the_engine_proves_outside_the_tables_is_no_number() {
    let (fen, moves) =
        ("8/8/2N5/8/k5K1/3B1p2/8/8 w - - 0 1", "1. Kg5 Kb3 2. Nb4 Kc3 3. Kf6 Kxb4 4. Ke7 f2");
    let sandbox = with_tables(&game_from("hashwins", fen, moves));
    sandbox.koga("run games.pgn --pipeline fast --syzygy tables");
    assert_eq!(sandbox.count("evals where abs(cp) > 5000 or abs(first_cp) > 5000"), 0);
    assert!(sandbox.count("evals where tablebase = 'win'") > 0);
}
