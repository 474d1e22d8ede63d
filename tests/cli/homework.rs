//! `koga export homework`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, game_from, python};

const NAME: &str = "} ( { <script>'Ann'</script> [%eval";

fn missed_fork(id: &str) -> String {
    game_from(
        id,
        "r4k2/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 30",
        "30... Ke8 { [%eval 3.0] } 31. h3?? { Blunder. Nc7+ was best. } \
         { [%eval -4.0] } (31. Nc7+ Kd7 32. Nxa8 Kc6 33. Kf1)",
    )
}

fn classified(pgn: &str) -> Sandbox {
    let sandbox = Sandbox::with_games(pgn);
    sandbox.koga("run games.pgn --no-engine");
    sandbox
}

/// The chapters of a file as python-chess reads them.
fn chapters(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let script = "import chess.pgn, json, sys
file, chapters = open(sys.argv[1], encoding='utf-8'), []
while game := chess.pgn.read_game(file):
    assert not game.errors and game.board().is_valid()
    said = lambda node: ' '.join(node.comments) if hasattr(node, 'comments') else node.comment
    words = [' '.join(said(node).split()) for node in (game, game.end())]
    answer, first = [m.uci() for m in game.mainline_moves()], [v.uci() for v in game.variations]
    chapters.append(dict(game.headers, answer=answer, first=first, words=words))
print(json.dumps(chapters))";
    let read = Output::of(python().args(["-c", script]).arg(sandbox.path(file))).exits(0).json();
    read.as_array().unwrap().clone()
}

#[test]
fn each_move_with_a_card_worth_solving_is_one_chapter() {
    let sandbox = Sandbox::with_fixture();
    sandbox.koga("classify");
    let puzzles = "cards where default_view and not minor and best_move != played_move";
    assert!(sandbox.count("cards where minor") > 0);
    for (flags, condition) in [
        ("", "true"),
        ("--tab tactics --phase middlegame", "tab = 'tactics' and phase = 'middlegame'"),
    ] {
        sandbox.koga(&format!("export homework -o out.pgn {flags}"));
        let expected = sandbox.sql(&format!(
            "select fen, color, best_move, played_move, list(sentence || '.') as words
             from {puzzles} and {condition} group by 1, 2, 3, 4 order by max(cost) desc"
        ));
        let chapters = chapters(&sandbox, "out.pgn");
        assert_eq!(chapters.len(), expected.len(), "{flags}");
        assert!((2..sandbox.count(puzzles)).contains(&(chapters.len() as u64)));
        for (chapter, card) in chapters.iter().zip(&expected) {
            assert_eq!([&chapter["FEN"], &chapter["Orientation"]], [&card["fen"], &card["color"]]);
            assert_eq!(chapter["first"], json!([card["best_move"], card["played_move"]]));
            assert!(card["words"].as_array().unwrap().contains(&chapter["words"][1]), "{chapter}");
        }
    }
}

#[test]
fn a_combination_is_played_out_and_a_name_stays_text() {
    let game = missed_fork("missfork")
        .replace("[White \"a", &format!("[Variant \"Chess960\"]\n[White \"{NAME}"));
    let sandbox = Sandbox::with_games(&game);
    sandbox.koga("run games.pgn --no-engine --set standard_only=false");
    sandbox.koga("export homework -o out.pgn").prints("Wrote 1 exercise to out.pgn.");
    let chapter = &chapters(&sandbox, "out.pgn")[0];
    assert_eq!(chapter["answer"], json!(["d5c7", "e8d7", "c7a8"]));
    assert_eq!(chapter["words"][0], "White to move. Find a better move than 31.h3.");
    assert_eq!(chapter["ChapterName"], format!("1. White to move: {NAME} - b"));
    assert_eq!([&chapter["Variant"], &chapter["SetUp"]], ["Chess960", "1"]);

    sandbox.koga("export homework -o out.html");
    let sheet = fs::read_to_string(sandbox.path("out.html")).unwrap();
    let (diagrams, answers) = sheet.split_once("<h1>Answers").unwrap();
    assert!(!sheet.contains("<script") && answers.contains("31.Nc7+ Kd7 32.Nxa8"));
    assert!(
        diagrams.contains("1. White to move")
            && !diagrams.contains("Nc7")
            && !diagrams.contains("fork")
    );
}

#[test]
fn more_than_64_chapters_go_into_numbered_files_that_replace_no_other() {
    let sandbox = classified(&String::from_iter((0..65).map(|n| missed_fork(&format!("{n:08}")))));
    sandbox.koga("export homework --limit 3 -o week-2.pgn");
    sandbox.attempt("export homework -o week.pgn").exits(2).warns("week-2.pgn exists");
    assert!(!sandbox.path("week.pgn").exists() && chapters(&sandbox, "week-2.pgn").len() == 3);

    for _ in 0..2 {
        sandbox.koga("export homework -o all.pgn").prints("64 chapters: all.pgn, all-2.pgn.");
    }
    assert_eq!(["all.pgn", "all-2.pgn"].map(|file| chapters(&sandbox, file).len()), [64, 1]);
    sandbox.koga("export homework --limit 64 -o all.pgn").warns("all-2.pgn is left from earlier");

    for (flags, why) in [
        ("homework -o games.pgn", "it was imported"),
        ("homework -o out.txt", "FILE.pgn"),
        ("homework", "FILE.html"),
        ("homework --cause pin -o out.pgn", "no exercise"),
        ("pgn --cause pin", "for `export homework`"),
    ] {
        sandbox.attempt(&format!("export {flags}")).exits(2).warns(why);
    }
}
