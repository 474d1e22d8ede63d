//! A game that comes again, played further, corrected or undamaged.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{QUICK, Sandbox, game};

const SHORT: &str = "1. e4 { [%eval 0.2] } e5 { [%eval 0.3] }";
const LONG: &str = "1. e4 e5 2. Nf3 Nc6";

fn over_the_board(moves: &str) -> String {
    game("whatever", moves).replace("https://lichess.org/whatever", "Hall")
}

fn finished(game: &str) -> String {
    game.replace('*', "1-0")
}

#[test]
fn a_longer_copy_replaces_an_unfinished_game_and_is_analysed_again() {
    for write in [|moves: &str| game("livegame", moves), over_the_board] {
        let sandbox = Sandbox::with_games(&write(SHORT));
        sandbox.write("later.pgn", finished(&write(LONG)));
        sandbox.koga(&format!("run games.pgn {QUICK}"));

        assert_eq!(sandbox.json("import later.pgn")["replaced"], 1);
        assert_eq!(sandbox.count("evals where source = 'koga'"), 0);
        let again = sandbox.json(&format!("run games.pgn later.pgn {QUICK}"));
        assert_eq!(
            (&again["import"]["duplicates"], &again["analyze"]["analysed"]),
            (&2.into(), &1.into())
        );
        let counts = sandbox.sql(
            "select plies, games.result as score, (select count(*) from moves) as moves, count(*) as evals \
             from games full join evals using (game_id) group by all",
        );
        assert_eq!(
            counts,
            [serde_json::json!({"plies": 4, "score": "1-0", "moves": 4, "evals": 5 + 2})]
        );
    }
}

#[test]
fn a_finished_game_is_never_replaced() {
    let sandbox =
        Sandbox::with_games(&finished(&(over_the_board(SHORT) + &game("livegame", SHORT))));
    sandbox.write("later.pgn", over_the_board(LONG).repeat(2) + &game("livegame", LONG));
    sandbox.koga("import games.pgn");
    let later = sandbox.json("import later.pgn");
    assert_eq!(
        [&later["added"], &later["duplicates"], &later["rejected_by_kind"]["conflict"]],
        [1, 1, 1]
    );
}

#[test]
fn one_file_may_hold_a_line_and_its_continuation() {
    let sandbox = Sandbox::with_games(&(over_the_board(SHORT) + &over_the_board(LONG)));
    assert_eq!(sandbox.json("import games.pgn")["added"], 2);
    assert_eq!(sandbox.json("import games.pgn")["duplicates"], 2);
}

#[test]
fn a_copy_with_the_result_completes_the_game() {
    let sandbox = Sandbox::with_games(&game("livegame", LONG));
    sandbox.write("later.pgn", finished(&game("livegame", LONG)));
    assert_eq!(sandbox.json("import games.pgn later.pgn games.pgn")["updated"], 1);
    assert_eq!(sandbox.count("games where result = '1-0'"), 1);
}

#[test]
fn a_mistyped_game_is_kept_to_its_mistake_on_request_and_its_correction_replaces_it() {
    let typed = |moves| finished(&over_the_board(moves));
    let sandbox = Sandbox::with_games(&(typed("1. e4 e5 2. Nf4 Nc6") + &typed("1. e5 e6")));
    assert_eq!(sandbox.json("import games.pgn")["rejected"], 2);
    sandbox
        .koga(&format!("run games.pgn --keep-legal-prefix {QUICK}"))
        .warns("games.pgn:9: move 2. Nf4 is illegal here; game kept up to there")
        .prints("1 new game; 1 cut short at a mistake; 1 rejected");
    assert_eq!(
        sandbox.count("games where moves = 'e2e4 e7e5' and contains(flags, 'cut_short')"),
        1
    );

    sandbox.write("later.pgn", typed(LONG));
    let again = sandbox.json(&format!("run later.pgn games.pgn --keep-legal-prefix {QUICK}"));
    assert_eq!([&again["import"]["replaced"], &again["analyze"]["analysed"]], [1, 1]);
    assert_eq!(sandbox.count("games"), 1);
    assert_eq!(sandbox.count("games where plies = 4 and coalesce(len(flags), 0) = 0"), 1);
}

#[test]
fn a_complete_download_clears_the_reject_that_its_cut_left() {
    let whole = game("mistyped", "1. e5") + &game("livegame", LONG);
    let sandbox = Sandbox::with_games(&whole[..whole.rfind("Nc6").unwrap()]);
    for (text, truncated) in [(None, 1), (None, 1), (Some(whole), 0)] {
        if let Some(text) = text {
            sandbox.write("games.pgn", text);
        }
        sandbox.koga("import games.pgn");
        assert_eq!(sandbox.count("rejects where kind = 'truncated'"), truncated);
        assert_eq!(sandbox.count("rejects"), truncated + 1);
    }
    sandbox.koga("verify");
}

