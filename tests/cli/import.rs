//! `koga import`: what goes in, what is refused, and nothing twice.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Output, SAMPLE, Sandbox, game, python};

fn stored(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.sql(
        "select to_json(t)::text as row from games t
         union all select to_json(t)::text from evals t
         union all select to_json(t)::text from rejects t order by row",
    )
}

#[test]
fn importing_again_adds_no_game_no_eval_and_no_reject() {
    let sandbox = Sandbox::with_games(&(game("illegal1", "1. e5") + SAMPLE));
    sandbox.koga("import games.pgn").prints("1 rejected");
    let first = stored(&sandbox);
    assert!(first.len() > SAMPLE.matches("[%eval").count());
    for again in ["import games.pgn", "import games.pgn games.pgn"] {
        sandbox.koga(again).prints("Imported 0 new games");
        assert_eq!(stored(&sandbox), first);
    }
}

#[test]
fn a_later_copy_adds_evals_and_lines_and_a_poorer_one_takes_nothing_away() {
    let bare = "1. e4 f6";
    let evals = "1. e4 { [%eval 0.2] } f6 { [%eval 1.3] }";
    let lines =
        "1. e4 { [%eval 0.2] } f6? { Mistake. e5 was best. } { [%eval 1.3] } (1... e5 2. Nf3)";
    let rows = |line: Value| {
        vec![json!({"ply": 1, "cp": 20, "line": line}), json!({"ply": 2, "cp": 130, "line": null})]
    };
    let sandbox = Sandbox::new();
    for (moves, expected) in [
        (bare, Vec::new()),
        (evals, rows(Value::Null)),
        (lines, rows("e7e5 g1f3".into())),
        (evals, rows("e7e5 g1f3".into())),
    ] {
        sandbox.write("games.pgn", game("samegame", moves));
        sandbox.koga("import games.pgn");
        let query = "select ply, cp, nullif(line, '') as line from evals where ply > 0 order by 1";
        assert_eq!(sandbox.sql(query), expected, "after {moves}");
    }
    assert_eq!(sandbox.count("games"), 1);
}

#[test]
fn zstd_and_standard_input_give_the_rows_of_the_plain_file() {
    let plain = Sandbox::with_games(SAMPLE);
    plain.koga("import games.pgn");
    plain.write("games.pgn.zst", zstd::encode_all(SAMPLE.as_bytes(), 0).unwrap());
    let expected = stored(&plain);

    let named = Sandbox::new();
    Output::of(named.command("import").arg(plain.path("games.pgn.zst"))).exits(0);
    assert_eq!(stored(&named), expected);
    for file in ["games.pgn", "games.pgn.zst"] {
        let piped = Sandbox::new();
        Output::of(piped.command("import -").stdin(File::open(plain.path(file)).unwrap())).exits(0);
        assert_eq!(stored(&piped), expected, "{file}");
    }
}

#[test]
fn a_bad_game_is_recorded_with_its_place_and_the_import_goes_on() {
    let bad = game("illegal1", "1. e4 e5\n2. Ke3");
    let pgn = game("goodone1", "1. e4") + &bad + &game("goodone2", "1. d4");
    let sandbox = Sandbox::with_games(&pgn);
    sandbox.koga("import games.pgn").warns("games.pgn:20: move 2. Ke3 is illegal");
    assert_eq!(
        sandbox.sql("select parse_filename(file) as file, line, reason, text from rejects"),
        [json!({
            "file": "games.pgn",
            "line": 20,
            "reason": "move 2. Ke3 is illegal here",
            "text": bad.trim_end(),
        })]
    );
    let games = sandbox.sql("select moves from games order by game_id");
    assert_eq!(games, [json!({"moves": "e2e4"}), json!({"moves": "d2d4"})]);
}

#[test]
fn a_cut_off_archive_fails_by_name_and_the_next_file_is_still_read() {
    let sandbox = Sandbox::with_games(&game("goodone1", "1. e4"));
    let whole = zstd::encode_all(SAMPLE.as_bytes(), 0).unwrap();
    sandbox.write("cut.pgn.zst", &whole[..whole.len() / 2]);
    sandbox.attempt("import cut.pgn.zst games.pgn").exits(1).warns("cut.pgn.zst");
    assert_eq!(sandbox.count("games where game_id = 'goodone1'"), 1);
}

#[test]
fn a_download_cut_short_is_completed_by_importing_it_again() {
    let plain = Sandbox::with_games(SAMPLE);
    plain.koga("import games.pgn");
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    archive.start_file("games.pgn", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(SAMPLE.as_bytes()).unwrap();
    let whole = archive.finish().unwrap().into_inner();

    let sandbox = Sandbox::new();
    sandbox.write("download", &whole[..whole.len() * 2 / 3]);
    sandbox.attempt("import download").exits(1).warns("import it again when it is complete");
    assert!((1..plain.count("games")).contains(&sandbox.count("games")));
    sandbox.write("download", whole);
    sandbox.koga("import download");
    let games = "select to_json(t)::text as row from games t order by row";
    assert_eq!(sandbox.sql(games), plain.sql(games));
}

#[test]
fn parquet_from_duckdb_adds_nothing_to_the_same_game_from_json() {
    let sandbox = Sandbox::new();
    let lichess = json!({
        "id": "abcd1234", "players": {}, "winner": "white", "moves": "e4 f6",
        "analysis": [{"eval": 20}, {"eval": 130}],
    });
    sandbox.write("games.ndjson", lichess.to_string());
    sandbox.koga("import games.ndjson").prints("Imported 1 new game");
    let write = "import duckdb, sys; duckdb.sql(sys.argv[1]).write_parquet(sys.argv[2])";
    let row = "select 'https://lichess.org/abcd1234' as Site, '1-0' as Result,
        '1. e4 { [%eval 0.2] } 1... f6 { [%eval 1.3] } 1-0' as movetext";
    Output::of(python().args(["-c", write, row]).arg(sandbox.path("games.parquet"))).exits(0);
    // The folder holds the dataset's own JSON and Parquet too.
    sandbox.koga("import .").prints("Imported 0 new games; 2 already there.");
    assert_eq!(sandbox.count("evals where source = 'lichess' and cp in (20, 130)"), 2);
}

#[test]
fn another_programs_evals_can_be_classified_with_their_mates() {
    let sandbox = Sandbox::with_games(
        "1. f3 {[%eval -0.60]} e5 {[%eval -0.65]} 2. g4 {[%eval -M1]} Qh4# 0-1\n",
    );
    sandbox.koga("run games.pgn --no-engine --analysis pgn");
    assert_eq!(sandbox.count("moves where ply = 3 and mark = 'blunder' and mate_after = -1"), 1);
    assert_eq!(sandbox.count("cards where reason = 'walked_into_mate' and tab = 'blunders'"), 1);
}

#[test]
fn a_folder_gives_its_games_in_files_with_no_extension() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("club")).unwrap();
    sandbox.write("club/round1", game("noending", "1. e4"));
    sandbox.write("club/README", "The games of our club.");
    assert_eq!(sandbox.json("import club")["added"], 1);
}
