//! `koga export pgn` and `csv`. The HTML is tested in a browser, in tests/pages.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::{Output, SAMPLE, Sandbox, python};

/// Games with no site's id, whose tags are written in every way that an id depends on.
const ODD_GAMES: &str = r#"
[Event "Club \"open\" \\ 2"]
[Date "2024-3-9"]
[Time "14:05:00"]
[White "Réti, R"]
[Black "=1+1"]
[Annotator "A coach"]

1. e4 { [%clk 1:30:00.25] } e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[UTCDate "2024.03.10"]
[UTCTime "01:02:03"]
[white "a"]
[Black "?"]

1. f3 e5 2. g4 Qh4# 0-1

[Date "1921.??.??"]
[FEN "3k4/8/8/8/8/8/1r6/R4K2 w A - 0 40"]
[Variant "Chess960"]

40. O-O-O+ Kc7 *

1. d4 d5 *
"#;

fn games(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.sql(
        "select to_json(g)::text as game from
        (select * exclude (tags) replace (coalesce(result, '*') as result) from games) g
        order by game",
    )
}

fn python_says(sandbox: &Sandbox, file: &str, script: &str) -> Value {
    Output::of(python().args(["-c", script]).arg(sandbox.path(file))).exits(0).json()
}

#[test]
fn pgn_imports_again_to_the_same_games_and_its_evals_are_not_lichesss() {
    let first = Sandbox::with_games(&format!("{SAMPLE}\n{ODD_GAMES}"));
    first.koga("import games.pgn");
    for prepare in ["status", "classify", "run games.pgn --nodes 100 --no-recheck --evals koga"] {
        first.koga(prepare);
        let second = Sandbox::with_games(&first.koga("export pgn").stdout);
        assert_eq!(second.json("import games.pgn")["rejected"], 0);
        assert_eq!(games(&second), games(&first), "after {prepare}");
        assert_eq!(second.count("evals where source <> 'pgn'"), 0);
        if prepare != "status" {
            let written = "select game_id, ply, cp_after as cp, mate_after as mate from moves
                where coalesce(cp, nullif(mate, 0)) is not null order by all";
            let read = "select game_id, ply, cp, mate from evals order by all";
            assert_eq!(second.sql(read), first.sql(written));
        }
    }
}

#[test]
fn another_reader_finds_the_marks_arrows_lines_and_sentences() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    sandbox.koga("export pgn --game 90ZyorAW --output game.pgn").prints("Wrote 1 game");
    let script = "import chess.pgn, json, sys
game = chess.pgn.read_game(open(sys.argv[1]))
move = list(game.mainline())[36]
print(json.dumps([len(game.errors), list(move.nags), move.clock(), move.eval().white().score(),
    [arrow.pgn() for arrow in move.arrows()], move.parent.variations[1].san(),
    ' '.join(str(move).split())]))";
    let read = python_says(&sandbox, "game.pgn", script);
    let row = &sandbox.json("explain 90ZyorAW#37");
    let arrows = ["Rd2", "Re1", "Ga1c1", "Yc5b4"];
    assert_eq!(
        read.as_array().unwrap()[..6],
        [json!(0), json!([4]), json!(937.0), row["cp_after"].clone(), json!(arrows), json!("Rac1")]
    );
    assert!(read[6].as_str().unwrap().contains(row["cards"][0]["sentence"].as_str().unwrap()));
}

#[test]
fn csv_has_the_tables_rows_and_no_formula() {
    let sandbox = Sandbox::with_games(ODD_GAMES);
    sandbox.koga("run games.pgn --nodes 300");
    let script = "import csv, json, sys
print(json.dumps(list(csv.DictReader(open(sys.argv[1], encoding='utf-8-sig')))))";
    let rows = |flags: &str| {
        sandbox.koga(&format!("export csv --output out.csv {flags}"));
        python_says(&sandbox, "out.csv", script).as_array().unwrap().clone()
    };
    for table in ["cards", "moves", "sides"] {
        assert_eq!(rows(&format!("--table {table}")).len() as u64, sandbox.count(table));
    }
    let own = rows("--player =1+1");
    assert!(!own.is_empty());
    for row in own {
        assert_eq!((&row["player"], &row["opponent"]), (&json!("'=1+1"), &json!("Réti, R")));
    }
    assert!(rows("--table moves").iter().any(|row| row["mate_after"] == "-1"));
}

#[test]
fn a_refused_export_leaves_the_old_file() {
    let many: String = (0..2001).map(|n| format!("[Round \"{n}\"]\n\n1. e4 *\n\n")).collect();
    let sandbox = Sandbox::with_games(&many);
    sandbox.koga("run games.pgn --no-engine");
    sandbox.write("linked", "old");
    symlink("linked", sandbox.path("out")).unwrap();
    fs::set_permissions(sandbox.path("linked"), Permissions::from_mode(0o600)).unwrap();
    for (args, cause) in [
        ("html", "2,000 games at most"),
        ("html --since 2020-01-01", "none of these games"),
        ("pgn --game nosuchid", "no game `nosuchid`"),
        ("pgn --run other", "no run `other`"),
        ("pgn --table moves", "--table is for"),
    ] {
        sandbox.attempt(&format!("export {args} --output out")).exits(2).warns(cause);
        assert_eq!(fs::read_to_string(sandbox.path("out")).unwrap(), "old");
    }
    sandbox.koga("export pgn --output out").prints("2,001 games");
    let linked = fs::metadata(sandbox.path("linked")).unwrap();
    assert!(linked.len() > 2_001 && linked.permissions().mode() & 0o777 == 0o600);
    sandbox.attempt("export pgn --output missing/out").exits(1).warns("cannot write missing/out");
}

#[test]
fn an_export_replaces_no_input_and_nothing_of_a_dataset() {
    let sandbox = Sandbox::with_dataset("format-2");
    sandbox.write("games.pgn", ODD_GAMES);
    sandbox.koga("import games.pgn");
    sandbox.koga("snapshot copy");
    sandbox.write("edited.pgn", ODD_GAMES.replace("Nc6", "Nc6 { a note }"));
    symlink("games.pgn", sandbox.path("link")).unwrap();
    symlink("koga-data/games", sandbox.path("table")).unwrap();
    for filter in ["", "--run strict", "--player a"] {
        sandbox.koga(&format!("export pgn {filter} -o koga-data/own.pgn"));
        sandbox.koga(&format!("export pgn {filter} -o koga-data/own.pgn"));
    }
    sandbox.koga("import koga-data/own.pgn");
    sandbox.write("night.toml", "players = 'members'\n[report]\nstatus = 'members'");
    sandbox.write("members", "a\n");

    let before = sandbox.tree("");
    for (command, cause) in [
        ("export pgn -o games.pgn", "was imported"),
        ("export csv -o link", "was imported"),
        ("export pgn -o koga-data/own.pgn", "was imported"),
        ("export pgn -o edited.pgn", "did not export"),
        ("export parquet -o koga-data/games/000000.parquet", "belongs to the dataset"),
        ("export parquet -o table/new.parquet", "belongs to the dataset"),
        ("export csv -o copy/work/../aliases.json", "belongs to the dataset"),
        ("man -o koga-data/runs/man", "belongs to the dataset"),
        ("snapshot copy/games/inner", "another dataset"),
        ("night night.toml --dry-run", "the same command reads it"),
    ] {
        sandbox.attempt(command).exits(2).warns(cause);
    }
    assert!(sandbox.tree("") == before);
}