#[test]
fn chesscoms_own_speed_holds_whichever_copy_comes_first() {
    let pgn = "[Link \"https://www.chess.com/game/live/7\"]\n[TimeControl \"1800\"]\n\n1. e4 1-0\n";
    let month = serde_json::json!({"games": [{"url": "", "pgn": pgn, "time_class": "rapid"}]});
    for inputs in ["games.pgn month.json", "month.json games.pgn"] {
        let sandbox = Sandbox::with_games(pgn);
        sandbox.write("month.json", month.to_string());
        sandbox.koga(&format!("import {inputs}"));
        assert_eq!([sandbox.count("games"), sandbox.count("games where speed = 'rapid'")], [1, 1]);
        assert_eq!(sandbox.json(&format!("import {inputs}"))["duplicates"], 2);
    }
}

#[test]
fn a_dismissal_stays_with_a_game_that_a_longer_copy_replaces() {
    const HUNG_QUEEN: &str = "1. e4 e5 2. Qh5 Nc6 3. Qxe5+ Nxe5";
    for write in [|moves: &str| game("livegame", moves), over_the_board] {
        let sandbox = Sandbox::with_games(&write(HUNG_QUEEN));
        sandbox.koga(&format!("run games.pgn {QUICK} --workers 1"));
        let id = sandbox.sql("select game_id from games")[0]["game_id"].clone();
        sandbox.koga(&format!("dismiss {}#5 --why misclick", id.as_str().unwrap()));

        sandbox.write("later.pgn", write(&format!("{HUNG_QUEEN} 4. d4")));
        sandbox.write("last.pgn", finished(&write(&format!("{HUNG_QUEEN} 4. d4 Nc6"))));
        sandbox.koga(&format!("run later.pgn last.pgn {QUICK} --workers 1"));
        assert_eq!([sandbox.count("dismissals"), sandbox.count("cards where ply = 5")], [1, 0]);
        assert_eq!(sandbox.count("dismissals join games using (game_id) where plies = 8"), 1);
    }
}

#[test]
fn a_corrected_result_or_rating_is_taken_and_counted() {
    let rated = |elo: &str| {
        game("livegame", SHORT).replace("[Result", &format!("[WhiteElo \"{elo}\"]\n[Result"))
    };
    let sandbox = Sandbox::with_games(&finished(&rated("1500")));
    sandbox.koga("run games.pgn --no-engine");
    sandbox.koga("snapshot backup");
    for (result, elo, updated, stored) in [
        ("0-1", "1500", 1, "result = '0-1' and white_elo = 1500"),
        ("0-1", "1600", 1, "result = '0-1' and white_elo = 1600"),
        ("*", "?", 0, "result = '0-1' and white_elo = 1600"),
    ] {
        sandbox.write("games.pgn", rated(elo).replace('*', result));
        let counts = sandbox.json("import games.pgn");
        assert_eq!([&counts["updated"], &counts["duplicates"]], [updated, 1 - updated]);
        assert_eq!(
            [sandbox.count("games"), sandbox.count(&format!("games where {stored}"))],
            [1, 1]
        );
    }
    assert_eq!(sandbox.json("import backup")["duplicates"], 1);
    sandbox.koga("classify");
    assert_eq!(sandbox.count("sides where elo = 1600"), 1);

    sandbox.write("games.pgn", rated("1600").replace('*', "1/2-0"));
    assert_eq!(sandbox.json("import games.pgn")["updated"], 1);
    assert_eq!(sandbox.count("games where result is null and (tags->>'Result') = '1/2-0'"), 1);
}

#[test]
fn no_game_of_a_stream_whose_checksum_fails_outlives_a_good_copy() {
    let known = finished(&game("knownone", LONG));
    let good =
        [known.clone(), over_the_board(SHORT), game("livegame", LONG), game("lastgame", LONG)];
    let mut packed = GzEncoder::new(Vec::new(), Compression::none());
    packed.write_all(good.concat().as_bytes()).unwrap();
    let mut packed = packed.finish().unwrap();
    for (right, wrong) in [("1-0", "0-1"), ("Hall", "Hell"), ("Nc6 *", "Nf6 *")] {
        let at = memchr::memmem::find(&packed, right.as_bytes()).unwrap();
        packed[at..at + wrong.len()].copy_from_slice(wrong.as_bytes());
    }
    let sandbox = Sandbox::with_games(&known);
    sandbox.write("damaged.pgn.gz", packed);
    sandbox
        .attempt("import games.pgn damaged.pgn.gz")
        .exits(1)
        .warns("may be wrong")
        .prints("1 new game");
    assert_eq!([sandbox.count("games where result = '1-0'"), sandbox.count("evals")], [1, 0]);

    sandbox.write("fresh.pgn", good.concat());
    let counts = sandbox.json("import fresh.pgn");
    assert_eq!([&counts["added"], &counts["duplicates"], &counts["rejected"]], [3, 1, 0]);
    assert_eq!(sandbox.count("games"), 4);
    sandbox.koga("verify");
}
